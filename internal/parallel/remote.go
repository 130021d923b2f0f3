package parallel

import (
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/reduce"
)

// remote is a task that has moved to a heap of its own. Only a closed one can: one that
// shares no dup, cell or variable with the rest of the term. There it needs no atomics,
// and its collections stop nobody else. It stays claimed until its outcome is delivered.
type remote struct {
	task
	pool     *pool
	original *snapshot
	work     atomic.Uint64
	// A task that is stopped gives back its term as it stands, unless it is dropped.
	stopped, dropped atomic.Bool
	ended            chan struct{}

	mutex  sync.Mutex
	result *snapshot
	held   int64 // the result's part of the pool's memory
}

// trial is how long a task runs in place before it may move, since most are short.
func (p *pool) trial() uint64 { return max(p.Turn/8, 1) }

// mostPacked is the size of the largest task that may move, in words.
func (p *pool) mostPacked() int { return max(int(p.Turn), 1<<9) }

// costPerPackedWord is how many words could be scanned in the time that it takes to pack one.
const costPerPackedWord = 8

func (p *pool) paysForMove(work uint64) bool { return work >= 16*p.trial() }

func (s *space[W]) mayHaveRemotes(r *reduce.Reducer[W]) bool {
	// Each heap needs the program's constants, and each level copies the result.
	const mostConstants, mostDepth = 1 << 18, 16
	return r.Static <= mostConstants && s.depth < mostDepth && !s.outOfMemory.Load()
}

// spawnRemote tries the next task, in a program whose workers may share nothing.
func (s *space[W]) spawnRemote() (spawned bool, cost uint64) {
	const costToTry = 32
	t, _ := s.pop()
	term, work, claimed := s.owner.Claim(t.node)
	if !claimed {
		return false, 0
	}
	if s.mayHaveRemotes(s.owner) {
		p, read := pack(s.owner, term, work, s.mostPacked())
		if cost = costToTry + costPerPackedWord*read; p != nil && (s.scoped || !s.usedOutside(p.unusedLambdas)) {
			s.startRemote(s.owner, t, p)
			return true, cost
		}
	}
	s.owner.Release(t.node, term, work)
	s.postpone(t)
	return false, cost
}

// usedOutside reports whether the heap may hold a variable of any of these lambdas.
// That takes a scan of it, so the answer is also yes until enough work has been done
// to pay for one.
func (s *space[W]) usedOutside(lambdas []ic32.Loc) bool {
	const wordsPerInteraction, freeWords = 4, 1 << 21
	if len(lambdas) == 0 {
		return false
	}
	words, stack := s.owner.Words[:s.owner.Next], s.owner.Stack[:s.owner.Top]
	size := uint64(len(words) + len(stack))
	if s.scanned+size > freeWords+wordsPerInteraction*s.clock() {
		return true
	}
	s.scanned += size
	slices.Sort(lambdas)
	isUse := func(word W) bool {
		loc := ic32.Val(word)
		if loc < lambdas[0] || loc > lambdas[len(lambdas)-1] {
			return false
		}
		_, found := slices.BinarySearch(lambdas, loc)
		return found && ic32.Variables.Has(ic32.KindOf(word&^ic32.SubBit[W]()))
	}
	return slices.ContainsFunc(words, isUse) || slices.ContainsFunc(stack, isUse)
}

// startRemote gives a claimed task, and the caller's core, to a new goroutine.
func (s *space[W]) startRemote(by *reduce.Reducer[W], t task, p *snapshot) {
	r := &remote{task: t, pool: s.pool, original: p, ended: make(chan struct{})}
	r.work.Store(p.work)
	s.addRemote(r)
	worker := s.spares.take(by, s.taskSettings(by))
	inner := newSpace(s.pool, &backlog{}, worker.Reducer, s.spares)
	inner.depth, worker.Collected = s.depth+1, inner.collected
	inner.reduce = func(fuel uint64) reduce.Status {
		if worker.Grant(fuel); t.operand {
			return worker.Whnf(false)
		}
		return worker.Normalize()
	}
	worker.SetPause(func() bool { return !r.dropped.Load() })
	s.remoteWorkers.Go(func() {
		result, err := inner.runRemote(r, &worker.held)
		if errors.Is(err, heap.ErrFull) {
			s.outOfMemory.Store(true)
		}
		inner.recall()
		inner.dropRemotes()
		s.shortTasks.Store(!s.paysForMove(worker.Work()))
		s.spares.put(worker)
		r.end(result)
		s.freeCore()
		s.wakeOwner()
	})
}

// runRemote reduces a remote task for as long as it can, and packs what it comes to.
func (s *space[W]) runRemote(r *remote, held *int64) (*snapshot, error) {
	worker := s.owner
	worker.SetMaxBytes(s.allow(held, worker.Bytes()))
	if err := worker.Empty(ic32.Loc(len(r.original.words))); err != nil {
		return nil, err
	}
	worker.Begin(unpack(worker, r.original))
	for going := true; going && s.takeTurn(&r.stopped); {
		switch s.turn(math.MaxUint64) {
		case reduce.Yielded, reduce.NeedsCode:
		case reduce.NeedsRoom:
			if err := worker.Refill(); err != nil {
				return nil, err
			}
		default:
			going = false
		}
		r.work.Store(r.original.work + max(worker.Work(), s.reached))
		worker.SetMaxBytes(s.allow(held, worker.Bytes()))
	}
	if r.dropped.Load() {
		return nil, nil
	}
	return s.packOwner(r.original.work)
}

// packOwner suspends the owner, and packs its term with all the tasks in it.
func (s *space[W]) packOwner(earlierWork uint64) (*snapshot, error) {
	s.recall()
	// Tasks that have been discarded need not be waited for.
	if err := s.owner.Collect(); err != nil {
		return nil, err
	}
	for _, r := range s.remotes {
		r.stop()
	}
	for len(s.remotes) > 0 {
		r := s.remotes[0]
		if <-r.ended; s.owner.Ensure(0) != nil || s.deliver(r) != reduce.Yielded {
			return nil, heap.ErrFull
		}
	}
	if err := s.owner.Ensure(s.owner.WordsToSuspend()); err != nil {
		return nil, err
	}
	return packAll(s.owner, earlierWork+s.owner.Work())
}

func (r *remote) end(result *snapshot) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if result != nil && !r.dropped.Load() {
		r.result = result
		r.pool.allow(&r.held, result.bytes())
	}
	close(r.ended)
}

func (r *remote) hasEnded() bool {
	select {
	case <-r.ended:
		return true
	default:
		return false
	}
}

func (r *remote) hasSmallResult() bool {
	return r.hasEnded() && len(r.outcome().words) <= r.pool.mostPacked()
}

// outcome is the result or, if there is none, the term that the task began as.
func (r *remote) outcome() *snapshot {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.result == nil {
		return r.original
	}
	return r.result
}

func (r *remote) stop() {
	r.stopped.Store(true)
	r.pool.announce()
}

// drop stops the task, and frees any result.
func (r *remote) drop() {
	r.dropped.Store(true)
	r.stop()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.result = nil
	r.pool.allow(&r.held, 0)
}
