package ir

import (
	"slices"

	"github.com/ic/ic/internal/limit"
)

// findLiveness goes backwards through a procedure. It marks the last read of each
// variable as Take, and finds what must be saved across each Call and Match.
func findLiveness(p *Program, proc *Proc) {
	l := liveness{Program: p, proc: proc, live: p.scratch.vars.Make(16)[:0], place: limit.Make[int32](p.budget, len(proc.Vars))}
	l.block(proc.Body)
}

// liveness holds the set of variables that later steps read.
type liveness struct {
	*Program
	proc  *Proc
	live  []Var
	place []int32 // by variable: 1 + its index in live, or 0
}

func (l *liveness) has(v Var) bool { return l.place[v] != 0 }

func (l *liveness) add(v Var) {
	if l.budget.Tick(); !l.has(v) {
		l.live = limit.Push(l.budget, l.live, v)
		l.place[v] = int32(len(l.live))
	}
}

func (l *liveness) remove(v Var) {
	if at, last := l.place[v], l.live[max(len(l.live)-1, 0):]; at != 0 {
		l.live[at-1], l.place[last[0]] = last[0], at
		l.live, l.place[v] = l.live[:len(l.live)-1], 0
	}
}

func (l *liveness) define(v Var) {
	l.proc.Vars[v].Unused = !l.has(v)
	l.remove(v)
}

func (l *liveness) snapshot() []Var {
	l.budget.Tick()
	l.proc.charge(l.budget, bytesPerVar*len(l.live))
	return l.scratch.vars.Clone(l.live)
}

// block finds the set empty, and leaves it so.
func (l *liveness) block(block *Block) {
	for _, branch := range block.branches() {
		l.block(branch)
	}
	for i := len(block.Steps) - 1; i >= 0; i-- {
		l.step(&block.Steps[i])
	}
	for _, param := range block.Params {
		l.define(param)
	}
	block.free = l.snapshot()
	for _, v := range l.live {
		l.place[v] = 0
	}
	l.live = l.live[:0]
}

func (l *liveness) step(step *Step) {
	if step.Op == Match {
		l.join(step.Cases, step.Operands[0].Var)
	}
	for v, end := step.results(); v < end; v++ {
		l.define(v)
	}
	if ops[step.Op].reduces {
		step.Saved = l.snapshot()
	}
	for i := len(step.Operands) - 1; i >= 0; i-- {
		operand := &step.Operands[i]
		if operand.How == Constant {
			continue
		}
		if operand.How != Inspect && !l.has(operand.Var) {
			operand.How = Take
		}
		l.add(operand.Var)
	}
}

// join adds what any branch of a Match reads, but for its subject.
func (l *liveness) join(cases *Cases, subject Var) {
	for _, branch := range cases.Blocks {
		for _, v := range branch.free {
			l.add(v)
		}
	}
	l.remove(subject)
	for i := range cases.Constructors {
		c := &cases.Constructors[i]
		c.Kept = len(c.Block.Params) > 0 && slices.Contains(c.Block.free, subject)
	}
}
