package ir

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ic/ic/ic32"
)

// compileChecked is Compile, with the checker after every pass.
func (p *Program) compileChecked(key Key) error {
	proc, known := &Proc{Key: key}, facts(0)
	for _, pass := range passes {
		pass.run(p, proc)
		known |= pass.establishes
		if err := p.check(proc, known); err != nil {
			var text strings.Builder
			d := newDumper(p, &text)
			d.procedure(proc)
			return errors.Join(fmt.Errorf("after the pass %q: %w", pass.name, err), d.out.Flush(), errors.New(text.String()))
		}
	}
	p.Release(proc)
	return nil
}

// check follows every path through a procedure, and returns the first fault.
func (p *Program) check(proc *Proc, known facts) error {
	c := &checker{Program: p, proc: proc, known: known, defined: make([]bool, len(proc.Vars))}
	c.require(len(proc.Body.Params) == int(p.Shapes[proc.Key.Shape].Size)+proc.Key.Arguments, "the inputs are not those of the key")
	start := path{}
	for i, input := range proc.Body.Params {
		c.define(start, input, anyTerm)
		c.require(known&hasSlots == 0 || proc.Vars[input].Unused || proc.Vars[input].Slot == uint32(i), "input %d is in another slot", i)
	}
	c.block(start, proc.Body)
	return c.err
}

type checker struct {
	*Program
	proc    *Proc
	known   facts
	defined []bool
	err     error
}

// path has the variables that hold a term at some point, and what is sure of each.
type path map[Var]knowledge

func (c *checker) require(holds bool, format string, arguments ...any) {
	if !holds && c.err == nil {
		c.err = fmt.Errorf(format, arguments...)
	}
}

func (c *checker) define(held path, v Var, known knowledge) {
	c.require(!c.defined[v], "variable %d is set twice", v)
	c.defined[v] = true
	if c.proc.Vars[v].Unused {
		return
	}
	c.clobber(held, v)
	held[v] = known
}

// clobber requires that setting v's slot loses nothing.
func (c *checker) clobber(held path, v Var) {
	if c.known&hasSlots == 0 {
		return
	}
	slot := c.proc.Vars[v].Slot
	c.require(slot < c.proc.Slots, "variable %d is outside the frame", v)
	for other := range held {
		c.require(c.proc.Vars[other].Slot != slot, "variable %d overwrites %d", v, other)
	}
}

func (c *checker) block(held path, block *Block) {
	c.require(len(block.Steps) > 0, "a block is empty")
	for i := range block.Steps {
		step := &block.Steps[i]
		c.require(ops[step.Op].ends == (i == len(block.Steps)-1), "a block does not end at its last step")
		c.require(len(step.Operands) == c.operandCount(step), "a %s has %d operands", ops[step.Op].name, len(step.Operands))
		c.require((step.Cases != nil) == (step.Op == Match), "only a match has cases")
		if c.err != nil {
			return
		}
		for _, operand := range step.Operands {
			c.require((operand.How == Inspect) == (step.Op == Match), "only a match inspects")
			c.read(held, operand)
		}
		if ops[step.Op].reduces && c.known&hasLiveness != 0 {
			c.requireSaved(held, step)
		}
		for v, end := step.results(); v < end; v++ {
			c.clobber(held, v)
			c.define(held, v, resultOf(step))
		}
		if step.Op == Match {
			c.match(held, step.Operands[0].Var, step.Cases)
		} else if ops[step.Op].ends && c.known&hasLiveness != 0 {
			c.require(len(held) == 0, "variables %v are never taken", slices.Sorted(maps.Keys(held)))
		}
	}
}

func resultOf(step *Step) knowledge {
	if step.Op == Copy && step.Operands[0].How == Constant && ic32.Copyable.Holds(step.Operands[0].Word) {
		return copyableTerm
	}
	return anyTerm
}

func (c *checker) operandCount(step *Step) int {
	switch step.Op {
	case Node, Call, Jump:
		c.require(step.Op == Node || c.Symbols[ic32.Ext(step.Head)].Procs > 0, "a call's shape has no code")
		return int(ic32.Size(step.Head, c.Shapes))
	case Build:
		_, inputs := c.Template(c.proc.Key)
		return len(inputs)
	case Apply:
		return max(len(step.Operands), 2)
	}
	return ops[step.Op].operands
}

func (c *checker) read(held path, operand Operand) {
	if operand.How == Constant {
		return
	}
	known, isHeld := held[operand.Var]
	c.require(isHeld, "variable %d is read where it holds nothing", operand.Var)
	switch operand.How {
	case Take:
		delete(held, operand.Var)
	case Alias:
		c.require(known >= copyableTerm, "variable %d may get a second owner", operand.Var)
	case Share:
		held[operand.Var] = max(known, copyableTerm)
	case Split, Inspect:
		if known != numberTerm || operand.How == Inspect {
			held[operand.Var] = anyTerm
		}
	}
}

// requireSaved requires that a step saves all that is held across it, and no more.
func (c *checker) requireSaved(held path, step *Step) {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(held)), func(v Var) bool { return step.Op == Match && v == step.Operands[0].Var })
	c.require(slices.Equal(others, slices.Sorted(slices.Values(step.Saved))), "a step saves %v, not %v", step.Saved, others)
}

func (c *checker) match(held path, subject Var, cases *Cases) {
	// Each way into a block says something of the subject, and the least is sure.
	sure := map[*Block]knowledge{}
	enter := func(block *Block, known knowledge) {
		if earlier, entered := sure[block]; !entered || known < earlier {
			sure[block] = known
		}
	}
	enter(cases.Rules, anyTerm)
	enter(cases.OtherConstructor, anyTerm)
	enter(cases.OtherNumber, numberTerm)
	for _, number := range cases.Numbers {
		enter(number.Block, numberTerm)
	}
	for _, constructor := range cases.Constructors {
		block := constructor.Block
		c.require(block == cases.Rules || len(block.Params) == int(c.Shapes[constructor.Value].Size), "a case has the wrong fields")
		if constructor.Kept {
			enter(block, copyableTerm)
			continue
		}
		enter(block, anyTerm)
		c.require(c.known&hasLiveness == 0 || len(block.Params) == 0 || !slices.Contains(block.free, subject), "a constructor and its fields get two owners")
	}
	c.require(len(sure) == len(cases.Blocks), "a match lists %d blocks, and has %d", len(cases.Blocks), len(sure))
	for _, block := range cases.Blocks {
		inside := maps.Clone(held)
		inside[subject] = sure[block]
		if c.known&hasLiveness != 0 {
			maps.DeleteFunc(inside, func(v Var, _ knowledge) bool { return !slices.Contains(block.free, v) })
		}
		for _, field := range block.Params {
			c.define(inside, field, sure[block])
		}
		c.block(inside, block)
	}
}
