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
		case code.Entry:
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
			if !isReturn(frame) || !data.Holds(t) || x.Next >= x.Limit {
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
			if ic32.Tag(t) == uint64(ic32.Cell) {
				if word := mem.Load(ic32.Val(t), shared); ic32.IsSub(word) && data.Holds(word^subBit) {
					t = word ^ subBit
					spine.Set(subject, t)
				}
			}
			switch {
			case isNumber(t):
				in = cases.OtherNumber
				if c := code.Find(cases.Numbers, uint32(t)); c != nil {
					in = c.Target
				}
			case constructors.Holds(t):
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
						mem.Set(ic32.Val(t)+i, x.inCell(mem, mem.At(ic32.Val(t)+i)))
					}
					spine.Set(subject, t|sharedBit)
				}
				for _, field := range c.Fields {
					spine.Set(top+ic32.Loc(field.To), mem.At(ic32.Val(t)+ic32.Loc(field.From)))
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
			left, right := spine.At(top+ic32.Loc(in.Subject)), in.Word
			if in.Op == code.Arith {
				right = spine.At(top + ic32.Loc(in.Second))
			}
			if !isNumber(left) || !isNumber(right) {
				// Operands that have become numbers since are as good as numbers.
				if left, right = peek(mem, left, shared), peek(mem, right, shared); !isNumber(left) || !isNumber(right) {
					in = in.Otherwise
					continue
				}
			}
			spine.Set(top+ic32.Loc(in.Dst), number(calculate(in.Operator, uint32(left), uint32(right))))

		case code.Copy:
			makeMoves(in, spine, top, spine, top)
			setConstants(in, spine, top)

		case code.Node:
			node := x.Alloc(ic32.Loc(in.Size))
			makeMoves(in, mem, node, spine, top)
			setConstants(in, mem, node)
			spine.Set(top+ic32.Loc(in.Dst), in.Word|uint64(node))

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
			if !x.isAtomic(left) {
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

// data is the values that a Match has cases for.
const data = constructors | 1<<ic32.Num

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

// peek follows substitutions, and takes nothing.
func peek(mem heap.Mem[uint64], t uint64, shared bool) uint64 {
	for isReference(t) {
		word := mem.Load(ic32.Val(t), shared)
		if !ic32.IsSub(word) {
			break
		}
		t = word ^ subBit
	}
	return t
}

// calculate applies an operator that takes two numbers. Dividing by zero gives zero.
func calculate(operator ic32.Operator, left, right uint32) uint32 {
	switch operator {
	case ic32.Add:
		return left + right
	case ic32.Sub:
		return left - right
	case ic32.Mul:
		return left * right
	case ic32.Div:
		if right != 0 {
			return left / right
		}
	case ic32.Mod:
		if right != 0 {
			return left % right
		}
	case ic32.BitAnd:
		return left & right
	case ic32.BitOr:
		return left | right
	case ic32.Xor:
		return left ^ right
	case ic32.Shl:
		return left << (right % 32)
	case ic32.Shr:
		return left >> (right % 32)
	case ic32.Not:
		return ^right
	case ic32.Eq:
		return ic32.Truth(left == right)
	case ic32.Ne:
		return ic32.Truth(left != right)
	case ic32.Lt:
		return ic32.Truth(left < right)
	case ic32.Le:
		return ic32.Truth(left <= right)
	case ic32.Gt:
		return ic32.Truth(left > right)
	case ic32.Ge:
		return ic32.Truth(left >= right)
	}
	return 0
}
