package code

import (
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/ir"
	"github.com/ic/ic/internal/limit"
)

// Rough sizes for the budget, in bytes.
const (
	bytesPerInstr = 176
	bytesPerMove  = 12
	bytesPerSaved = 4
)

// lowering turns one procedure into instructions, from its ends backwards.
type lowering struct {
	*Code
	proc      *ir.Proc
	resumable []*Instr
	// words and slots bound what it takes of the heap and of the stack.
	words int
	slots uint32

	// For the step in hand: the instructions that prepare its operands, and the
	// first slot that is free for them.
	before  []*Instr
	scratch uint32
}

// lower returns the instructions of a procedure that are to be appended to
// Tables.Instrs. The last is its Entry.
func (c *Code) lower(proc *ir.Proc) []*Instr {
	inputs := uint32(len(proc.Body.Params))
	l := &lowering{Code: c, proc: proc, slots: max(proc.Slots, inputs+1)}
	entry := l.newInstr(Instr{Op: Entry, Frame: inputs, Result: inputs, Next: l.block(proc.Body)})
	used := slices.DeleteFunc(slices.Clone(proc.Body.Params), func(v ir.Var) bool { return proc.Vars[v].Unused })
	l.resumeAt(entry, used, inputs)
	c.reserve(l.words, int(l.slots))
	return l.resumable
}

func (l *lowering) newInstr(instr Instr) *Instr {
	l.budget.Charge(bytesPerInstr)
	return l.instrs.New(instr)
}

func (l *lowering) slot(v ir.Var) uint32 { return l.proc.Vars[v].Slot }

func (l *lowering) block(block *ir.Block) (first *Instr) {
	for i := len(block.Steps) - 1; i >= 0; i-- {
		first = l.step(&block.Steps[i], first)
	}
	return first
}

// step returns the first instruction of a step that leads to next.
func (l *lowering) step(step *ir.Step, next *Instr) *Instr {
	l.budget.Tick()
	l.budget.Charge(bytesPerMove*len(step.Operands) + bytesPerSaved*len(step.Saved))
	if step.Op == ir.Match {
		return l.match(step)
	}
	if step.Op == ir.Arith {
		return l.arith(step, next)
	}
	l.scratch = l.proc.Slots
	instr, operands := l.newInstr(Instr{Word: step.Head, Next: next}), step.Operands
	switch step.Op {
	case ir.Copy:
		instr.Op = Copy
		l.moveToSlots(instr, operands, l.slot(step.Result))
	case ir.Node:
		instr.Op, instr.Dst, instr.Size = Node, l.slot(step.Result), uint32(len(operands))
		instr.Moves = l.moves.Make(len(operands))[:0]
		for i, operand := range operands {
			l.move(instr, operand, uint32(i))
		}
	case ir.Dup, ir.DynDup:
		instr.Op, instr.Subject = Dup, l.read(operands[0])
		if step.Op == ir.DynDup {
			instr.Op, instr.Second = DynDup, l.read(operands[1])
		}
		instr.Dst, instr.Twin = l.slot(step.Result), l.slot(step.Result+1)
		l.words++
	case ir.Build:
		instr.Op, instr.Template = Build, l.template(l.program.Template(l.proc.Key))
		instr.Dst, instr.Frame = l.slot(step.Result), l.proc.Slots
		l.moveToSlots(instr, operands, instr.Frame)
		l.words += len(instr.Template.Words) + len(operands)
	case ir.Call:
		next.Result = l.slot(step.Result)
		instr.Op, instr.Proc, instr.Frame = Call, l.callee(step.Head), l.resumeAt(next, step.Saved, 0)
		instr.Word = next.Resume
		l.moveToSlots(instr, operands, instr.Frame+1)
	case ir.Jump:
		instr.Op, instr.Proc = Jump, l.callee(step.Head)
		l.moveToSlots(instr, operands, 0)
	case ir.Return:
		if operands[0].How == ir.Constant {
			instr.Op, instr.Word = ReturnConst, operands[0].Word
		} else {
			instr.Op, instr.Subject = Return, l.read(operands[0])
		}
	case ir.Apply:
		instr.Op, instr.Size, instr.Moves = Apply, 2*uint32(len(operands)-1), l.moves.Make(len(operands))[:0]
		l.move(instr, operands[0], instr.Size-2)
		for i, argument := range operands[1:] {
			l.move(instr, argument, instr.Size-1-2*uint32(i))
		}
		l.slots = max(l.slots, uint32(len(operands)))
	}
	l.words += int(instr.Size)
	return l.prepared(instr)
}

// prepared returns the first of the instructions that lead up to one.
func (l *lowering) prepared(instr *Instr) *Instr {
	for _, earlier := range slices.Backward(l.before) {
		earlier.Next, instr = instr, earlier
	}
	l.before, l.slots = l.before[:0], max(l.slots, l.scratch)
	return instr
}

func (l *lowering) callee(head uint64) *Proc { return &l.tables.Targets[ic32.Ext(head)].Procs[0] }

func (l *lowering) newScratch() uint32 {
	l.scratch++
	return l.scratch - 1
}

// read returns a slot from which an operand may simply be copied.
func (l *lowering) read(operand ir.Operand) (slot uint32) {
	var instr *Instr
	switch operand.How {
	case ir.Constant:
		slot = l.newScratch()
		instr = l.newInstr(Instr{Op: Copy, Constants: []Constant{{operand.Word, slot}}})
	case ir.Share:
		slot = l.slot(operand.Var)
		instr = l.newInstr(Instr{Op: Share, Subject: slot})
	case ir.Split:
		slot = l.newScratch()
		instr = l.newInstr(Instr{Op: Dup, Word: operand.Word, Subject: l.slot(operand.Var), Dst: slot, Twin: l.slot(operand.Var)})
	default:
		return l.slot(operand.Var)
	}
	l.before = append(l.before, instr)
	l.words++
	return slot
}

func (l *lowering) move(instr *Instr, operand ir.Operand, to uint32) {
	if l.budget.Tick(); operand.How == ir.Constant {
		instr.Constants = append(instr.Constants, Constant{operand.Word, to})
	} else {
		instr.Moves = append(instr.Moves, Move{l.read(operand), to})
	}
}

// moveToSlots sends operands to the slots from first.
func (l *lowering) moveToSlots(instr *Instr, operands []ir.Operand, first uint32) {
	l.scratch, instr.Moves = max(l.scratch, first+uint32(len(operands))), l.moves.Make(len(operands))[:0]
	for i, operand := range operands {
		l.move(instr, operand, first+uint32(i))
	}
	instr.Moves = schedule(instr.Moves, l.newScratch())
}

// arith shares or splits its operands only on the way to building a node, since
// numbers need neither.
func (l *lowering) arith(step *ir.Step, next *Instr) *Instr {
	node := *step
	node.Op = ir.Node
	instr := l.step(&node, next)
	if instr.Op != Node {
		instr = l.newInstr(Instr{Dst: l.slot(step.Result), Next: next, Otherwise: instr})
	}
	instr.Op, instr.Operator = Arith, step.Operator
	peek := func(operand ir.Operand) uint32 {
		if operand.How == ir.Constant {
			return l.read(operand)
		}
		return l.slot(operand.Var)
	}
	instr.Subject = peek(step.Operands[0])
	if right := step.Operands[1]; right.How == ir.Constant && ic32.KindOf(right.Word) == ic32.Num {
		instr.Op, instr.Second = ArithConst, uint32(right.Word)
		if step.Operator == ic32.Sub { // adding is the faster instruction
			instr.Operator, instr.Second = ic32.Add, -instr.Second
		}
	} else {
		instr.Second = peek(right)
	}
	return l.prepared(instr)
}

func (l *lowering) match(step *ir.Step) *Instr {
	from := step.Cases
	cases := &Cases{Rules: l.block(from.Rules), Forks: from.Forks}
	lowerUnlessRules := func(block *ir.Block) *Instr {
		if block == from.Rules {
			return cases.Rules
		}
		return l.block(block)
	}
	for _, c := range from.Numbers {
		cases.Numbers = append(cases.Numbers, Case{Value: c.Value, Target: l.block(c.Block)})
	}
	for _, c := range from.Constructors {
		cases.Constructors = append(cases.Constructors, l.unpack(c, lowerUnlessRules(c.Block)))
	}
	cases.OtherNumber = lowerUnlessRules(from.OtherNumber)
	if cases.OtherConstructor = cases.OtherNumber; from.OtherConstructor != from.OtherNumber {
		cases.OtherConstructor = lowerUnlessRules(from.OtherConstructor)
	}
	subject := l.slot(step.Operands[0].Var)
	rematch := l.newInstr(Instr{Op: Rematch, Subject: subject, Result: subject, Cases: cases})
	frame := l.resumeAt(rematch, step.Saved, 0)
	return l.newInstr(Instr{Op: Match, Subject: subject, Cases: cases, Frame: frame, Word: rematch.Resume})
}

func (l *lowering) unpack(c ir.Case, target *Instr) Case {
	unpacking := Case{Value: c.Value, Target: target}
	for i, field := range c.Block.Params {
		if !l.proc.Vars[field].Unused {
			unpacking.Fields = append(unpacking.Fields, Move{uint32(i), l.slot(field)})
		}
	}
	if c.Kept {
		unpacking.Shared = uint32(len(c.Block.Params))
		l.words += len(c.Block.Params)
	}
	return unpacking
}

// resumeAt lets code resume at an instruction, with the saved variables in a frame
// of at least the given size. It returns the frame's size.
func (l *lowering) resumeAt(instr *Instr, saved []ir.Var, size uint32) uint32 {
	instr.Saved = l.saved.Make(len(saved))
	for i, v := range saved {
		l.budget.Tick()
		instr.Saved[i] = l.slot(v)
		size = max(size, instr.Saved[i]+1)
	}
	slices.Sort(instr.Saved)
	instr.Resume = ic32.MakeExt(ic32.Ret, size, ic32.Loc(len(l.tables.Instrs)+len(l.resumable)))
	l.resumable = limit.Push(l.budget, l.resumable, instr)
	return size
}
