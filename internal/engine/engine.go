// Package engine takes one program to its goal. It picks the width of the heap
// and widens it when it must, and moves between normalising and collapsing, so
// that its callers see one resumable run.
package engine

import (
	"github.com/ic/ic/collapse"
	"github.com/ic/ic/compile"
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/parse"
	"github.com/ic/ic/reduce"
)

// Goal is how far to take a program.
type Goal uint8

// The goals. Lines has any number of results, and each of the others one.
const (
	NormalForm Goal = iota
	WeakHead
	Tree
	Lines
)

// State is why Run returned.
type State uint8

const (
	// Paused says that the fuel is spent, and Redex is due.
	Paused State = iota
	// Yielded lets the caller look at its clock.
	Yielded
	// Found says that Result is ready.
	Found
	// Ended says that there are no more results.
	Ended
)

// Config is what a run is to do.
type Config struct {
	reduce.Settings
	Goal      Goal
	Arguments []reduce.Data
	MaxBytes  int64
	// KeepTerm keeps the results of Lines in the term, for those who watch it.
	KeepTerm bool
	// Wide starts on IC64 even if the program fits IC32.
	Wide bool
}

// reducer is what the two widths have in common.
type reducer interface {
	Start([]reduce.Data) error
	Grant(fuel uint64)
	Work() uint64
	Whnf(readBack bool) reduce.Status
	Normalize() reduce.Status
	Redex() ic32.Redex
	Fail(error) reduce.Status
	Failure() error
	Term() uint64
	CheckCycles() error
	Trail(links []reduce.Link, most int) []reduce.Link

	Refill() error
	Collect() error
	View() heap.View
	Bytes() int64
	HeldBytes() int64
	Trim()
	Peak() (words, bytes int64)
	SetMaxBytes(int64)
	SetPause(func() bool)
	Close()
}

// Engine is one run on one thread. Just one of Narrow and Wide is set.
type Engine struct {
	Program *compile.Program
	Narrow  *reduce.Reducer[uint32]
	Wide    *reduce.Reducer[uint64]
	// Collapser is nil until the run has something to collapse.
	Collapser *collapse.Collapser

	reducer        reducer
	config         Config
	collection     *collection // one that has paused
	started, ended bool
	unchecked      bool   // a limit has kept the result from being checked for knots
	line           uint64 // the last result of Lines
}

// New prepares a run, and takes no memory for it yet.
func New(program *compile.Program, config Config) *Engine {
	config.Freeze = program.Freezes && config.Goal != WeakHead
	// A program that writes no dup has none in its result, whichever way it was copied.
	config.CopyStuck = program.Repeats && !program.Manual || program.Tree.Syntax == parse.HVM4
	// Compiled code has no term to show for the work that it has put off.
	config.Stepwise = config.Stepwise || config.Goal == WeakHead
	// Until it meets something to collapse, a collapse is a normalisation.
	config.StopAtBranch = config.Goal >= Tree
	config.Wide = config.Wide || !program.Narrow || len(config.Arguments) > 0 || config.StopAtBranch && program.Escapes
	e := &Engine{Program: program, config: config}
	if config.Wide {
		e.Wide = reduce.NewWide(program, config.Settings)
		e.reducer = e.Wide
	} else {
		e.Narrow = reduce.NewNarrow(program, config.Settings)
		e.reducer = e.Narrow
	}
	e.reducer.SetMaxBytes(config.MaxBytes)
	return e
}

// Restart begins the run again, in the memory that it has.
func (e *Engine) Restart() {
	e.abandonCollection()
	e.started, e.ended, e.unchecked, e.Collapser = false, false, false, nil
	if e.Wide != nil {
		e.Wide.Settings = e.config.Settings
	} else {
		e.Narrow.Settings = e.config.Settings
	}
}

// Close returns the memory to the system.
func (e *Engine) Close() {
	e.abandonCollection()
	e.reducer.Close()
}

// Work is the number of interactions so far.
func (e *Engine) Work() uint64 {
	if !e.started {
		return 0
	}
	return e.reducer.Work()
}

// Run applies at most fuel rules. After heap.ErrFull it can go on, given more
// memory; any other error it would only give again.
func (e *Engine) Run(fuel uint64) (State, error) { return e.Conclude(e.Reduce(fuel)) }

// Reduce is the first half of Run, which applies the rules. It moves no node.
func (e *Engine) Reduce(fuel uint64) reduce.Status {
	if !e.started {
		if err := e.reducer.Start(e.config.Arguments); err != nil {
			return e.reducer.Fail(err)
		}
		e.started = true
	}
	switch e.reducer.Grant(fuel); {
	case e.collection != nil:
		return reduce.NeedsRoom
	case e.ended:
		return reduce.Finished
	case e.config.Goal == WeakHead:
		return e.reducer.Whnf(true)
	case e.config.Goal == NormalForm || e.Wide == nil:
		return e.reducer.Normalize()
	}
	return e.collapse()
}

// Conclude is the second half of Run, which acts on why the first stopped.
func (e *Engine) Conclude(status reduce.Status) (State, error) {
	switch status {
	case reduce.Paused:
		return Paused, nil
	case reduce.Found:
		return Found, nil
	case reduce.Finished:
		return e.finish()
	case reduce.Failed:
		return Yielded, e.reducer.Failure()
	case reduce.NeedsRoom:
		return Yielded, e.collectInSlices(e.refill)
	case reduce.Outgrown, reduce.Branched:
		return Yielded, e.collectInSlices(e.Widen)
	}
	return Yielded, nil
}

func (e *Engine) finish() (State, error) {
	gaveResults := e.ended && !e.unchecked || e.Collapser != nil && e.config.Goal == Lines
	if e.ended = true; gaveResults {
		return Ended, nil
	}
	// A variable out of scope can tie a shared term in a knot, and no rule meets
	// that while the term is stuck or put off.
	if !e.Collapsed() && e.Program.Escapes && !e.Program.Affine {
		err := e.reducer.CheckCycles()
		if e.unchecked = err != nil; err != nil {
			return Yielded, err
		}
	}
	return Found, nil
}

func (e *Engine) collapse() reduce.Status {
	if e.Collapser == nil {
		if e.Wide.Low() {
			return reduce.NeedsRoom
		}
		// A run that widened in the middle of a reduction finishes that first.
		if e.Wide.Reducing() {
			if status := e.Wide.ReduceFocus(); status != reduce.Finished {
				return status
			}
		}
		e.Collapser = collapse.New(e.Wide, e.config.Goal == Tree || e.config.KeepTerm)
	}
	for {
		var status reduce.Status
		if e.line, status = e.Collapser.Next(); status != reduce.Found || e.config.Goal == Lines {
			return status
		}
	}
}

// Redex is the rule that is due, once Run has paused.
func (e *Engine) Redex() ic32.Redex {
	if e.Collapser != nil {
		return e.Collapser.Redex()
	}
	return e.reducer.Redex()
}

// Result is the term that Run last found. It is valid until the next Run.
func (e *Engine) Result() (view heap.View, term uint64) {
	if view = e.View(); e.ended {
		return view, e.reducer.Term()
	}
	return view, e.line
}

// Collapsed reports whether results are collapsed.
func (e *Engine) Collapsed() bool { return e.config.Goal >= Tree }

// Width is the number of bits in a word of the heap.
func (e *Engine) Width() int { return 32 << ic32.Truth(e.Wide != nil) }
