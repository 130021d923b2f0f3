package reduce

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/code"
)

// plainNodes are the values that dups most often copy word by word.
const plainNodes = constructors | 1<<ic32.Mat | 1<<ic32.Inc

// postpone leaves a procedure that is at its Entry on the spine, to start later.
func (x *extended) postpone(entry *code.Instr) {
	x.head, x.Top = eraWord, x.Top+ic32.Loc(entry.Frame)
	x.Push(entry.Resume)
}

// exec alternates between compiled code and the rules, until the head is stuck
// or at the foot of the spine, or fuel or room runs out.
func exec[M mode](x *extended) Status {
	var resume *code.Instr
	for {
		stop, at := run[M](x, resume)
		switch resume = nil; stop {
		case atValue:
			status := running
			switch t, frame := x.head, x.Stack[x.Top-1]; {
			case frame == holeWord:
				return running
			case ic32.IsDup(frame) && plainNodes.Holds(t):
				status = x.dupNode(frame, t)
			case constructors.Holds(t) && ic32.KindOf(frame) == ic32.Op:
				status = x.operate(frame, t)
			case !isCoreRule(frame, t):
				status = x.interact(frame, t)
			case x.fuel == 0:
				return Paused
			default:
				core[M](&x.Reducer)
			}
			if status != running {
				return status
			}
		case atOther:
			t, frame := x.head, x.Stack[x.Top-1]
			if ic32.KindOf(t) != ic32.Tmp || t == holeWord || ic32.KindOf(frame) != ic32.Ret || !x.blocked(t) || x.Low() {
				return running
			}
			// Compiled code takes a stuck term like any value, and falls back on the rules.
			resume = x.tables.Instrs[ic32.Val(frame)]
			x.Top -= 1 + ic32.Loc(ic32.Ext(frame))
			x.Stack[x.Top+ic32.Loc(resume.Result)] = t
			continue
		case atSharedNode:
			if !x.Spend() {
				return Paused
			}
			x.head = x.thaw(x.load(ic32.Val(x.head)) ^ subBit)
		case atBuild:
			inputs := x.Stack[x.Top+ic32.Loc(at.Frame):]
			x.Stack[x.Top+ic32.Loc(at.Dst)], resume = x.build(at.Template, inputs), at.Next
			continue
		case atLargeLabel:
			return x.labelTooLarge(at.Word, uint32(x.Stack[x.Top+ic32.Loc(at.Subject)]))
		case atNewProc:
			x.loadCode(x.wanted)
			if resume = x.tables.Instrs[x.wanted.Entry()]; !x.Shared() {
				continue
			}
			// The others must have the new code before they meet the nodes that it makes.
			x.postpone(resume)
			x.CloseCommons()
			return Stalled
		case atEntry:
			if x.postpone(at); x.fuel == 0 {
				return Paused
			}
			return x.MakeRoom()
		case atCall:
			return Paused
		}
		if x.Low() {
			return running
		}
	}
}
