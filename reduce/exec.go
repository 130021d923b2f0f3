package reduce

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/code"
	"github.com/ic/ic/internal/limit"
)

// stop is what walk or run leaves to be done.
type stop uint8

const (
	// Between procedures, the head is:
	atTerm       stop = iota // a term to walk
	atValue                  // a value for the top frame, and there is room for a rule
	atOther                  // stuck, or anything at all if room has run out
	atSharedNode             // a shared cell with a value that its reader must copy
	atCall                   // code to run, and there is no fuel
	atNewCode                // code to run, wanted, which is not in the tables

	// Within one, whose slots begin at the top of the stack, the instruction is:
	atInstr      // the next to run
	atEntry      // an Entry, and fuel or room has run out
	atNewCallee  // the Entry of wanted, which is not in the tables
	atBuild      // a Build that has made its moves
	atLargeLabel // a DynDup with a label out of range
)

// exec lets walk, run and interact take turns, until fuel or room runs out, or there
// is noRule because the head is stuck or at the foot of the spine. It always returns
// between procedures: any slots are then under a return frame.
func exec[M mode](x *extended) Status {
	var in *code.Instr
	for stop := atTerm; ; {
		if stop == atTerm {
			stop, in = walk[M](x)
		}
		if stop == atInstr {
			if stop, in = run[M](x, in); stop == atTerm {
				continue
			}
		}
		status := running
		switch stop {
		case atValue:
			if x.Stack[x.Top-1] == holeWord && !x.dropsInc(x.head) {
				return noRule
			}
			status = interact[M](x)
		case atOther:
			if in = x.resumeWithStuck(); in == nil {
				return noRule
			}
			stop = atInstr
			continue
		case atSharedNode:
			if x.Low() {
				return running
			}
			status = x.readShared()
		case atCall:
			if is(x.head, ic32.Call) {
				return x.pause(ic32.Ref)
			}
			return x.pause(ic32.AppLam)
		case atNewCode:
			status = x.compileWanted()
		case atEntry:
			if x.postpone(in); x.fuel == 0 {
				return x.pause(ic32.Ref)
			}
			return NeedsRoom
		case atNewCallee:
			if status = x.compileWanted(); status == running {
				stop, in = atInstr, x.entryOf(x.wanted)
				continue
			}
			x.uncall(x.wanted)
		case atBuild:
			inputs := x.Stack[x.Top+ic32.Loc(in.Frame):]
			x.Stack[x.Top+ic32.Loc(in.Dst)] = x.build(in.Template, inputs)
			stop, in = atInstr, in.Next
			continue
		case atLargeLabel: // the rule reports it
			x.head = x.Node(in.Word, x.Stack[x.Top+ic32.Loc(in.Second)], eraWord, eraWord)
		}
		if stop = atTerm; status != running || x.Low() {
			return status
		}
	}
}

// resumeWithStuck gives a stuck head to the code that waits for it, which takes it
// like any value and falls back on the rules. It returns nil if that is not the case.
func (x *extended) resumeWithStuck() *code.Instr {
	t, frame := x.head, x.Stack[x.Top-1]
	if ic32.KindOf(t) != ic32.Tmp || t == holeWord || !isReturn(frame) || !x.blocked(t) || x.Low() {
		return nil
	}
	in, base := x.returnTo(frame, x.Top)
	x.Stack[base+ic32.Loc(in.Result)], x.Top = t, base
	return in
}

// postpone leaves a procedure that is at its Entry on the spine, to start later.
func (x *extended) postpone(entry *code.Instr) {
	x.head, x.Top = eraWord, x.Top+ic32.Loc(entry.Frame)
	x.Push(entry.Resume)
}

// uncall turns the slots of a procedure that cannot start into a term that calls it.
func (x *extended) uncall(proc *code.Proc) {
	slots, size := x.Stack[x.Top:], x.tables.Targets[proc.Shape].Size
	x.head = ic32.MakeExt(ic32.Call, proc.Shape, 0)
	if size > 0 {
		x.head = x.Node(x.head, slots[:size]...)
	}
	for _, argument := range slots[size:][:proc.Arguments] {
		x.head = x.app(x.head, argument)
	}
}

// compileWanted brings the procedure that is wanted into the tables.
func (x *extended) compileWanted() Status {
	budget := x.offHeapBudget()
	switch err := x.code.Compile(budget, x.wanted); {
	case x.Concurrent && err != limit.ErrMemory:
		return NeedsCode
	case err != nil:
		return x.overBudget(err)
	}
	if budget.Heavy() {
		budget.Sweep()
	}
	x.codeBytes += budget.Held()
	x.OffHeapBytes = max(x.codeBytes-uncountedBytes, 0)
	x.loadCode()
	return running
}
