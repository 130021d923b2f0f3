package reduce

import (
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/code"
)

// stop is why run returned.
type stop uint8

const (
	// Between procedures, the head is:
	atValue      stop = iota // a value for the top frame, and there is room for a rule
	atOther                  // stuck, or anything at all if room has run out
	atSharedNode             // a shared cell with a value that its reader must copy
	atCall                   // code to run, and there is no fuel

	// Within one, whose slots begin at the top of the stack, the instruction is:
	atEntry      // an Entry, and fuel or room has run out
	atNewProc    // a call of wanted, which is not in the tables
	atBuild      // a Build that has made its moves
	atLargeLabel // a DynDup with a label out of range
)

// run is the loop of compiled code. It starts at an instruction or, given none,
// at the head, and between procedures it walks the spine. Like core, it calls
// nothing, so that its state stays in registers.
func run[M mode](x *extended, in *code.Instr) (stop, *code.Instr) {
	var (
		shared     = len(*new(M)) > 0
		mem, spine = heap.MemOf(x.Words), heap.MemOf(x.Stack)
		top, t     = x.Top, x.head
		proc       *code.Proc
		into       heap.Mem[uint64] // with base, where an instruction's moves go
		base       ic32.Loc
		operator   ic32.Operator
		right      uint32
	)
	if in != nil {
		goto execute
	}

enter:
	if t >= sideBit { // it has a class
		if t < 2*sideBit {
			goto give
		}
		goto cell
	}
	switch ic32.PlainKind(t) {
	case ic32.Var:
		word := mem.Load(ic32.Val(t), shared)
		if !ic32.IsSub(word) {
			goto leave
		}
		t = word ^ subBit
		goto enter
	case ic32.Cell:
		goto cell
	case ic32.App, ic32.Suc, ic32.Swi, ic32.Case, ic32.Op, ic32.DynSup, ic32.DynDup, ic32.RedApp, ic32.Prim, ic32.Unfold:
		if top >= x.StackLimit {
			goto leave
		}
		spine.Set(top, t)
		top, t = top+1, mem.At(ic32.Val(t))
		goto enter
	case ic32.Call, ic32.Clo, ic32.CloShared:
		target, count := &x.tables.Targets[ic32.Ext(t)], ic32.Loc(0)
		for count+1 < ic32.Loc(len(target.Procs)) && ic32.Head(spine.At(top-1-count)) == appHead {
			count++
		}
		if count == 0 && ic32.PlainKind(t) != ic32.Call {
			goto give
		}
		if x.fuel == 0 {
			x.head, x.Top = t, top
			return atCall, nil
		}
		if top > x.StackLimit {
			goto leave
		}
		// The arguments' frames become slots, by way of the room above them.
		size := ic32.Loc(target.Size)
		for i := range count {
			spine.Set(top+size+i, mem.At(ic32.Val(spine.At(top-1-i))+1))
		}
		top -= count
		for i := range count {
			spine.Set(top+size+i, spine.At(top+count+size+i))
		}
		for i := range size {
			spine.Set(top+i, mem.At(ic32.Val(t)+i))
		}
		proc = &target.Procs[count]
		goto call
	case ic32.Tmp, ic32.Name, ic32.Atom, ic32.Dry:
		goto leave
	}

give: // a value, to the top frame
	if x.Next >= x.Limit {
		goto leave
	}
	if frame := spine.At(top - 1); frame < sideBit {
		switch kind := ic32.PlainKind(frame); {
		case kind == ic32.Ret:
			top, in = top-1-ic32.Loc(ic32.Ext(frame)), x.tables.Instrs[ic32.Val(frame)]
			spine.Set(top+ic32.Loc(in.Result), t)
			goto execute
		// E(*, b)          E(↑a, b)
		// ------- E-ERA    -------- E-INC, for any eliminator E
		// *                ↑E(a, b)
		case (t == eraWord || ic32.Tag(t) == uint64(ic32.Inc)) && ic32.Eliminators.Has(kind) && x.fuel > 0:
			if t != eraWord {
				mem.Set(ic32.Val(frame), mem.At(ic32.Val(t)))
				mem.Set(ic32.Val(t), frame)
			}
			x.fuel--
			top--
			goto give
		// ↑a
		// -- INC, in a result
		// a
		case frame == holeWord && ic32.Tag(t) == uint64(ic32.Inc) && x.Prioritize && x.fuel > 0:
			x.fuel--
			x.Raised++
			t = mem.At(ic32.Val(t))
			goto enter
		// a + b
		// ----- OP2-NUM
		// a+b
		case kind == ic32.Op:
			operator = ic32.OperatorOf(frame)
			numeric, other := operator <= ic32.Ge && isNumber(t), mem.At(ic32.Val(frame)+1)
			if frame&swappedBit == 0 && (numeric || operator == ic32.Equal && constructors.Holds(t)) {
				mem.Set(ic32.Val(frame)+1, t)
				spine.Set(top-1, frame|swappedBit)
				t = other
				goto enter
			}
			if numeric && x.fuel > 0 {
				x.fuel--
				top, in, t, right = top-1, nil, other, uint32(t)
				goto arithmetic
			}
		case kind == ic32.Cell:
			if t < sideBit && (ic32.PlainKind(t) == ic32.Ctr || ic32.PlainKind(t) == ic32.Clo) {
				for i := range ic32.Loc(x.tables.Targets[ic32.Ext(t)].Size) {
					mem.Set(ic32.Val(t)+i, x.inCell(mem, mem.At(ic32.Val(t)+i)))
				}
				t |= sharedBit
			}
			if copyable(t) {
				mem.Publish(ic32.Val(frame), t|subBit, shared)
				top--
				goto give
			}
		}
	}
	x.head, x.Top = t, top
	return atValue, nil

cell: // of a dup or a shared value
	if word := mem.Load(ic32.Val(t), shared); ic32.IsSub(word) {
		if word ^= subBit; t >= sideBit || copyable(word) {
			t = word
			goto enter
		}
		if x.Next >= x.Limit {
			goto leave
		}
		x.head, x.Top = t, top
		return atSharedNode, nil
	} else if top < x.StackLimit && mem.Claim(ic32.Val(t), word, holeWord, shared) {
		spine.Set(top, t)
		top, t = top+1, word
		goto enter
	}

leave:
	x.head, x.Top = t, top
	return atOther, nil

call:
	if entry := uint64(proc.Entry()); entry < uint64(len(x.tables.Instrs)) {
		in = x.tables.Instrs[entry]
	} else {
		x.wanted, x.Top = proc, top
		return atNewProc, nil
	}
start:
	if x.fuel == 0 || x.Next >= x.Limit || top >= x.StackLimit {
		x.Top = top
		return atEntry, in
	}
	x.fuel--
	in = in.Next

execute:
	switch in.Op {
	case code.Entry:
		goto start
	case code.Match, code.Rematch:
		t = spine.At(top + ic32.Loc(in.Subject))
		goto match
	case code.Arith:
		t = spine.At(top + ic32.Loc(in.Subject))
		if second := spine.At(top + ic32.Loc(in.Second)); isNumber(t) && isNumber(second) {
			operator, right = in.Operator, uint32(second)
			goto arithmetic
		}
		goto peek
	case code.ArithConst:
		if t = spine.At(top + ic32.Loc(in.Subject)); isNumber(t) {
			operator, right = in.Operator, in.Number
			goto arithmetic
		}
		goto peek
	case code.Return:
		if t = spine.At(top + ic32.Loc(in.Subject)); isNumber(t) {
			goto give
		}
		goto enter
	case code.Node, code.Apply, code.Dup, code.DynDup:
		goto node
	case code.Copy, code.Call, code.Jump, code.Build:
		into, base = spine, top
		goto move
	}

peek: // Operands that have become numbers since are as good as numbers.
	for i := range in.Moves {
		if move := &in.Moves[i]; move.How != code.Constant {
			for t = spine.At(top + ic32.Loc(move.Slot)); !isNumber(t); t ^= subBit {
				if !isReference(t) {
					goto node
				}
				if t = mem.Load(ic32.Val(t), shared); !ic32.IsSub(t) {
					goto node
				}
			}
			spine.Set(top+ic32.Loc(move.Slot), t)
		}
	}
	goto execute

node:
	into, base = mem, x.Next
	x.Next += ic32.Loc(in.Size)
move:
	for i := range in.Moves {
		move := &in.Moves[i]
		t = spine.At(top + ic32.Loc(move.Slot))
		switch {
		case move.How == code.Take:
		case move.How == code.Constant:
			t = move.Word
		case isNumber(t):
		case move.How == code.Share:
			t = x.inCell(mem, t)
			spine.Set(top+ic32.Loc(move.Slot), t)
		case !x.isAtomic(t):
			mem.Set(x.Next, t)
			t = move.Word | uint64(x.Next)
			spine.Set(top+ic32.Loc(move.Slot), t|sideBit)
			x.Next++
		}
		into.Set(base+ic32.Loc(move.Dst), t)
	}
	switch in.Op {
	case code.Call:
		top += ic32.Loc(in.Frame) + 1
		spine.Set(top-1, in.Next.Resume)
		proc = in.Proc
		goto call
	case code.Jump:
		proc = in.Proc
		goto call
	case code.Node, code.Arith, code.ArithConst:
		spine.Set(top+ic32.Loc(in.Dst), in.Word|uint64(base))
	case code.Apply:
		for app := base; app < base+ic32.Loc(in.Size); app, top = app+2, top+1 {
			spine.Set(top, appHead|uint64(app))
			t = mem.At(app)
		}
		goto enter
	case code.Dup, code.DynDup:
		left := in.Word | uint64(base)
		if in.Op == code.DynDup {
			label := uint32(spine.At(top + ic32.Loc(in.Subject)))
			if label >= ic32.WrittenLabels {
				x.Top = top
				return atLargeLabel, in
			}
			left = ic32.MakeLabelled[uint64](ic32.Dup0, label, base)
		}
		other := left | sideBit
		if x.isAtomic(t) {
			left, other = t, t
		}
		spine.Set(top+ic32.Loc(in.Dst), left)
		spine.Set(top+ic32.Loc(in.Dst)+1, other)
	case code.Build:
		x.Top = top
		return atBuild, in
	}
	in = in.Next
	goto execute

arithmetic: // for an instruction or, without one, for the rule
	switch left := uint32(t); operator {
	case ic32.Add:
		right += left
	case ic32.Sub:
		right = left - right
	case ic32.Mul:
		right *= left
	case ic32.Div: // by zero gives zero
		if right != 0 {
			right = left / right
		}
	case ic32.Mod:
		if right != 0 {
			right = left % right
		}
	case ic32.BitAnd:
		right &= left
	case ic32.BitOr:
		right |= left
	case ic32.Xor:
		right ^= left
	case ic32.Shl:
		right = left << (right % 32)
	case ic32.Shr:
		right = left >> (right % 32)
	case ic32.Not:
		right = ^right
	case ic32.Eq:
		right = ic32.Truth(left == right)
	case ic32.Ne:
		right = ic32.Truth(left != right)
	case ic32.Lt:
		right = ic32.Truth(left < right)
	case ic32.Le:
		right = ic32.Truth(left <= right)
	case ic32.Gt:
		right = ic32.Truth(left > right)
	case ic32.Ge:
		right = ic32.Truth(left >= right)
	}
	if t = number(right); in == nil {
		goto give
	}
	spine.Set(top+ic32.Loc(in.Dst), t)
	in = in.Next
	goto execute

match:
	switch cases := in.Cases; {
	case isNumber(t):
		in = cases.OtherNumber
		if c := code.Find(cases.Numbers, uint32(t)); c != nil {
			in = c.Target
		}
		goto execute
	case constructors.Holds(t):
		if c := code.Find(cases.Constructors, ic32.Ext(t)); c != nil {
			for field := range ic32.Loc(c.Fields) {
				word := mem.At(ic32.Val(t) + field)
				if c.Kept && t&sharedBit == 0 {
					word = x.inCell(mem, word)
					mem.Set(ic32.Val(t)+field, word)
					spine.Set(top+ic32.Loc(in.Subject), t|sharedBit)
				}
				spine.Set(top+ic32.Loc(c.Dst)+field, word)
			}
			in = c.Target
			goto execute
		}
		if in = cases.OtherConstructor; ic32.Ext(t) >= x.tables.Constructors {
			in = cases.Rules
		}
		goto execute
	case in.Op == code.Rematch:
		in = cases.Rules
		goto execute
	case ic32.Tag(t) == uint64(ic32.Cell):
		if word := mem.Load(ic32.Val(t), shared); ic32.IsSub(word) && copyable(word^subBit) {
			t = word ^ subBit
			spine.Set(top+ic32.Loc(in.Subject), t)
			goto match
		}
	}
	top += ic32.Loc(in.Frame) + 1
	spine.Set(top-1, in.Next.Resume)
	goto enter
}
