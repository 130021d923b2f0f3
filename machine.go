package ic

import (
	"context"
	"iter"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/internal/engine"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/internal/parallel"
	"github.com/ic/ic/stringify"
)

// Goal is how far a machine takes its program.
type Goal uint8

const (
	// NormalForm leaves no redex anywhere.
	NormalForm Goal = iota
	// WeakHead stops at the first lambda, superposition or other value.
	WeakHead
	// Tree collapses to one tree of superpositions over plain terms.
	Tree
	// Lines collapses, and gives each of those plain terms as a result when it is found.
	Lines
)

var goals = map[Goal]engine.Goal{NormalForm: engine.NormalForm, WeakHead: engine.WeakHead, Tree: engine.Tree, Lines: engine.Lines}

// Options are the choices for one run. The zero value finds the normal form on
// one thread.
type Options struct {
	Goal Goal
	// Args are what the program is applied to.
	Args []Value
	// MaxSteps bounds the interactions; 0 is no limit.
	MaxSteps uint64
	// MaxMemory bounds the bytes of heap, stacks, queues and printing together; 0 is
	// [DefaultMaxMemory].
	MaxMemory int64
	// Threads is the number of workers; 0 is one.
	Threads int
	// Stepwise takes definitions rule by rule too, rather than as compiled code.
	Stepwise bool
	// Log receives the lines of %log.
	Log func(line string)
	// Progress is called every few milliseconds of a run, on the goroutine that runs it.
	Progress func(Stats)
}

// Stats is what a run has taken so far.
type Stats struct {
	// Work is the number of interactions.
	Work uint64
	// Elapsed counts only the time spent reducing.
	Elapsed time.Duration
	// PeakWords is the most words that the heap held, and PeakBytes the most that
	// the heap, its copy and the stacks took together.
	PeakWords, PeakBytes int64
	// Width is 32 or 64, the bits in a word.
	Width   int
	Threads int
}

// Machine is one run of a program. It is not safe for concurrent use.
type Machine struct {
	engine          *parallel.Run
	options         Options
	maxSteps        uint64
	elapsed         time.Duration
	polled          time.Duration // the time at which Progress was last called
	failure         error         // one after which the run cannot go on
	paused, running bool
	cleanup         runtime.Cleanup
	ctx             *atomic.Pointer[context.Context] // of the latest Step

	// moves counts the times that the heap may have changed. A Term from an earlier
	// count is stale.
	moves  uint64
	view   heap.View
	result Term
	found  bool // the engine has a result that is not yet a Term

	printer *stringify.Printer
	budget  *limit.Budget // for all that reads the heap; see beside
	watched bool          // by a Stepper, which has set the budget aside
}

// NewMachine prepares a run. Close returns its memory at once; otherwise Go's
// collector will.
func (p *Program) NewMachine(options Options) *Machine {
	return p.newMachine(options, engine.Config{})
}

func (p *Program) newMachine(options Options, config engine.Config) *Machine {
	config.Goal, config.Arguments, config.MaxBytes = goals[options.Goal], asData(options.Args), options.MaxMemory
	config.Log, config.Hosts, config.Stepwise = options.Log, p.hosts, options.Stepwise
	// The engine must not refer to its machine, or the cleanup would never run.
	ctx := new(atomic.Pointer[context.Context])
	config.Context = func() context.Context { return *ctx.Load() }
	run := parallel.New(p.compiled, config, parallel.Config{Workers: options.Threads, Turn: parallel.DefaultTurn})
	m := &Machine{engine: run, ctx: ctx, options: options, maxSteps: options.MaxSteps}
	if m.maxSteps == 0 {
		m.maxSteps = NoStepLimit
	}
	m.cleanup = runtime.AddCleanup(m, (*parallel.Run).Close, m.engine)
	return m
}

// Close returns the machine's memory to the system, and ends its terms.
func (m *Machine) Close() {
	m.moves++
	// In a callback the heap is still in use, so Step closes the engine when it returns.
	if m.failure = ErrClosed; !m.running {
		m.cleanup.Stop()
		m.engine.Close()
	}
}

// Reset begins the run again, in the memory that the machine has.
// It does nothing if called from a callback.
func (m *Machine) Reset() {
	if m.running {
		return
	}
	m.paused, m.found = false, false
	m.engine.Restart()
	m.moves++
	m.elapsed, m.polled = 0, 0
	if m.failure != ErrClosed {
		m.failure = nil
	}
}

// Stats is what the run has taken so far.
func (m *Machine) Stats() Stats {
	stats := Stats{Work: m.engine.Work(), Elapsed: m.elapsed, Width: m.engine.Width(), Threads: max(m.options.Threads, 1)}
	stats.PeakWords, stats.PeakBytes = m.engine.Peak()
	return stats
}

// Run returns the next result, or [ErrNoResult] if there are no more. After a
// [*Stop] at a limit or a cancelled context, it can be called again to go on.
func (m *Machine) Run(ctx context.Context) (Term, error) {
	state, err := m.Step(ctx, NoStepLimit)
	if err == nil && state == Ended {
		err = ErrNoResult
	}
	if err != nil {
		return Term{}, err
	}
	return m.result, nil
}

// Results yields each remaining result as it is found, or one error.
func (m *Machine) Results(ctx context.Context) iter.Seq2[Term, error] {
	return func(yield func(Term, error) bool) {
		for {
			term, err := m.Run(ctx)
			if err == ErrNoResult || !yield(term, err) || err != nil {
				return
			}
		}
	}
}

// State is where [Machine.Step] stopped.
type State uint8

const (
	// Paused is just short of a rule, which [Machine.Rule] names.
	Paused State = iota
	// Found is at a result, which [Machine.Result] gives.
	Found
	// Ended is past the last result.
	Ended
)

// Step makes at most count interactions, and stops early at a result. With a
// count of 0 it finds the next rule.
func (m *Machine) Step(ctx context.Context, count uint64) (State, error) {
	// pollEvery interactions take a few milliseconds.
	const pollEvery, progressEvery = 1 << 19, 2 * time.Millisecond
	if m.failure != nil {
		return Ended, m.failure
	}
	m.moves++
	m.reclaim()
	if m.found {
		return m.takeResult(ctx)
	}
	since, work := time.Now(), m.engine.Work()
	m.paused, m.running = false, true
	m.ctx.Store(&ctx)
	defer func() {
		if m.elapsed, m.running = m.elapsed+time.Since(since), false; m.failure == ErrClosed {
			m.Close()
		}
	}()
	target := work + min(count, NoStepLimit-work)
	for {
		if err := ctx.Err(); err != nil {
			return Paused, m.stop(err)
		}
		state, err := m.engine.Run(min(target-work, m.maxSteps-min(work, m.maxSteps), pollEvery))
		switch work = m.engine.Work(); {
		case m.failure != nil:
			return Ended, m.failure
		case err != nil:
			return Paused, m.stop(err)
		case state == engine.Found:
			return m.takeResult(ctx)
		case state == engine.Ended:
			return Ended, nil
		case state == engine.Paused && work == target:
			m.paused = true
			return Paused, nil
		case state == engine.Paused && work >= m.maxSteps:
			m.paused = true
			return Paused, m.stop(errSteps)
		}
		if m.options.Progress == nil {
			continue
		}
		if now := time.Now(); m.elapsed+now.Sub(since) >= m.polled+progressEvery {
			m.elapsed, since = m.elapsed+now.Sub(since), now
			m.polled = m.elapsed
			m.options.Progress(m.Stats())
		}
	}
}

// Rule is the rule that is due, once Step has paused. With several threads it is
// zero if another worker has applied that rule already.
func (m *Machine) Rule() Rule {
	if !m.paused || m.failure != nil {
		return Rule{}
	}
	return Rule(m.engine.Redex().Name)
}

// Result is the result that Step last found.
func (m *Machine) Result() Term { return m.result }
