package reduce

import (
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
)

// applyRules applies the rule between the head, which is a value, and the top frame.
// It goes on while there is a value for the next frame, as when a superposition
// passes through many. It tries the most frequent rules before it asks interact.
func applyRules[M mode](x *extended) Status {
	// These are the values that dups most often copy word by word.
	const plainNodes = constructors | 1<<ic32.Mat | 1<<ic32.Inc
	// This is the upper half of a === that has its first operand.
	const secondOfEqual = uint64(ic32.Op) | uint64(ic32.Equal|ic32.Swapped)<<5
	spine := heap.MemOf(x.Stack)
	for t, frame := x.head, spine.At(x.Top-1); ; {
		var status Status
		switch {
		case isNumber(t) && hasLeftOperand(frame):
			status = x.op2Num(frame, t)
		case isDup(frame) && plainNodes.Holds(t):
			status = x.dupNode(frame, t)
		case isSup(t) && (is(frame, ic32.Op) || is(frame, ic32.Case)):
			status = x.distribute(frame, t)
		case isSup(t) && isDup(frame):
			status = applyCoreRules[M](x)
		case is(t, ic32.Inc) && ic32.Eliminators.Holds(frame):
			status = x.eliminatorInc(t)
		case is(t, ic32.Era) && ic32.Eliminators.Holds(frame):
			status = x.eliminatorEra()
		case wantsOtherOperand(frame, t):
			return x.swap(frame, t)
		case frame>>32 == secondOfEqual && isEither(t, ic32.Ctr):
			status = x.compare(frame, t)
		case frame == holeWord:
			return x.inc(t)
		case isCoreRule(frame, t):
			status = applyCoreRules[M](x)
		default:
			status = x.interact(frame, t)
		}
		if t = x.head; status != running || !isNumber(t) && !isSup(t) && !(plainNodes|1<<ic32.Era).Holds(t) {
			return status
		}
		if frame = spine.At(x.Top - 1); isReturn(frame) || is(frame, ic32.Tmp) || is(frame, ic32.Cell) || x.Next >= x.Limit {
			return running
		}
	}
}

func applyCoreRules[M mode](x *extended) Status {
	if x.fuel == 0 {
		return Paused
	}
	core[M](&x.Reducer)
	return running
}

// eliminatorEra passes an erasure through any eliminator E, and the next if there is one:
//
//	E(*, b)
//	------- E-ERA
//	*
func (x *extended) eliminatorEra() Status {
	for spine := heap.MemOf(x.Stack); ic32.Eliminators.Holds(spine.At(x.Top - 1)); x.Top-- {
		if !x.Spend() {
			return Paused
		}
	}
	return running
}

// eliminatorInc passes a priority through any eliminator E, and the next if there is one:
//
//	E(↑a, b)
//	-------- E-INC
//	↑E(a, b)
func (x *extended) eliminatorInc(t uint64) Status {
	mem, spine := heap.MemOf(x.Words), heap.MemOf(x.Stack)
	for ; ic32.Eliminators.Holds(spine.At(x.Top - 1)); x.Top-- {
		if !x.Spend() {
			return Paused
		}
		frame := spine.At(x.Top - 1)
		mem.Set(locOf(frame), mem.At(locOf(t)))
		mem.Set(locOf(t), frame)
	}
	return running
}

// dropsInc reports whether INC applies to a value at the foot of the spine.
func (x *extended) dropsInc(t uint64) bool { return x.Prioritize && is(t, ic32.Inc) }

// inc counts a priority that has reached a result:
//
//	↑a
//	-- INC
//	a
func (x *extended) inc(t uint64) Status {
	if !x.Spend() {
		return Paused
	}
	x.head = x.Words[ic32.Val(t)]
	x.Raised++
	return running
}

// op2Num gives arithmetic its right operand. The left is in the node.
//
//	a + b
//	----- OP2-NUM
//	a+b
func (x *extended) op2Num(frame, t uint64) Status {
	if !x.Spend() {
		return Paused
	}
	left := heap.MemOf(x.Words).At(locOf(frame) + 1)
	return x.give(number(calculate(ic32.OperatorOf(frame), uint32(left), uint32(t))))
}

// readShared copies the value of the shared cell that is the head, for this reader:
//
//	cell(T{a,b})
//	------------ READ
//	T{a,b}
func (x *extended) readShared() Status {
	if !x.Spend() {
		return Paused
	}
	x.head = x.thaw(x.read(ic32.Val(x.head)) ^ subBit)
	return running
}
