package ir

import (
	"github.com/ic/ic/internal/arena"
	"github.com/ic/ic/internal/limit"
)

// pass is one stage in the making of a procedure.
type pass struct {
	name string
	run  func(*Program, *Proc)
	// establishes is what later passes, the checker and the back ends may rely on.
	establishes facts
}

// facts is a set of the annotations that a procedure has.
type facts uint8

const (
	hasLiveness facts = 1 << iota
	hasSlots
)

// passes run in this order. One that adds, drops or moves steps belongs before
// liveness, where there are no annotations to keep up.
var passes = [...]pass{
	{"build", build, 0},
	{"liveness", findLiveness, hasLiveness},
	{"aliases", findAliases, 0},
	{"slots", assignSlots, hasSlots},
}

// Compile makes a procedure. It may add shapes to the program.
func (p *Program) Compile(key Key) *Proc {
	proc := &Proc{Key: key}
	for _, pass := range passes {
		pass.run(p, proc)
	}
	return proc
}

// scratch is the memory of the procedure in hand, which the next one uses again.
type scratch struct {
	steps    arena.Of[Step]
	operands arena.Of[Operand]
	blocks   arena.Of[Block]
	vars     arena.Of[Var]
	values   arena.Of[value]
}

// Release frees the one procedure that has been compiled since the last Release.
func (p *Program) Release(proc *Proc) {
	p.budget.Release(proc.bytes)
	p.scratch.steps.Reset()
	p.scratch.operands.Reset()
	p.scratch.blocks.Reset()
	p.scratch.vars.Reset()
	p.scratch.values.Reset()
}

func (proc *Proc) charge(budget *limit.Budget, bytes int) {
	budget.Charge(bytes)
	proc.bytes += bytes
}
