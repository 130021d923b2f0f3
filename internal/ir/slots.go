package ir

import "github.com/ic/ic/internal/limit"

// assignSlots gives each variable a place on the stack. The inputs of a procedure
// arrive in the first slots. Any other variable takes the lowest that is free,
// which keeps frames small, or the one where a Jump wants it, which saves a move.
func assignSlots(p *Program, proc *Proc) {
	s := slots{
		budget: p.budget, proc: proc,
		wanted: limit.Make[uint32](p.budget, len(proc.Vars)), takenIn: limit.Make[uint32](p.budget, len(proc.Vars)+MaxArguments),
	}
	s.findWanted(proc.Body)
	for i, input := range proc.Body.Params {
		s.wanted[input] = uint32(i) + 1
	}
	s.block(proc.Body)
}

type slots struct {
	budget *limit.Budget
	proc   *Proc
	wanted []uint32 // by variable: 1 + the slot that it would like, or 0
	// A slot is taken if takenIn has the number of the block in hand, so that
	// starting a block frees them all at once.
	takenIn []uint32
	current uint32
	lowest  uint32 // no slot below it is free
}

func (s *slots) findWanted(block *Block) {
	if end := &block.Steps[len(block.Steps)-1]; end.Op == Jump {
		for i, operand := range end.Operands {
			if operand.How == Take {
				s.wanted[operand.Var] = uint32(i) + 1
			}
		}
	}
	for _, branch := range block.branches() {
		s.findWanted(branch)
	}
}

func (s *slots) block(block *Block) {
	s.current, s.lowest = s.current+1, 0
	for _, v := range block.free {
		s.takenIn[s.proc.Vars[v].Slot] = s.current
	}
	for _, param := range block.Params {
		// One that nobody reads is dropped, or never unpacked.
		if !s.proc.Vars[param].Unused {
			s.assign(param)
		}
	}
	for i := range block.Steps {
		s.step(&block.Steps[i])
	}
	for _, branch := range block.branches() {
		s.block(branch)
	}
}

func (s *slots) step(step *Step) {
	for _, operand := range step.Operands {
		if operand.How == Take {
			s.release(operand.Var)
		}
	}
	first, end := step.results()
	for v := first; v < end; v++ {
		s.assign(v)
	}
	for v := first; v < end; v++ {
		if s.proc.Vars[v].Unused {
			s.release(v)
		}
	}
}

func (s *slots) assign(v Var) {
	slot := s.wanted[v] - 1
	if s.wanted[v] == 0 || s.takenIn[slot] == s.current {
		for ; s.takenIn[s.lowest] == s.current; s.lowest++ {
			s.budget.Tick()
		}
		slot = s.lowest
	}
	s.proc.Vars[v].Slot, s.takenIn[slot] = slot, s.current
	s.proc.Slots = max(s.proc.Slots, slot+1)
}

func (s *slots) release(v Var) {
	slot := s.proc.Vars[v].Slot
	s.takenIn[slot], s.lowest = 0, min(s.lowest, slot)
}
