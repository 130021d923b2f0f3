package reduce

import (
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/code"
)

// walk moves along the spine until a rule or compiled code is due. It goes down to
// a value, pushing frames, and then up through the frames that take one for free.
// It spends no fuel, and calls nothing, so that its state stays in registers.
func walk[M mode](x *extended) (stop, *code.Instr) {
	shared := len(*new(M)) > 0
	mem, spine := heap.MemOf(x.Words), heap.MemOf(x.Stack)
	t, top := x.head, x.Top
down:
	for {
		switch ic32.KindOf(t) {
		case ic32.Var:
			word := mem.Load(locOf(t), shared)
			if !isSub(word) {
				return x.stopAt(atOther, t, top)
			}
			t = word ^ subBit
			continue

		case ic32.Dup0, ic32.Dup1, ic32.Cell:
			switch word := mem.Load(locOf(t), shared); {
			case !isSub(word):
				if top >= x.StackLimit || !mem.Claim(locOf(t), word, holeWord, shared) {
					return x.stopAt(atOther, t, top)
				}
				spine.Set(top, t)
				t, top = word, top+1
			case isDup(t) || isNumber(word^subBit) || copyable(word^subBit):
				t = word ^ subBit
			default:
				return x.stopAt(atSharedNode, t, top)
			}
			continue

		case ic32.App, ic32.Suc, ic32.Swi, ic32.Case, ic32.Op, ic32.DynSup, ic32.DynDup, ic32.RedApp, ic32.Prim, ic32.Unfold:
			if top >= x.StackLimit {
				return x.stopAt(atOther, t, top)
			}
			spine.Set(top, t)
			t, top = mem.At(locOf(t)), top+1
			continue

		case ic32.Call, ic32.Clo, ic32.CloShared:
			target, arguments := &x.tables.Targets[ic32.Ext(t)], ic32.Loc(0)
			for arguments+1 < ic32.Loc(len(target.Procs)) && spine.At(top-1-arguments)>>32 == uint64(ic32.App) {
				arguments++
			}
			if arguments == 0 && !is(t, ic32.Call) {
				break // a closure with nothing to apply to is a value
			}
			entry := x.entryOf(&target.Procs[arguments])
			switch {
			case x.fuel == 0:
				return x.stopAt(atCall, t, top)
			case top > x.StackLimit:
				return x.stopAt(atOther, t, top)
			case entry == nil:
				x.wanted = &target.Procs[arguments]
				return x.stopAt(atNewCode, t, top)
			}
			// The node's words become slots, and the arguments follow them in place of their
			// frames. If they would overwrite frames not yet read, they go by way of the top.
			size := ic32.Loc(target.Size)
			base := top - arguments
			first := base + size
			if arguments > size+1 {
				first = top + size
			}
			for i := range arguments {
				spine.Set(first+i, mem.At(locOf(spine.At(top-1-i))+1))
			}
			for i := ic32.Loc(0); first != base+size && i < arguments; i++ {
				spine.Set(base+size+i, spine.At(first+i))
			}
			for i := range size {
				spine.Set(base+i, mem.At(locOf(t)+i))
			}
			x.Top = base
			return atInstr, entry

		case ic32.Tmp, ic32.Name, ic32.Atom, ic32.Dry:
			return x.stopAt(atOther, t, top)

		// Any other kind is a value. Naming a few gives Go enough cases for a jump table.
		case ic32.Num, ic32.Ctr, ic32.CtrShared, ic32.Sup:
		}

		for ; x.Next < x.Limit; top-- {
			switch frame := spine.At(top - 1); {
			case isReturn(frame):
				in, base := x.returnTo(frame, top)
				spine.Set(base+ic32.Loc(in.Result), t)
				x.Top = base
				return atInstr, in

			case is(frame, ic32.Cell):
				// The cell's other readers get the same node, so its words must be copyable.
				// This is shareWords, and the next case is swap, written out to avoid a call.
				if is(t, ic32.Ctr) || is(t, ic32.Clo) {
					for i := range ic32.Loc(x.tables.Targets[ic32.Ext(t)].Size) {
						mem.Set(locOf(t)+i, x.inCell(mem, mem.At(locOf(t)+i)))
					}
					t |= sharedBit
				} else if !isNumber(t) && !copyable(t) {
					return x.stopAt(atValue, t, top)
				}
				mem.Publish(locOf(frame), t|subBit, shared)

			case wantsOtherOperand(frame, t):
				other := mem.At(locOf(frame) + 1)
				mem.Set(locOf(frame)+1, t)
				spine.Set(top-1, frame|swappedBit)
				t = other
				continue down

			default:
				return x.stopAt(atValue, t, top)
			}
		}
		return x.stopAt(atOther, t, top)
	}
}

// returnTo reads a return frame, which is the last word below top. It gives the
// instruction that resumes, and where its slots begin.
func (x *extended) returnTo(frame uint64, top ic32.Loc) (in *code.Instr, base ic32.Loc) {
	return x.tables.Instrs[uint32(frame)], top - 1 - ic32.Loc(frame>>ic32.ExtShift)
}

// entryOf is a procedure's first instruction, or nil if the tables do not have it yet.
func (x *extended) entryOf(proc *code.Proc) *code.Instr {
	if entry := uint64(proc.Entry()); entry < uint64(len(x.tables.Instrs)) {
		return x.tables.Instrs[entry]
	}
	return nil
}

func (x *extended) stopAt(why stop, head uint64, top ic32.Loc) (stop, *code.Instr) {
	x.head, x.Top = head, top
	return why, nil
}
