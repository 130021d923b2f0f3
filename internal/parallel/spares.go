package parallel

import (
	"sync"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/reduce"
)

// spares keeps the heaps of remote tasks that have ended, since faulting in new pages
// can take as long as the task itself.
type spares[W ic32.Word] struct {
	pool   *pool
	mutex  sync.Mutex
	free   []*privateHeap[W]
	closed bool
}

// privateHeap is a reducer for remote tasks, and its part of the pool's memory.
type privateHeap[W ic32.Word] struct {
	*reduce.Reducer[W]
	held int64
}

// take returns a reducer of the same program as like.
func (s *spares[W]) take(like *reduce.Reducer[W], settings reduce.Settings) *privateHeap[W] {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	last := len(s.free) - 1
	if last < 0 {
		return &privateHeap[W]{Reducer: like.Twin(settings)}
	}
	h := s.free[last]
	s.free, h.Settings = s.free[:last], settings
	return h
}

func (s *spares[W]) put(h *privateHeap[W]) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	workers := s.pool.Workers
	if s.closed || len(s.free) >= workers || h.Bytes() > s.pool.maxBytes.Load()/int64(4*workers) {
		s.release(h)
	} else {
		s.free = append(s.free, h)
	}
}

func (s *spares[W]) release(h *privateHeap[W]) {
	h.Close()
	s.pool.allow(&h.held, 0)
}

func (s *spares[W]) close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, h := range s.free {
		s.release(h)
	}
	s.free, s.closed = nil, true
}
