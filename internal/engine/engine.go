// Package engine takes one program to its goal. It picks the width of the heap
// and widens it when it must, and moves between normalising and collapsing, so
// that its callers see one resumable run.
package engine

import (
	"math"

	"github.com/ic/ic/collapse"
	"github.com/ic/ic/compile"
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/sharing"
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
	// Threads is the number of workers, and Pace how they share.
	Threads int
	Pace    Pace
}

// reducer is what the two widths have in common.
type reducer interface {
	reduce.Worker
	Start([]reduce.Data) error
	Grant(fuel, mostWork uint64)
	Strayed() bool
	Watch()
	HasSuspects() bool
	CheckResult(term uint64)
	Charge(work uint64)
	CodeSize() int
	Whnf() reduce.Status
	Normalize() reduce.Status
	Redex() reduce.Redex
	Failure() error
	Term() uint64
	View() heap.View
	Peak() (words, bytes int64)
	SetMaxBytes(int64)
	CollectNow() error
	Rest() error
	Bytes() int64
	HeldBytes() int64
	Lend(reduce.Offer) (*reduce.Loan, ic32.Loc)
	Open(workers int, chunk ic32.Loc) error
	CloseCommons()
	CommonsClosed() bool
	Enclose()
	Join(lender reduce.Worker, loan *reduce.Loan) error
	Recall(guests []reduce.Worker, leastWork uint64) (frames ic32.Loc, err error)
	Deliver()
	RunAhead(*reduce.Loan)
	Needs(id uint32) bool
	Awaited() uint32
	Overtaken() bool
	Settle(result *heap.Parcel, work uint64) bool
	Forgive(id uint32)
	Repay(*reduce.Loan) *heap.Parcel
	Close()
}

// Engine is one run. Just one of Narrow and Wide is set.
type Engine struct {
	reducer
	Program *compile.Program
	Narrow  *reduce.Reducer[uint32]
	Wide    *reduce.Reducer[uint64]

	// MaxWork is the work that no Run may pass. One that takes another worker's
	// result does more than its fuel.
	MaxWork uint64

	lending
	alone         bool // it has given up on other workers
	hadGuests     bool // whose work may hold memory that one thread's would not
	othersPeak    int64
	results, logs replay

	config         Config
	collapser      *collapse.Collapser
	started, ended bool
	line           uint64 // the last result of Lines
}

// New prepares a run, and takes no memory for it yet.
func New(program *compile.Program, config Config) *Engine {
	strategy := program.Sharing.Strategy
	plain := strategy == sharing.Dups || strategy == sharing.Closures
	// A plain program's result has no dups, whichever way it was copied.
	config.Freeze = plain && config.Goal != WeakHead
	config.CopyStuck = plain || program.Tree.Syntax == parse.HVM4
	// Compiled code has no term to show for the work that it has put off.
	config.Stepwise = config.Stepwise || config.Goal == WeakHead
	// Until it meets something to collapse, a collapse is a normalisation.
	config.StopAtBranch = config.Goal >= Tree
	config.Wide = config.Wide || !program.Narrow || len(config.Arguments) > 0 || config.StopAtBranch && program.Escapes
	var e *Engine
	if log := config.Log; log != nil {
		config.Log = func(line string) {
			if e.logs.isNew() {
				log(line)
			}
		}
	}
	e = newEngine(program, config)
	return e
}

func newEngine(program *compile.Program, config Config) *Engine {
	e := &Engine{Program: program, MaxWork: math.MaxUint64, config: config}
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
	e.dismiss()
	e.endLoans()
	e.rewind()
	e.lending, e.alone, e.results, e.logs = newLending(e.team), false, replay{}, replay{}
}

func (e *Engine) rewind() {
	e.started, e.ended, e.hadGuests, e.collapser = false, false, false, nil
	if e.Wide != nil {
		e.Wide.Settings = e.config.Settings
	} else {
		e.Narrow.Settings = e.config.Settings
	}
}

// Close ends the workers, and returns the memory to the system.
func (e *Engine) Close() {
	e.disband()
	e.reducer.Close()
}

// SetMemoryLimit changes Config.MaxBytes.
func (e *Engine) SetMemoryLimit(bytes int64) {
	if e.config.MaxBytes = bytes; e.lendsBranches() || e.recall() != nil {
		e.startAlone()
	}
	e.disband()
	e.SetMaxBytes(bytes)
}

// Peak is the most words that the heap has held, and the most bytes that the run
// has, counting all that other workers had reserved.
func (e *Engine) Peak() (words, bytes int64) {
	if e.team != nil {
		e.othersPeak = max(e.othersPeak, e.team.PeakBytes())
	}
	words, bytes = e.reducer.Peak()
	return words, bytes + e.othersPeak
}

// HeldBytes is the memory that the run has now, at most.
func (e *Engine) HeldBytes() int64 {
	e.Peak()
	return e.reducer.HeldBytes() + e.othersPeak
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
func (e *Engine) Run(fuel uint64) (state State, err error) {
	// A run too short to share is spared the cost of a team.
	if e.team == nil && e.mayShare() && (e.config.Pace.Eager || e.Work() > 0 && !e.ended) {
		e.formTeam()
	}
	if e.team != nil {
		state, err = e.runShared(fuel)
	} else if e.mayShare() && fuel > defaultTurn {
		if state, err = e.advance(defaultTurn); state == Paused {
			state = Yielded
		}
	} else {
		state, err = e.advance(fuel)
	}
	switch {
	case err == errAlone:
		e.startAlone()
		return Yielded, nil
	case state == Found && !e.results.isNew():
		return Yielded, nil
	case e.ended && e.team != nil:
		e.endLoans()
	}
	return state, err
}

// advance is Run for this engine alone.
func (e *Engine) advance(fuel uint64) (State, error) {
	state, err := e.reduce(fuel)
	if e.strayed(state, err) {
		return Yielded, errAlone
	}
	// A variable out of scope can tie a shared term in a knot, and no rule meets
	// that while the term is stuck or put off.
	mayKnot := !e.Collapsed() && !e.config.Unseen && e.Program.Escapes && !e.Program.Affine
	if state == Found && e.ended && mayKnot {
		if view := e.View(); view.Cyclic(e.Term()) {
			return Yielded, reduce.ErrCycle
		}
	}
	return state, err
}

func (e *Engine) reduce(fuel uint64) (State, error) {
	if !e.started {
		if err := e.Start(e.config.Arguments); err != nil {
			return Yielded, err
		}
		e.started = true
	}
	if e.ended {
		return Ended, nil
	}
	e.Grant(fuel, e.MaxWork)
	var status reduce.Status
	switch {
	case e.config.Goal == WeakHead:
		status = e.Whnf()
	case e.config.Goal == NormalForm || e.Wide == nil:
		status = e.Normalize()
	default:
		var found bool
		if found, status = e.collapse(); found {
			return Found, nil
		}
	}
	// Whatever is rare waits until the owner is alone in its heap, and then comes again.
	if e.hasGuests() && status != reduce.Yielded && (status != reduce.Paused || e.Work() >= e.MaxWork) {
		return Yielded, e.recall()
	}
	switch status {
	case reduce.Stalled:
		return Yielded, errStalled
	case reduce.Paused:
		return Paused, nil
	case reduce.Failed:
		return Yielded, e.Failure()
	case reduce.Waiting:
		return Yielded, e.collect()
	case reduce.Outgrown, reduce.Branched:
		if e.config.Unseen {
			return Yielded, errAlone
		}
		return Yielded, e.Widen()
	case reduce.Finished:
		if e.ended = true; e.collapser != nil && e.config.Goal == Lines {
			return Ended, nil
		}
		return Found, nil
	}
	return Yielded, nil
}

func (e *Engine) collapse() (found bool, status reduce.Status) {
	if e.collapser == nil {
		if e.Wide.Low() {
			return false, e.Wide.MakeRoom()
		}
		// A run that widened in the middle of a reduction finishes that first.
		if e.Wide.Reducing() {
			if status := e.Wide.ReduceFocus(); status != reduce.Finished {
				return false, status
			}
		}
		e.collapser = collapse.New(e.Wide, e.config.Goal == Tree || e.config.KeepTerm)
		e.collapser.Borrowed = e.borrowed
	}
	for {
		e.line, found, status = e.collapser.Next()
		if !found || e.config.Goal == Lines {
			return found, status
		}
	}
}

// Widen moves the run to IC64, unless it is there.
func (e *Engine) Widen() error {
	if e.Narrow == nil {
		return nil
	}
	e.endLoans()
	wide, err := reduce.Widen(e.Narrow)
	if err == nil {
		e.Narrow, e.Wide, e.reducer = nil, wide, wide
	}
	return err
}

// Redex is the rule that is due, once Run has paused.
func (e *Engine) Redex() reduce.Redex {
	if e.collapser != nil {
		return e.collapser.Redex()
	}
	return e.reducer.Redex()
}

// Result is the term that Run last found. It is valid until the next Run.
func (e *Engine) Result() (view heap.View, term uint64) { return e.View(), e.found() }

func (e *Engine) found() uint64 {
	if e.ended {
		return e.Term()
	}
	return e.line
}

// Collapsed reports whether results are collapsed.
func (e *Engine) Collapsed() bool { return e.config.Goal >= Tree }

// Width is the number of bits in a word of the heap.
func (e *Engine) Width() int { return 32 << ic32.Truth(e.Wide != nil) }
