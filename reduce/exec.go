package reduce

import (
	"github.com/ic/ic/compile"
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
)

// splitSlot takes a term from a slot that will be read again.
func (x *extended) splitSlot(slot ic32.Loc, how uint32) (t uint64) {
	if t = x.Stack[slot]; how == compile.Share {
		t = x.share(t)
		x.Stack[slot] = t
	} else {
		t, x.Stack[slot] = x.split(how, t)
	}
	return t
}

// take reads an operand of the procedure whose slots begin at top.
func (x *extended) take(top ic32.Loc, operand compile.Operand) uint64 {
	if operand.Split != compile.Last {
		return x.splitSlot(top+ic32.Loc(operand.Slot), operand.Split)
	}
	return x.Stack[top+ic32.Loc(operand.Slot)]
}

// needsSplit reports whether a term cannot simply be read from its slot.
func needsSplit(t uint64, how uint32) bool {
	return how != compile.Last && !isNumber(t) && (how != compile.Share || !copyable(t))
}

// peek reports whether a slot has come to stand for a number.
func (x *extended) peek(slot ic32.Loc) bool {
	x.Stack[slot] = x.resolve(x.Stack[slot])
	return isNumber(x.Stack[slot])
}

// suspendArith builds the node for arithmetic on an operand that is no number yet.
func (x *extended) suspendArith(top ic32.Loc, in *compile.Instr) uint64 {
	left, right := x.take(top, in.A), number(in.Number)
	if ic32.KindOf(in.Word) == ic32.Suc {
		return x.Node(in.Word, left)
	}
	if in.Op == compile.Arith {
		right = x.take(top, in.B)
	}
	return x.Node(in.Word, left, right)
}

// exec runs compiled code, and walks the spine between one procedure and the
// next, until it meets a rule of core's or a stuck term.
func (x *extended) exec() Status {
	var (
		mem, spine = heap.MemOf(x.Words), heap.MemOf(x.Stack)
		top, t     = x.Top, x.head
		pc         uint32
		in         *compile.Instr
		proc       *compile.Proc
		a, b       uint64
	)

enter:
	switch ic32.KindOf(t) {
	case ic32.Num, ic32.Ctr, ic32.CtrShared:
	case ic32.Var, ic32.Dup0, ic32.Dup1, ic32.Cell:
		cell := mem.At(ic32.Val(t))
		if ic32.IsSub(cell) {
			if cell ^= subBit; ic32.KindOf(t) == ic32.Cell && !copyable(cell) {
				if x.Next >= x.Limit {
					goto leave
				}
				cell = x.thaw(cell)
			}
			t = cell
			goto enter
		}
		if ic32.KindOf(t) == ic32.Var || top >= x.StackLimit {
			goto leave
		}
		mem.Set(ic32.Val(t), holeWord)
		spine.Set(top, t)
		top, t = top+1, cell
		goto enter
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
		if count == 0 && ic32.KindOf(t) != ic32.Call {
			break
		}
		if x.fuel == 0 {
			x.head, x.Top = t, top
			return Paused
		}
		if top > x.StackLimit {
			goto leave
		}
		// The arguments' frames become the slots, by way of the room above them.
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
	case ic32.Tmp:
		if ic32.KindOf(spine.At(top-1)) != ic32.Ret || t == holeWord || !x.blocked(t) {
			goto leave
		}
	case ic32.Name, ic32.Atom, ic32.Dry:
		goto leave
	}

give:
	if x.Next >= x.Limit {
		goto leave
	}
	switch frame := spine.At(top - 1); {
	case ic32.KindOf(frame) == ic32.Ret:
		top, pc = top-1-ic32.Loc(ic32.Ext(frame)), uint32(frame)
		spine.Set(top+ic32.Loc(x.tables.Instrs[pc].Result), t)
		goto run
	case ic32.KindOf(frame) == ic32.Cell && copyable(t):
		mem.Set(ic32.Val(frame), t|subBit)
		top--
		goto give
	case frame == holeWord:
		goto leave
	case isCoreRule(frame, t):
		x.head, x.Top = t, top
		if x.core(); x.head == t && x.Top == top {
			return running
		}
	default:
		x.head, x.Top = t, top
		if status := x.interact(frame, t); status != running {
			return status
		}
	}
	if x.Low() {
		return running
	}
	t, top = x.head, x.Top
	goto enter

call:
	if pc = proc.Entry(); uint64(pc) >= uint64(len(x.tables.Instrs)) {
		x.load(proc)
		pc = proc.Entry()
	}
start:
	if x.fuel == 0 || x.Next >= x.Limit || top >= x.StackLimit {
		size := x.tables.Instrs[pc].Frame
		spine.Set(top+ic32.Loc(size), ic32.MakeExt(ic32.Ret, size, ic32.Loc(pc)))
		x.head, x.Top = eraWord, top+ic32.Loc(size)+1
		if x.fuel == 0 {
			return Paused
		}
		return x.MakeRoom()
	}
	x.fuel--
	pc++

run:
	in = &x.tables.Instrs[pc]
	pc++
	switch in.Op {
	case compile.Entry:
		pc--
		goto start
	case compile.Const:
		t = in.Word
	case compile.Copy:
		t = x.take(top, in.A)
	case compile.Node:
		node := x.Alloc(ic32.Loc(len(in.Moves)))
		for i, move := range in.Moves {
			word := spine.At(top + ic32.Loc(move.Slot))
			if needsSplit(word, move.Split) {
				word = x.splitSlot(top+ic32.Loc(move.Slot), move.Split)
			}
			mem.Set(node+ic32.Loc(i), word)
		}
		t = in.Word | uint64(node)
	case compile.Build:
		inputs := x.Stack[top+ic32.Loc(in.Frame):][:len(in.Moves)]
		for i, move := range in.Moves {
			inputs[i] = x.take(top, move.Operand)
		}
		t = x.build(in.Template, inputs)
	case compile.Arith:
		a, b = spine.At(top+ic32.Loc(in.A.Slot)), spine.At(top+ic32.Loc(in.B.Slot))
		if isNumber(a) && isNumber(b) {
			goto arith
		}
		if x.peek(top+ic32.Loc(in.A.Slot)) && x.peek(top+ic32.Loc(in.B.Slot)) {
			pc--
			goto run
		}
		t = x.suspendArith(top, in)
	case compile.ArithConst:
		a, b = spine.At(top+ic32.Loc(in.A.Slot)), uint64(in.Number)
		if isNumber(a) {
			goto arith
		}
		if x.peek(top + ic32.Loc(in.A.Slot)) {
			pc--
			goto run
		}
		t = x.suspendArith(top, in)
	case compile.Dup, compile.DynDup:
		label := in.Number
		if in.Op == compile.DynDup {
			if label = uint32(spine.At(top + ic32.Loc(in.B.Slot))); label >= ic32.WrittenLabels {
				return x.labelTooLarge(in.Word, label)
			}
		}
		t, b = x.split(label, x.take(top, in.A))
		spine.Set(top+ic32.Loc(in.Dst)+1, b)
	case compile.Match, compile.Rematch:
		t = spine.At(top + ic32.Loc(in.A.Slot))
		goto match
	case compile.Call, compile.Jump:
		for _, move := range in.Moves {
			word := spine.At(top + ic32.Loc(move.Slot))
			if needsSplit(word, move.Split) {
				word = x.splitSlot(top+ic32.Loc(move.Slot), move.Split)
			}
			spine.Set(top+ic32.Loc(move.Dst), word)
		}
		if proc = in.Proc; in.Op == compile.Call {
			top += ic32.Loc(in.Frame) + 1
			spine.Set(top-1, ic32.MakeExt(ic32.Ret, in.Frame, ic32.Loc(pc)))
		}
		goto call
	case compile.Apply:
		if len(in.Moves) == 0 {
			t = spine.At(top + ic32.Loc(in.A.Slot))
			if isNumber(t) {
				goto give
			}
			goto enter
		}
		count := ic32.Loc(len(in.Moves))
		apps := x.Alloc(2 * count)
		for i, move := range in.Moves {
			mem.Set(apps+2*ic32.Loc(i)+1, x.take(top, move.Operand))
		}
		t = spine.At(top + ic32.Loc(in.A.Slot))
		for ; count > 0; count, top = count-1, top+1 {
			spine.Set(top, appHead|uint64(apps+2*(count-1)))
		}
		goto enter
	}
	spine.Set(top+ic32.Loc(in.Dst), t)
	goto run

arith:
	switch in.Operator {
	case ic32.Add:
		t = number(uint32(a) + uint32(b))
	case ic32.Sub:
		t = number(uint32(a) - uint32(b))
	default:
		t = number(in.Operator.Apply(uint32(a), uint32(b)))
	}
	spine.Set(top+ic32.Loc(in.Dst), t)
	goto run

match:
	switch cases, kind := in.Cases, ic32.KindOf(t); {
	case kind == ic32.Num:
		pc = cases.OtherNumber
		for i := range cases.Numbers {
			if c := &cases.Numbers[i]; c.Value == uint32(t) {
				pc = c.Target
				break
			}
		}
		goto run
	case constructors.Has(kind):
		for i := range cases.Constructors {
			if c := &cases.Constructors[i]; c.Value == ic32.Ext(t) {
				if c.Split != compile.Last && (kind == ic32.Ctr || c.Split != compile.Share) {
					t = x.splitSubject(top+ic32.Loc(in.A.Slot), c.Split)
				}
				for field := range ic32.Loc(c.Fields) {
					spine.Set(top+ic32.Loc(c.Dst)+field, mem.At(ic32.Val(t)+field))
				}
				pc = c.Target
				goto run
			}
		}
		if pc = cases.OtherConstructor; ic32.Ext(t) >= x.tables.Constructors {
			pc = cases.Rules
		}
		goto run
	case in.Op == compile.Rematch:
		pc = cases.Rules
		goto run
	case kind == ic32.Cell:
		if cell := mem.At(ic32.Val(t)); ic32.IsSub(cell) && copyable(cell^subBit) {
			t = cell ^ subBit
			spine.Set(top+ic32.Loc(in.A.Slot), t)
			goto match
		}
	}
	top += ic32.Loc(in.Frame) + 1
	spine.Set(top-1, ic32.MakeExt(ic32.Ret, in.Frame, ic32.Loc(pc)))
	goto enter

leave:
	x.head, x.Top = t, top
	return running
}

// splitSubject is splitSlot for a constructor whose fields are about to be read.
func (x *extended) splitSubject(slot ic32.Loc, how uint32) (t uint64) {
	if t = x.Stack[slot]; how == compile.Share {
		t = x.shareWords(t)
		x.Stack[slot] = t
	} else {
		t, x.Stack[slot] = x.splitNode(how, t)
	}
	return t
}
