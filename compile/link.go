package compile

import (
	"maps"
	"slices"
)

// liveSlots is the slots that later instructions read.
type liveSlots map[uint32]bool

// read notes an operand, going backwards. Only a term that is read again is split.
func (live liveSlots) read(operand *Operand) {
	if !live[operand.Slot] {
		operand.Split = Last
	}
	live[operand.Slot] = true
}

func (live liveSlots) readAll(moves []Move) {
	for i := range slices.Backward(moves) {
		live.read(&moves[i].Operand)
	}
}

// save makes an instruction one to resume at, and returns the size of the frame.
func (live liveSlots) save(at *Instr) uint32 {
	saved := slices.Sorted(maps.Keys(live))
	at.Saved = &saved
	if len(saved) == 0 {
		return 0
	}
	return saved[len(saved)-1] + 1
}

// link finishes a procedure and appends it to the tables. Going backwards, it
// finds which operands must be split and which slots must be saved.
func (c *Code) link(instrs []Instr, slots uint32) uint32 {
	start := uint32(len(c.tables.Instrs))
	var live liveSlots
	atBranch := map[uint32]liveSlots{}
	words, mostSlots := 0, slots
	for i := range slices.Backward(instrs) {
		instr := &instrs[i]
		switch instr.Op {
		case Apply, Jump, Rematch:
			atBranch[uint32(i+1)], live = live, liveSlots{}
		case Dup, DynDup:
			delete(live, instr.Dst+1)
			delete(live, instr.Dst)
		case Entry, Match:
		default:
			delete(live, instr.Dst)
		}
		switch instr.Op {
		case Entry:
			live.save(instr)
		case Call, Jump:
			first := uint32(0)
			if instr.Op == Call {
				instrs[i+1].Result = instr.Dst
				instr.Frame = live.save(&instrs[i+1])
				first = instr.Frame + 1
			}
			spare := max(slots, first+uint32(len(instr.Moves)))
			mostSlots = max(mostSlots, spare+uint32(len(instr.Moves)))
			instr.Moves = live.schedule(instr.Moves, first, spare)
		case Rematch:
			words += instr.Cases.link(instr.A.Slot, live, atBranch, start)
			delete(live, instr.A.Slot)
			instrs[i-1].Frame = live.save(instr)
			live[instr.A.Slot] = true
		case Node, Build:
			live.readAll(instr.Moves)
			mostSlots = max(mostSlots, slots+uint32(len(instr.Moves)))
			instr.Frame = slots
		case Apply:
			live.read(&instr.A)
			live.readAll(instr.Moves)
			mostSlots = max(mostSlots, uint32(len(instr.Moves)))
		case Arith, DynDup:
			live.read(&instr.B)
			live.read(&instr.A)
		case Copy, ArithConst, Dup:
			live.read(&instr.A)
		}
		words += instr.words()
	}
	c.reserve(words, int(mostSlots))
	c.tables.Instrs = append(c.tables.Instrs, instrs...)
	return start
}

// words is the most that an instruction allocates.
func (instr *Instr) words() int {
	words := 2 + 2*len(instr.Moves)
	for _, move := range append([]Move{{Operand: instr.A}, {Operand: instr.B}}, instr.Moves...) {
		if move.Split != Last || instr.Op == Build || instr.Op == Dup || instr.Op == DynDup {
			words += splitWords
		}
	}
	if instr.Op == Build {
		words += len(instr.Template.Words)
	}
	return words
}

// schedule orders the moves of arguments to the slots from first. One whose
// source would be overwritten too soon goes by way of a slot from spare.
func (live liveSlots) schedule(arguments []Move, first, spare uint32) []Move {
	var moves []Move
	for i := range arguments {
		argument := &arguments[i]
		argument.Dst = first + uint32(i)
		if first <= argument.Slot && argument.Slot < argument.Dst {
			moves = append(moves, Move{argument.Operand, spare})
			argument.Slot = spare
			spare++
		}
	}
	moves = append(moves, arguments...)
	for i := range slices.Backward(moves) {
		delete(live, moves[i].Dst)
		live.read(&moves[i].Operand)
	}
	return slices.DeleteFunc(moves, func(move Move) bool { return move.Slot == move.Dst })
}

// link adds the slots that any branch reads to live, makes the targets absolute,
// and returns the most that unpacking allocates.
func (cases *Cases) link(subject uint32, live liveSlots, atBranch map[uint32]liveSlots, start uint32) (words int) {
	reach := func(target *uint32) {
		maps.Copy(live, atBranch[*target])
		*target += start
	}
	for i := range cases.Constructors {
		c := &cases.Constructors[i]
		branch := atBranch[c.Target]
		if !branch[subject] {
			c.Split = Last
		}
		for field := range c.Fields {
			delete(branch, c.Dst+field)
		}
		words = max(words, 3*int(c.Fields))
		reach(&c.Target)
	}
	for i := range cases.Numbers {
		reach(&cases.Numbers[i].Target)
	}
	reach(&cases.OtherNumber)
	reach(&cases.OtherConstructor)
	reach(&cases.Rules)
	return words
}
