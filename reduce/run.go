package reduce

import (
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/code"
)

// run executes instructions, whose slots begin at the top of the stack, until it
// has a term for walk to reduce. It follows direct calls and their returns itself.
// Only an Entry and a return check for room: the heap's slack covers all between.
func run[M mode](x *extended, in *code.Instr) (stop, *code.Instr) {
	shared := len(*new(M)) > 0
	mem, spine, top := heap.MemOf(x.Words), heap.MemOf(x.Stack), x.Top
	for {
		switch in.Op {
		case code.Call, code.Jump:
			makeMoves(in, spine, top, spine, top)
			setConstants(in, spine, top)
			if in.Op == code.Call {
				top += ic32.Loc(in.Frame) + 1
				spine.Set(top-1, in.Word)
			}
			proc := in.Proc
			if in = x.entryOf(proc); in == nil {
				x.wanted, x.Top = proc, top
				return atNewCallee, nil
			}
			fallthrough
		case code.Entry: // REF, or APP-LAM for a closure. It pays for the whole procedure.
			if x.fuel == 0 || x.Next >= x.Limit || top >= x.StackLimit {
				x.Top = top
				return atEntry, in
			}
			x.fuel--

		case code.Return, code.ReturnConst:
			t, frame := in.Word, spine.At(top-1)
			if in.Op == code.Return {
				t = spine.At(top + ic32.Loc(in.Subject))
			}
			if !isReturn(frame) || !isData(t) || x.Next >= x.Limit {
				return x.stopAt(atTerm, t, top)
			}
			in, top = x.returnTo(frame, top)
			spine.Set(top+ic32.Loc(in.Result), t)
			continue

		case code.Apply:
			first := x.Alloc(ic32.Loc(in.Size))
			makeMoves(in, mem, first, spine, top)
			setConstants(in, mem, first)
			for app := first; app < x.Next; app, top = app+2, top+1 {
				spine.Set(top, appHead|uint64(app))
			}
			return x.stopAt(atTerm, mem.At(x.Next-2), top)

		case code.Match, code.Rematch:
			subject := top + ic32.Loc(in.Subject)
			t, cases := spine.At(subject), in.Cases
			if is(t, ic32.Cell) {
				if word := mem.Load(locOf(t), shared); isSub(word) && isData(word^subBit) {
					t = word ^ subBit
					spine.Set(subject, t)
				}
			}
			switch {
			case isNumber(t): // MAT-NUM, SWI-NUM
				in = cases.OtherNumber
				if c := code.Find(cases.Numbers, uint32(t)); c != nil {
					in = c.Target
				}
			case isCtr(t): // MAT-CTR
				c := code.Find(cases.Constructors, ic32.Ext(t))
				if c == nil {
					// A host may return a constructor whose name is matched, but never written.
					if in = cases.OtherConstructor; ic32.Ext(t) >= x.tables.Constructors {
						in = cases.Rules
					}
					continue
				}
				if c.Shared != 0 && t&sharedBit == 0 {
					for i := range ic32.Loc(c.Shared) {
						mem.Set(locOf(t)+i, x.inCell(mem, mem.At(locOf(t)+i)))
					}
					spine.Set(subject, t|sharedBit)
				}
				for _, field := range c.Fields {
					spine.Set(top+ic32.Loc(field.To), mem.At(locOf(t)+ic32.Loc(field.From)))
				}
				in = c.Target
			case in.Op == code.Rematch:
				in = cases.Rules
			default:
				top += ic32.Loc(in.Frame)
				spine.Set(top, in.Word)
				return x.stopAt(atTerm, t, top+1)
			}
			continue

		case code.Arith, code.ArithConst:
			left, right := spine.At(top+ic32.Loc(in.Subject)), number(in.Second)
			if in.Op == code.Arith {
				right = spine.At(top + ic32.Loc(in.Second))
			}
			if isNumber(left) && isNumber(right) { // OP2-NUM
				spine.Set(top+ic32.Loc(in.Dst), number(calculate(in.Operator, uint32(left), uint32(right))))
				break
			}
			// An operand that has become a number since is as good as one. A cell without
			// a substitution gives a word with subBit set, which ends the search.
			slot, t := in.Subject, left
			if isNumber(left) {
				slot, t = in.Second, right
			}
			for mayBeSubstituted(t) {
				t = mem.Load(locOf(t), shared) ^ subBit
			}
			if isNumber(t) {
				spine.Set(top+ic32.Loc(slot), t)
				continue
			}
			if in.Otherwise != nil {
				in = in.Otherwise
				continue
			}
			fallthrough
		case code.Node:
			node := x.Alloc(ic32.Loc(in.Size))
			makeMoves(in, mem, node, spine, top)
			setConstants(in, mem, node)
			spine.Set(top+ic32.Loc(in.Dst), in.Word|uint64(node))

		case code.Copy:
			makeMoves(in, spine, top, spine, top)
			setConstants(in, spine, top)

		case code.Share:
			subject := top + ic32.Loc(in.Subject)
			spine.Set(subject, x.inCell(mem, spine.At(subject)))

		case code.Dup, code.DynDup:
			head := in.Word
			if in.Op == code.DynDup {
				label := uint32(spine.At(top + ic32.Loc(in.Second)))
				if label >= ic32.WrittenLabels {
					x.Top = top
					return atLargeLabel, in
				}
				head = ic32.MakeLabelled[uint64](ic32.Dup0, label, 0)
			}
			left := spine.At(top + ic32.Loc(in.Subject))
			right := left
			// In .ic a written dup floats on a name.
			if !x.isAtomic(left) || ic32.Inert.Holds(left) && !x.CopyStuck && !x.mustNotFloat(head) {
				cell := x.Alloc(1)
				mem.Set(cell, left)
				left, right = head|uint64(cell), head|sideBit|uint64(cell)
			}
			spine.Set(top+ic32.Loc(in.Dst), left)
			spine.Set(top+ic32.Loc(in.Twin), right)

		case code.Build:
			makeMoves(in, spine, top, spine, top)
			setConstants(in, spine, top)
			x.Top = top
			return atBuild, in
		}
		in = in.Next
	}
}

// makeMoves copies the slots from top to the words or slots from base.
func makeMoves(in *code.Instr, into heap.Mem[uint64], base ic32.Loc, spine heap.Mem[uint64], top ic32.Loc) {
	for _, move := range in.Moves {
		into.Set(base+ic32.Loc(move.To), spine.At(top+ic32.Loc(move.From)))
	}
}

func setConstants(in *code.Instr, into heap.Mem[uint64], base ic32.Loc) {
	for _, constant := range in.Constants {
		into.Set(base+ic32.Loc(constant.To), constant.Word)
	}
}
