// Package code holds what a reducer executes: templates, which the rules reduce
// step by step, and instructions that take many of those steps at once. It lowers
// each procedure of package ir to instructions when a reducer first needs it.
package code

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/arena"
	"github.com/ic/ic/internal/ir"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/internal/sharing"
	"github.com/ic/ic/parse"
)

// WordsPerField is the most that a rule allocates for each word of the node that it meets.
const WordsPerField = 8

// Code is a program's terms as heap words and instructions. Its tables only ever
// grow, and each reducer reads its own snapshot of them without a lock.
type Code struct {
	// Start is the term to run.
	Start *Template
	// Constants is how many of its words, after the first, are data that never changes.
	Constants ic32.Loc

	plan     *sharing.Plan
	stepwise bool

	mutex   sync.Mutex
	budget  *limit.Budget // of the call that holds the mutex
	program *ir.Program
	tables  Tables
	bodies  map[uint32]*Template // by the shape of a closure
	wirings []wiring             // by binder, kept between templates
	instrs  arena.Of[Instr]
	moves   arena.Of[Move]
	saved   arena.Of[uint32]
}

// Tables is a snapshot of a [Code].
type Tables struct {
	// Instrs are those that code can start or resume at.
	Instrs []*Instr
	Shapes []ic32.Shape
	// Targets has an entry for each shape.
	Targets []Target
	// Constructors bounds the shapes that compiled matches know of.
	Constructors uint32
	// Slack and StackSlack are the most words that any one step takes.
	Slack, StackSlack ic32.Loc
}

// Target says what to do with a node of some shape.
type Target struct {
	// Procs is, for a Call or Clo, the code for each number of arguments that it
	// may take from the spine, after the words of its node.
	Procs []Proc
	// Size repeats the shape's.
	Size uint32
	// IsMatch marks a Clo that stands for a Mat. Its first Proc builds that.
	IsMatch bool
	// LambdaShape is, for a Clo, the ext of the lambda that it stands for.
	LambdaShape uint32
	// Copying says, for a Clo, what a dup does with it.
	Copying sharing.Copying
	Pos     parse.Pos
}

// Proc is the code of a shape, applied to some number of arguments.
type Proc struct {
	entry atomic.Uint32
	ir.Key
}

// Entry indexes the procedure's first instruction. If it is past the end of a
// snapshot, [Code.Compile] and then [Code.Tables] give a newer one.
func (p *Proc) Entry() uint32 { return p.entry.Load() }

const notCompiled = math.MaxUint32

// New lays out the start of a program. Stepwise code only expands definitions.
func New(budget *limit.Budget, plan *sharing.Plan, stepwise bool) *Code {
	c := &Code{plan: plan, stepwise: stepwise, program: ir.New(budget, plan, stepwise)}
	defer c.lock(budget)()
	c.tables.Constructors = c.program.Constructors
	if stepwise {
		c.Start = c.template(plan.Tree.Main, nil)
	} else {
		c.Start, c.Constants = &Template{Words: c.program.Data}, ic32.Loc(len(c.program.Data)-1)
		c.Start.Words[0] = ic32.MakeExt(ic32.Call, c.program.Main(), 0)
	}
	c.addTargets()
	return c
}

// lock gives the caller the code to extend, within a budget.
func (c *Code) lock(budget *limit.Budget) (unlock func()) {
	c.mutex.Lock()
	c.budget = budget
	c.program.SetBudget(budget)
	return func() {
		c.budget = nil
		c.program.SetBudget(nil)
		c.mutex.Unlock()
	}
}

// Tables returns a snapshot of all that has been compiled.
func (c *Code) Tables() Tables {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.tables
}

// Compile compiles a procedure, unless that has been done. It fails only if the
// budget ends, and may then be called again.
func (c *Code) Compile(budget *limit.Budget, proc *Proc) (err error) {
	defer limit.Catch(&err)
	defer c.lock(budget)()
	if proc.Entry() == notCompiled {
		compiled := c.program.Compile(proc.Key)
		c.addTargets()
		resumable := c.lower(compiled)
		c.addTargets() // for the shapes in its templates
		c.tables.Instrs = append(limit.Room(budget, c.tables.Instrs, len(resumable)), resumable...)
		proc.entry.Store(uint32(len(c.tables.Instrs) - 1))
		c.program.Release(compiled)
	}
	return nil
}

// Constructor returns the shape of a constructor. [Code.Tables] then includes it,
// but not the slack that it needs: other runs may never meet it.
func (c *Code) Constructor(name string, arity int) uint32 {
	defer c.lock(nil)()
	c.addTargets() // those that a stopped call left, whose slack does count
	slack, stackSlack := c.tables.Slack, c.tables.StackSlack
	shape := c.program.Constructor(name, arity)
	c.addTargets()
	c.tables.Slack, c.tables.StackSlack = slack, stackSlack
	return shape
}

// Body lays out the body of a closure's lambda. Its inputs are the words of the
// closure, then the argument; binder is the lambda's. [Code.Tables] then includes
// what it needs.
func (c *Code) Body(closure uint32) (body *Template, binder int32) {
	defer c.lock(nil)()
	term, inputs := c.program.Template(ir.Key{Shape: closure, Arguments: 1})
	if body = c.bodies[closure]; body == nil {
		if c.bodies == nil {
			c.bodies = map[uint32]*Template{}
		}
		body = c.template(term, inputs)
		c.bodies[closure] = body
		c.addTargets()
		c.reserve(len(body.Words)+len(inputs), len(inputs))
	}
	return body, inputs[len(inputs)-1]
}

func (c *Code) reserve(words, stackWords int) {
	const margin = 64 // for the rules of the calculus, and the frames around a step
	c.tables.Slack = max(c.tables.Slack, ic32.Loc(words+margin))
	c.tables.StackSlack = max(c.tables.StackSlack, ic32.Loc(stackWords+margin))
}

// addTargets brings the tables up to date with the program's shapes.
func (c *Code) addTargets() {
	for shape := len(c.tables.Targets); shape < len(c.program.Shapes); shape++ {
		c.budget.Tick()
		target := c.newTarget(uint32(shape))
		c.reserve(WordsPerField*int(target.Size), int(target.Size)+ir.MaxArguments)
		c.tables.Targets = limit.Push(c.budget, c.tables.Targets, target)
		c.tables.Shapes = c.program.Shapes[:shape+1]
	}
}

func (c *Code) newTarget(shape uint32) Target {
	symbol := &c.program.Symbols[shape]
	target := Target{Size: c.program.Shapes[shape].Size, IsMatch: symbol.IsMatch}
	if symbol.Term == parse.None {
		return target
	}
	target.Pos, target.Copying = c.plan.Tree.Nodes[symbol.Term].Pos, c.plan.Copying(symbol.Term)
	target.LambdaShape = symbol.LambdaShape
	if symbol.Reference != 0 {
		target.Procs = c.tables.Targets[symbol.Reference].Procs[target.Size:]
		return target
	}
	target.Procs = make([]Proc, symbol.Procs)
	for i := range target.Procs {
		target.Procs[i].Key = ir.Key{Shape: shape, Arguments: i}
		target.Procs[i].entry.Store(notCompiled)
	}
	return target
}
