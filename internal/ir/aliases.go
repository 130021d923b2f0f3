package ir

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
)

// findAliases goes forwards through a procedure, and turns a Share or a Split into
// an Alias where it would do nothing: a term that has been shared stays copyable,
// and a number needs no dup.
func findAliases(p *Program, proc *Proc) {
	a := aliases{budget: p.budget, known: limit.Make[knowledge](p.budget, len(proc.Vars))}
	a.block(proc.Body)
}

// knowledge is what is sure of a variable's term. Each value implies those before it.
type knowledge uint8

const (
	anyTerm knowledge = iota
	copyableTerm
	numberTerm
)

type aliases struct {
	budget *limit.Budget
	known  []knowledge // by variable, on the path in hand
	// trail is what to undo on leaving a branch.
	trail []earlierKnowledge
}

type earlierKnowledge struct {
	v     Var
	known knowledge
}

func (a *aliases) learn(v Var, known knowledge) {
	if a.known[v] != known {
		a.trail = limit.Push(a.budget, a.trail, earlierKnowledge{v, a.known[v]})
		a.known[v] = known
	}
}

func (a *aliases) block(block *Block) {
	for i := range block.Steps {
		step := &block.Steps[i]
		for i := range step.Operands {
			a.read(&step.Operands[i])
		}
		if step.Op == Copy && step.Operands[0].How == Constant && ic32.Copyable.Holds(step.Operands[0].Word) {
			a.learn(step.Result, copyableTerm)
		}
		if step.Op == Match {
			a.match(step.Operands[0].Var, step.Cases)
		}
	}
}

func (a *aliases) read(operand *Operand) {
	a.budget.Tick()
	switch {
	case operand.How == Share && a.known[operand.Var] >= copyableTerm,
		operand.How == Split && a.known[operand.Var] == numberTerm:
		operand.How = Alias
	case operand.How == Share:
		a.learn(operand.Var, copyableTerm)
	case operand.How == Split:
		a.learn(operand.Var, anyTerm)
	}
}

func (a *aliases) match(subject Var, cases *Cases) {
	// The value of a shared cell need not be copyable, so the subject starts afresh.
	branch := func(block *Block, ofSubject, ofFields knowledge) {
		mark := len(a.trail)
		a.learn(subject, ofSubject)
		for _, field := range block.Params {
			a.learn(field, ofFields)
		}
		a.block(block)
		for i := len(a.trail) - 1; i >= mark; i-- {
			a.known[a.trail[i].v] = a.trail[i].known
		}
		a.trail = a.trail[:mark]
	}
	branch(cases.Rules, anyTerm, anyTerm)
	for _, c := range cases.Numbers {
		branch(c.Block, numberTerm, anyTerm)
	}
	for _, c := range cases.Constructors {
		if c.Kept {
			branch(c.Block, copyableTerm, copyableTerm)
		} else if c.Block != cases.Rules {
			branch(c.Block, anyTerm, anyTerm)
		}
	}
	if cases.OtherConstructor != cases.Rules {
		branch(cases.OtherConstructor, anyTerm, anyTerm) // which serves numbers too
	} else if cases.OtherNumber != cases.Rules {
		branch(cases.OtherNumber, numberTerm, anyTerm)
	}
}
