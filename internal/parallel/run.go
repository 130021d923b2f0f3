// Package parallel runs an engine on several workers, with the output of one.
//
// The engine reduces its term in the usual order. Meanwhile other workers reduce
// tasks: parts of the term that it has yet to reach. A worker claims a task, a dup or
// a shared cell with an atomic swap, and reduces it in place.
//
// Whatever stops a worker, it leaves its task as an ordinary term, finished or not.
// So only the engine ever meets an error, a limit or a host function, it meets them
// in one thread's order, and no run starts again. Work is lost only when memory runs
// out. See Note [Tasks] in package reduce for how it is counted.
package parallel

import (
	"iter"

	"github.com/ic/ic/compile"
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/engine"
	"github.com/ic/ic/reduce"
)

// DefaultTurn interactions take a few hundred microseconds.
const DefaultTurn = 1 << 15

// Config says how to share a run.
type Config struct {
	Workers int
	// Turn is how many interactions a worker makes between looks at the others. It is
	// also the scale of a task that is worth sharing.
	Turn uint64
}

// Run is an [engine.Engine] that may have other workers. With one it is just that engine.
type Run struct {
	*engine.Engine
	config   Config
	goal     engine.Goal
	stepwise bool
	maxBytes int64

	// These are set once the run is long enough to share.
	pool    *pool
	backlog backlog
	root    anySpace
	width   int   // of root
	held    int64 // the engine's part of the pool's memory
}

// anySpace is a space of either width.
type anySpace interface {
	turn(target uint64) reduce.Status
	recall()
	closeSpares()
}

// New prepares a run, and starts no worker yet.
func New(program *compile.Program, run engine.Config, config Config) *Run {
	r := &Run{config: config, goal: run.Goal, stepwise: run.Stepwise, maxBytes: run.MaxBytes}
	// These would show which work had been done ahead.
	if run.Goal == engine.WeakHead || program.Ordered {
		r.config.Workers = 1
	}
	if r.config.Workers > 1 {
		run.Collected = r.backlog.collected
	}
	r.Engine = engine.New(program, run)
	return r
}

// Run is [engine.Engine.Run].
func (r *Run) Run(fuel uint64) (engine.State, error) {
	if r.config.Workers <= 1 {
		return r.Engine.Run(fuel)
	}
	if r.pool == nil {
		return r.runAlone(fuel)
	}
	r.pool.renew()
	r.Engine.SetMaxBytes(r.pool.allowRoot(&r.held, r.Bytes()))
	state, err := r.Conclude(r.space().turn(r.Work() + fuel))
	if full := err == heap.ErrFull; (full || r.pool.outOfMemory.Load()) && !r.pool.closed {
		// The others may be holding the memory that one thread would have had.
		if r.stopWorkers(); full {
			return engine.Yielded, nil
		}
	}
	if state == engine.Ended || state == engine.Found && r.goal != engine.Lines {
		r.stopWorkers()
	}
	return state, err
}

// runAlone spares a short run the cost of workers, and of the analysis that they need.
func (r *Run) runAlone(fuel uint64) (engine.State, error) {
	const turnsPerNode = 1.0 / 1024
	target := r.Work() + fuel
	state, err := r.Engine.Run(min(fuel, r.config.Turn))
	if state == engine.Paused && r.Work() < target {
		state = engine.Yielded
	}
	turns := float64(r.Work()) / float64(r.config.Turn)
	if err == nil && turns >= max(1, turnsPerNode*float64(len(r.Program.Tree.Nodes))) {
		r.pool = newPool(r.config, r.Program, r.goal >= engine.Tree, r.stepwise, r.maxBytes)
	}
	return state, err
}

// space is that of the engine's heap, whichever width it now has.
func (r *Run) space() anySpace {
	if r.root != nil && r.width == r.Width() {
		return r.root
	}
	if r.width = r.Width(); r.root != nil {
		r.root.closeSpares()
	}
	if r.Wide != nil {
		r.root = newRootSpace(r, r.Wide)
	} else {
		r.root = newRootSpace(r, r.Narrow)
	}
	return r.root
}

func newRootSpace[W ic32.Word](r *Run, owner *reduce.Reducer[W]) *space[W] {
	s := newSpace(r.pool, &r.backlog, owner, &spares[W]{pool: r.pool})
	s.reduce = r.Reduce
	s.branches = func() iter.Seq[ic32.Loc] {
		if r.Collapser == nil {
			return nil
		}
		return r.Collapser.Pending()
	}
	return s
}

// Redex is [engine.Engine.Redex].
func (r *Run) Redex() ic32.Redex {
	r.Recall()
	return r.Engine.Redex()
}

// Recall leaves the engine alone in its heap, until it next runs.
func (r *Run) Recall() {
	if r.root != nil {
		r.root.recall()
	}
}

// stopWorkers leaves the engine on one thread, with all the memory.
func (r *Run) stopWorkers() {
	if r.pool == nil || r.pool.closed {
		return
	}
	r.Recall()
	r.backlog.dropRemotes()
	r.pool.close()
	r.space().closeSpares()
}

// Restart is [engine.Engine.Restart].
func (r *Run) Restart() {
	r.stopWorkers()
	r.Engine.Restart()
	if r.pool != nil {
		r.Engine.SetMaxBytes(r.maxBytes)
		r.pool, r.root, r.held, r.backlog = nil, nil, 0, backlog{}
	}
}

// Close ends the workers, and returns the memory to the system.
func (r *Run) Close() {
	r.stopWorkers()
	r.Engine.Close()
}

// SetMaxBytes changes the limit on the memory of all the workers together.
func (r *Run) SetMaxBytes(bytes int64) {
	r.Recall()
	if r.maxBytes = bytes; r.pool != nil {
		r.pool.setMaxBytes(bytes)
	}
	r.Engine.SetMaxBytes(bytes)
}

// Work is the number of interactions so far.
func (r *Run) Work() uint64 { return max(r.Engine.Work(), r.backlog.reached) }

// Peak is the most words that the engine's heap has held, and the most bytes that
// the run has, counting all that other workers had reserved.
func (r *Run) Peak() (words, bytes int64) {
	if words, bytes = r.Engine.Peak(); r.pool != nil {
		bytes += r.pool.othersPeak.Load()
	}
	return words, bytes
}

// HeldBytes is the memory that the run has now, at most.
func (r *Run) HeldBytes() int64 {
	if r.pool == nil {
		return r.Engine.HeldBytes()
	}
	return r.Engine.HeldBytes() + r.pool.othersBytes.Load()
}

// Result is [engine.Engine.Result].
func (r *Run) Result() (view heap.View, term uint64) {
	if view, term = r.Engine.Result(); r.root != nil && r.Wide != nil {
		// Helpers allocate past the engine's own nodes.
		view.Wide = r.Wide.Words
	}
	return view, term
}

// Shared is the part of Work that other workers did.
func (r *Run) Shared() uint64 {
	if r.Wide != nil {
		return r.Wide.Work() - r.Wide.Effort()
	}
	return r.Narrow.Work() - r.Narrow.Effort()
}
