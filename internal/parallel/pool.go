package parallel

import (
	"sync"
	"sync/atomic"

	"github.com/ic/ic/compile"
	"github.com/ic/ic/heap"
)

// pool is the cores and the memory of one run. Go schedules the workers: each is a
// goroutine, which holds a core while it reduces and gives it up while it waits.
type pool struct {
	Config
	// scoped says that no variable can leave its lambda: see Note [Order].
	scoped bool
	// inPlace says that workers may share dups and cells.
	inPlace    bool
	collapsing bool

	// idle is the number of cores that no worker holds. A worker that wakes takes
	// its core back at once, so for a moment there may be fewer than none.
	idle atomic.Int32

	maxBytes, bytes, othersBytes, othersPeak atomic.Int64
	// outOfMemory says that some worker ran out of memory.
	outOfMemory atomic.Bool

	// turns is how many more the remote tasks may take before the engine next runs,
	// so that a run which nobody is running soon stands still.
	turns   atomic.Int64
	mutex   sync.Mutex
	changed sync.Cond // turns has risen, or a remote task has been stopped

	remoteWorkers sync.WaitGroup
	closed        bool
}

// Note [Order]. Where two labels clash, a dup can take a variable out from under its
// lambda, and then the order of work shows:
//
//	!&0{f,g} = λx.!&0{p,q} = x; &0{(q costly), p};
//	λt.(t (f 1) (g λy.0))
//
// One thread reduces costly, and only then learns that it is discarded. If the second
// argument went first, it would never be reduced. So workers share dups only in a
// program that the compiler shows to be scoped. In any other, a task must be closed,
// and it stops at the first variable that a later substitution might replace.

func newPool(config Config, program *compile.Program, collapsing, stepwise bool, maxBytes int64) *pool {
	p := &pool{Config: config, scoped: program.Scoped(), collapsing: collapsing}
	if program.Affine {
		// A collapse may drop a task but keep the dups that it resolved, which would
		// leave their work out of a count that must be exact.
		p.inPlace = p.scoped && !collapsing
	} else {
		// A stepwise reducer may compile code at any step.
		p.inPlace = p.scoped && !stepwise
	}
	p.changed.L = &p.mutex
	p.idle.Store(int32(config.Workers - 1))
	p.setMaxBytes(maxBytes)
	return p
}

func (p *pool) hasIdleCore() bool { return p.idle.Load() > 0 }

// takeCore reports whether there was an idle one.
func (p *pool) takeCore() bool {
	for idle := p.idle.Load(); idle > 0; idle = p.idle.Load() {
		if p.idle.CompareAndSwap(idle, idle-1) {
			return true
		}
	}
	return false
}

func (p *pool) freeCore() { p.idle.Add(1) }

// renew tells the pool that the engine is running.
func (p *pool) renew() {
	const turnsAhead, turnsEach = 256, 16
	if p.turns.Swap(turnsAhead+turnsEach*int64(p.Workers)) <= 0 {
		p.announce()
	}
}

func (p *pool) announce() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.changed.Broadcast()
}

// takeTurn waits until a remote task may take another turn, and reports false if
// it has been stopped.
func (p *pool) takeTurn(stopped *atomic.Bool) bool {
	if p.turns.Add(-1) < 0 {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		for p.turns.Load() <= 0 && !stopped.Load() {
			p.changed.Wait()
		}
	}
	return !stopped.Load()
}

func (p *pool) setMaxBytes(bytes int64) {
	if bytes == 0 {
		bytes = heap.DefaultMaxBytes()
	}
	p.maxBytes.Store(bytes)
}

// allowRoot records that the engine now holds bytes, and returns the most that it may.
func (p *pool) allowRoot(held *int64, bytes int64) int64 {
	if p.closed {
		return p.maxBytes.Load()
	}
	total := p.bytes.Add(bytes - *held)
	*held = bytes
	return max(bytes+(p.maxBytes.Load()-total)/2, 1)
}

// allow records that another worker now holds bytes, and returns the most that it may.
// The engine may take half of what is free, and the others share the rest equally.
func (p *pool) allow(held *int64, bytes int64) int64 {
	total, others := p.bytes.Add(bytes-*held), p.othersBytes.Add(bytes-*held)
	for peak := p.othersPeak.Load(); others > peak && !p.othersPeak.CompareAndSwap(peak, others); {
		peak = p.othersPeak.Load()
	}
	*held = bytes
	return max(bytes+(p.maxBytes.Load()-total)/int64(2*p.Workers), 1)
}

// close waits for the remote tasks, which must have been stopped, and starts no more.
func (p *pool) close() {
	p.remoteWorkers.Wait()
	p.idle.Store(0)
	p.closed = true
}
