package reduce

import (
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/parse"
)

// A rule of IC64 is a method under the rule's name. It is given the top frame and the
// head, and begins with Fire. The switches here, and one for each eliminator in the file
// of its rules, decide which applies.

// interact applies the rule between the head, which is a value, and the top frame.
// It goes on while there is a value for the next frame, as when a superposition
// passes through many.
func interact[M mode](x *extended) Status {
	// These are the values that dups most often copy word by word.
	const plainNodes = constructors | 1<<ic32.Mat | 1<<ic32.Inc
	spine := heap.MemOf(x.Stack)
	for t, frame := x.head, spine.At(x.Top-1); ; {
		var status Status
		// The most frequent rules come first, which is worth up to a quarter of a search.
		switch {
		case isNumber(t) && hasLeftOperand(frame):
			status = x.op2Num(frame, t)
		case isDup(frame) && plainNodes.Holds(t):
			status = x.dupNode(frame, t)
		case isSup(t) && (is(frame, ic32.Op) || is(frame, ic32.Case)):
			status = x.eliminatorSup(frame, t)
		case is(t, ic32.Inc) && ic32.Eliminators.Holds(frame):
			status = x.eliminatorInc(t)
		case wantsOtherOperand(frame, t):
			return x.swap(frame, t)
		case isComparing(frame) && isCtr(t):
			status = x.compare(frame, t)
		case frame == holeWord:
			return x.dropInc(t)
		case isSup(t) || isNumber(t) || is(t, ic32.Lam) || is(t, ic32.Era):
			fuel := x.fuel
			if status = core[M](&x.Reducer); status == noRule && x.fuel == fuel {
				status = x.interactRarely(frame, t)
			} else if status == noRule {
				status = running
			}
		default:
			status = x.interactRarely(frame, t)
		}
		if t = x.head; status != running || !isNumber(t) && !isSup(t) && !(plainNodes|1<<ic32.Era).Holds(t) {
			return status
		}
		if frame = spine.At(x.Top - 1); isReturn(frame) || is(frame, ic32.Tmp) || is(frame, ic32.Cell) || x.Next >= x.Limit {
			return running
		}
	}
}

// interactRarely is the rest of interact's cases.
func (x *extended) interactRarely(frame, t uint64) Status {
	switch outer, inner := ic32.KindOf(frame), ic32.KindOf(t); {
	case outer == ic32.Cell:
		return x.update(frame, t)
	case isDup(frame):
		return x.duplicate(frame, t)
	case inner == ic32.Sup && outer == ic32.Unfold && x.program.Ordered && !x.metStuckSwitch:
		return x.refSup(frame)
	case inner == ic32.Sup:
		return x.eliminatorSup(frame, t)
	case inner == ic32.Red && (outer == ic32.Case || isNumeric(frame) || isSecondPhase(frame, ic32.RedApp)):
		return x.eliminatorRed(t)
	}
	return x.eliminate(frame, t)
}

// eliminate applies an eliminator's own rule to its operand, if it has one.
func (x *extended) eliminate(frame, t uint64) Status {
	switch kind := ic32.KindOf(frame); {
	case kind == ic32.App:
		return x.apply(frame, t)
	case kind == ic32.Case:
		return x.match(frame, t)
	case kind == ic32.Op:
		return x.operate(frame, t)
	case kind == ic32.RedApp:
		return x.applyRed(frame, t)
	case kind == ic32.Prim:
		return x.primitive(frame, t)
	case kind == ic32.DynSup && isNumber(t):
		return x.dsuNum(frame, uint32(t))
	case kind == ic32.DynDup && isNumber(t):
		return x.dduNum(frame, uint32(t))
	case kind == ic32.Unfold && isNumber(t):
		return x.refNum(frame)
	}
	return x.stick(t)
}

// interactStuck applies the rule between a frame and a stuck term, or returns noRule.
func (x *extended) interactStuck(frame, t, blocker uint64) Status {
	// These ask whether the term is neutral, which looks into cells without a claim.
	if x.Concurrent && (is(frame, ic32.Case) || is(frame, ic32.Op) && !isNumeric(frame)) && !ic32.Inert.Holds(t) {
		x.head = x.wrap(t, blocker)
		return OutOfTurn
	}
	if !x.takesStuck(frame, t, blocker == holeWord) {
		return noRule
	}
	var status Status
	switch t = x.unwrap(t); {
	case is(frame, ic32.Cell) && x.isSwitchNumber(t):
		status = x.takeStuckNumber(frame, t)
	case is(frame, ic32.Cell):
		status = x.readStuck(frame, t, blocker)
	case isDup(frame):
		status = x.dupStuck(frame, t, blocker)
	default:
		status = x.eliminate(frame, t)
	}
	if status != running {
		x.head = x.wrap(t, blocker) // it will be entered again
	}
	return status
}

func (x *extended) takesStuck(frame, t uint64, rigid bool) bool {
	switch ic32.KindOf(frame) {
	case ic32.Dup0, ic32.Dup1:
		// In HVM4, a dup copies stuck arithmetic and computed labels even if a variable
		// may yet unblock them.
		t = x.peek(t)
		return rigid && x.copiesStuck(frame, t) || x.program.Tree.Syntax == parse.HVM4 && (isNumeric(t) || is(t, ic32.DynSup) || is(t, ic32.DynDup))
	case ic32.Cell:
		return rigid && x.copiesStuck(frame, t)
	case ic32.Case:
		return x.isUse(x.Words[ic32.Val(frame)+1])
	case ic32.Op:
		return rigid && ic32.OperatorOf(frame) == ic32.Equal
	case ic32.RedApp:
		return rigid || isSecondPhase(frame, ic32.RedApp)
	}
	return rigid && is(frame, ic32.Prim)
}

// give replaces the top frame and the head with a term.
func (x *extended) give(t uint64) Status {
	x.head = t
	x.Top--
	return running
}

// become replaces the top frame with another, whose first word is t.
func (x *extended) become(frame, t uint64) Status {
	x.Stack[x.Top-1], x.head = frame, t
	return running
}

// stick gives up on a value that the top frame has no rule for.
func (x *extended) stick(t uint64) Status {
	frame := x.Stack[x.Top-1]
	x.Words[ic32.Val(frame)] = t
	x.Top--
	return x.unwind(frame, holeWord)
}
