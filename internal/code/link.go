package code

import (
	"maps"
	"slices"

	"github.com/ic/ic/ic32"
)

// liveSlots is the slots that later instructions read.
type liveSlots map[uint32]bool

// read notes a move, going backwards. Only a term that is read again is split.
func (live liveSlots) read(move *Move) {
	if move.How == Constant {
		return
	}
	if !live[move.Slot] {
		move.How = Take
	}
	live[move.Slot] = true
}

// link finishes a procedure, and returns the index of its Entry. Going
// backwards, it finds which operands must be split and which slots be saved.
func (c *Code) link(instrs []*Instr, slots uint32) uint32 {
	var live liveSlots
	var next *Instr
	atBranch := map[*Instr]liveSlots{}
	words, mostSlots := 0, slots
	for _, instr := range slices.Backward(instrs) {
		instr.Next = next
		switch instr.Op {
		case Return, Apply, Jump, Rematch:
			atBranch[next], live = live, liveSlots{}
		case Dup, DynDup:
			delete(live, instr.Dst+1)
			delete(live, instr.Dst)
		case Entry, Match:
		default:
			delete(live, instr.Dst)
		}
		switch instr.Op {
		case Entry:
			c.resumeAt(instr, live, instr.Frame)
		case Match:
			instr.Frame = ic32.Ext(next.Resume)
		case Rematch:
			words += instr.Cases.link(instr.Subject, live, atBranch)
			delete(live, instr.Subject)
			c.resumeAt(instr, live, 0)
		case Call:
			next.Result, instr.Frame = instr.Dst, c.resumeAt(next, live, 0)
			live.schedule(instr, instr.Frame+1, slots)
		case Jump:
			live.schedule(instr, 0, slots)
		case Build:
			instr.Frame = slots
			words += len(instr.Template.Words)
			live.schedule(instr, slots, slots)
		default:
			for i := range slices.Backward(instr.Moves) {
				live.read(&instr.Moves[i])
			}
		}
		if instr.Op == Return || instr.Op == Rematch || instr.Op == DynDup {
			live[instr.Subject] = true
		}
		words += int(instr.Size) + 2*len(instr.Moves)
		for _, move := range instr.Moves {
			mostSlots = max(mostSlots, move.Dst+1)
		}
		next = instr
	}
	c.reserve(words, int(mostSlots))
	return uint32(ic32.Val(instrs[0].Resume))
}

// resumeAt lets code resume at an instruction, with its live slots in a frame of
// at least the given size. It returns the frame's size.
func (c *Code) resumeAt(instr *Instr, live liveSlots, size uint32) uint32 {
	if instr.Saved = slices.Sorted(maps.Keys(live)); len(live) > 0 {
		size = max(size, instr.Saved[len(live)-1]+1)
	}
	instr.Resume = ic32.MakeExt(ic32.Ret, size, ic32.Loc(len(c.tables.Instrs)))
	c.tables.Instrs = append(c.tables.Instrs, instr)
	return size
}

// schedule sends an instruction's operands to the slots from first. One whose
// source would be overwritten too soon goes by way of a spare slot.
func (live liveSlots) schedule(instr *Instr, first, slots uint32) {
	var moves []Move
	spare := max(slots, first+uint32(len(instr.Moves)))
	for i := range instr.Moves {
		move := &instr.Moves[i]
		move.Dst += first
		if move.How != Constant && first <= move.Slot && move.Slot < move.Dst {
			moves = append(moves, Move{move.Operand, spare})
			move.Slot = spare
			spare++
		}
	}
	moves = append(moves, instr.Moves...)
	for i := range slices.Backward(moves) {
		delete(live, moves[i].Dst)
		live.read(&moves[i])
	}
	instr.Moves = slices.DeleteFunc(moves, func(move Move) bool { return move.How == Take && move.Slot == move.Dst })
}

// link adds the slots that any branch reads to live, and returns the most that
// unpacking allocates.
func (cases *Cases) link(subject uint32, live liveSlots, atBranch map[*Instr]liveSlots) (words int) {
	for i := range cases.Constructors {
		c := &cases.Constructors[i]
		branch := atBranch[c.Target]
		c.Kept = branch[subject]
		for field := range c.Fields {
			delete(branch, c.Dst+field)
		}
		words = max(words, int(c.Fields))
		maps.Copy(live, branch)
	}
	for _, c := range cases.Numbers {
		maps.Copy(live, atBranch[c.Target])
	}
	for _, target := range []*Instr{cases.OtherNumber, cases.OtherConstructor, cases.Rules} {
		maps.Copy(live, atBranch[target])
	}
	return words
}
