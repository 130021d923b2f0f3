package parallel

import (
	"sync"
	"sync/atomic"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/reduce"
)

// session is a time during which helpers run in the owner's heap. Each reducer
// allocates from a chunk of its own, and no node moves.
type session[W ic32.Word] struct {
	// The words from next to end are free. Those after end are kept for suspending
	// the helpers, so that a recall cannot fail.
	next            atomic.Uintptr
	end             ic32.Loc
	chunk, maxStack ic32.Loc

	closing atomic.Bool
	// newCode says that the session is closing for that, and not for lack of work.
	newCode atomic.Bool
	running atomic.Int32
	helpers sync.WaitGroup
	// effort is what the helpers that have left did, in so many tasks.
	effort, tasks atomic.Uint64

	mutex       sync.Mutex
	interrupted []*helper[W]
}

// open starts a session, unless memory is short. Work done ahead may keep terms alive
// that one thread would never have built, so it may fill only a sixth of the limit.
func (s *space[W]) open() *session[W] {
	const leastEach, mostInAll, stacksPerShare, chunksPerShare = 1 << 12, 1 << 23, 8, 32
	owner, workers := s.owner, ic32.Loc(s.Workers)
	ceiling := ic32.Loc(min(s.maxBytes.Load()/6/int64(heap.WordBytes[W]()), int64(ic32.MaxVal[W]())))
	// A chunk lasts about a turn.
	share := min(max(chunksPerShare*ic32.Loc(s.Turn), leastEach), min(mostInAll, ceiling/8)/workers)
	chunk, maxStack := share/chunksPerShare+owner.Slack, share/stacksPerShare
	least := workers * (share + 2*chunk)
	if owner.Next+least > ceiling || maxStack <= 2*owner.StackSlack {
		return nil
	}
	start, end, err := owner.FreeRange(least, workers*reduce.WordsPerSuspendedWord*maxStack+owner.Slack)
	if err != nil {
		return nil
	}
	s.session = &session[W]{end: min(end, ceiling), chunk: chunk, maxStack: maxStack}
	s.session.next.Store(uintptr(start))
	owner.Concurrent, owner.Limit = true, 0
	s.session.allocate(owner, 0)
	return s.session
}

// allocate makes room for so many words in a reducer's chunk, or takes a new one. If
// the heap is full it closes the session, and reports false.
func (s *session[W]) allocate(r *reduce.Reducer[W], words ic32.Loc) bool {
	if r.Next+words < r.Limit {
		return true
	}
	size := s.chunk + words + 1
	end := ic32.Loc(s.next.Add(uintptr(size)))
	if end > s.end {
		s.closing.Store(true)
		return false
	}
	r.Next, r.Limit = end-size, end-r.Slack
	return true
}

func (s *session[W]) closeForNewCode() {
	s.newCode.Store(true)
	s.closing.Store(true)
}

func (s *session[W]) isOver() bool { return s.closing.Load() || s.running.Load() == 0 }

// recall ends the session, if there is one, and leaves the owner alone in its heap.
// The helpers' tasks go back in the backlog as they stand.
func (s *space[W]) recall() {
	session, owner := s.session, s.owner
	if session == nil {
		return
	}
	session.closing.Store(true)
	session.helpers.Wait()
	s.session, owner.Concurrent = nil, false
	owner.Next, owner.Limit = min(ic32.Loc(session.next.Load()), session.end), 0
	owner.Reload()
	for _, h := range session.interrupted {
		h.Next = owner.Next
		h.release()
		owner.Next = h.Next
		s.push(h.task)
		h.Close()
		s.freeCore()
	}
	if !session.newCode.Load() {
		effort := session.effort.Load()
		s.updateBackoff(effort >= s.Turn && s.worthwhile(effort, session.tasks.Load()))
	}
}

// worthwhile reports whether so many tasks did enough work to pay for their handling.
func (p *pool) worthwhile(effort, tasks uint64) bool {
	const tasksPerTurn = 512
	return effort >= tasks*p.Turn/tasksPerTurn
}
