package parallel

import (
	"errors"
	"iter"
	"slices"
	"sync/atomic"
	"time"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/reduce"
)

// space is one heap with its tasks. Its owner is the engine, or the worker of a remote
// task. Only the owner collects, and it recalls its helpers first.
type space[W ic32.Word] struct {
	*pool
	*backlog
	owner  *reduce.Reducer[W]
	spares *spares[W]
	// reduce takes the owner towards its goal.
	reduce func(fuel uint64) reduce.Status
	// branches, if it is set and gives any, is the queue of the owner's collapse.
	branches func() iter.Seq[ic32.Loc]
	// depth is how many remote tasks this heap's result must pass through.
	depth int

	session *session[W] // nil while the owner is alone in the heap
	// shortTasks says that the last remote task did not pay for its move.
	shortTasks atomic.Bool

	wake  chan struct{}
	slept uint64 // a turn for each time that the owner has waited
	// The owner next looks for tasks when its clock has passed lookAt, which pays for the
	// last look, and restUntil. The backoff doubles each time that sharing does not pay.
	lookAt, restUntil, backoff uint64
	scanned                    uint64 // words, by [space.usedOutside]
}

func newSpace[W ic32.Word](p *pool, b *backlog, owner *reduce.Reducer[W], spares *spares[W]) *space[W] {
	return &space[W]{pool: p, backlog: b, owner: owner, spares: spares, wake: make(chan struct{}, 1)}
}

func (s *space[W]) clock() uint64 { return s.owner.Effort() + s.slept }

// spins is how often a blocked reducer tries again before it gives way. Most dups and
// cells are claimed for far less time than a goroutine takes to wake.
const spins = 200

// turn runs the owner for a turn at most, and to a count of target at most. Unless
// the status is Paused, Yielded or Found, the owner is then alone in the heap.
func (s *space[W]) turn(target uint64) reduce.Status {
	if s.session == nil && !s.owner.Low() {
		// A large result waits until it is wanted, since it may never be.
		if r := s.findRemote((*remote).hasSmallResult); r != nil {
			return s.deliver(r)
		}
	}
	end := min(target, s.owner.Work()+s.Turn)
	status := s.reduce(end - s.owner.Work())
	for spun := 0; status == reduce.Blocked && s.session != nil && spun < spins; spun++ {
		status = s.reduce(end - s.owner.Work())
	}
	switch status {
	case reduce.Blocked:
		return s.await(target)
	case reduce.Yielded:
		return status
	case reduce.Paused, reduce.Found:
		if s.session != nil && s.session.isOver() {
			s.recall()
		}
		if s.shareWork(); status == reduce.Paused && end < target {
			return reduce.Yielded
		}
		return status
	case reduce.NeedsCode:
		s.session.closeForNewCode()
	case reduce.NeedsRoom:
		if s.session != nil && s.owner.Top < s.owner.StackLimit && s.session.allocate(s.owner, 0) {
			return reduce.Yielded
		}
	}
	s.recall()
	return status
}

// await waits a little for the worker that has claimed the owner's head.
//
// The work of a remote task shows in the owner's count as it is done. So a step limit
// stops a run that waits for an endless task, and a run that pauses loses nothing.
func (s *space[W]) await(target uint64) reduce.Status {
	node := s.owner.Awaited()
	if r := s.findRemote(func(r *remote) bool { return r.node == node }); r != nil {
		if r.hasEnded() {
			return s.deliver(r)
		}
		reached := s.owner.Work() + r.work.Load()
		if s.reached = max(s.reached, min(reached, target)); reached > target {
			return reduce.Paused
		}
	}
	if s.session != nil && s.session.isOver() {
		s.recall()
		return reduce.Yielded
	}
	s.freeCore()
	s.shareWork()
	s.sleep()
	s.idle.Add(-1)
	return reduce.Yielded
}

// sleep lasts until a worker has news, but not so long that the clock is neglected.
func (s *space[W]) sleep() {
	select {
	case <-s.wake:
	case <-time.After(time.Millisecond):
	}
	s.slept += s.Turn
}

func (s *space[W]) wakeOwner() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// shareWork gives the idle cores some of the owner's work.
func (s *space[W]) shareWork() {
	if !s.hasIdleCore() || s.clock() < max(s.lookAt, s.restUntil) || s.owner.InFloatingDup() || s.owner.Low() {
		return
	}
	cost := s.spawn(s.owner, s.session)
	if s.hasIdleCore() && !s.owner.Low() {
		if s.branches != nil {
			cost += s.offerBranches(s.branches())
		}
		cost += s.offerTerms(s.owner)
		s.retryPostponed()
		cost += s.spawn(s.owner, s.session)
	}
	s.lookAt = s.clock() + s.Turn/8 + s.workToPayFor(cost)
}

// workToPayFor is how much work makes the reading of so many words a small part of a run.
func (p *pool) workToPayFor(words uint64) uint64 { return words * p.Turn / (DefaultTurn / 16) }

// updateBackoff makes the owner look again at once if sharing has paid, and ever later if not.
func (s *space[W]) updateBackoff(paid bool) {
	const mostTurns = 1024
	if paid {
		s.backoff, s.restUntil = 0, 0
	} else {
		s.backoff = min(2*s.backoff+s.Turn, mostTurns*s.Turn)
		s.restUntil = s.clock() + s.backoff
	}
}

// deliver puts what a remote task has come to in its place.
func (s *space[W]) deliver(r *remote) reduce.Status {
	if s.recall(); s.owner.Low() {
		return reduce.NeedsRoom
	}
	s.owner.Reload()
	outcome := r.outcome()
	switch err := s.owner.Ensure(ic32.Loc(len(outcome.words))); {
	case errors.Is(err, heap.ErrNarrow):
		return reduce.Outgrown
	case err != nil:
		return s.owner.Fail(err)
	}
	// Making room may have shown that nothing reaches the task.
	if i := slices.Index(s.remotes, r); i >= 0 {
		s.remotes = slices.Delete(s.remotes, i, i+1)
		s.owner.Release(r.node, unpack(s.owner, outcome), outcome.work)
		s.updateBackoff(outcome.work >= s.Turn)
		r.drop()
	}
	return reduce.Yielded
}

func (s *space[W]) closeSpares() { s.spares.close() }
