package heap

import (
	"errors"
	"sync/atomic"

	"github.com/ic/ic/ic32"
)

// ErrClosed says that a shared heap gives no more room until its owner is alone in it.
var ErrClosed = errors.New("the shared heap is closed")

// commons is the free part of a space while several workers allocate in it, each
// from a chunk of its own. Meanwhile nothing is collected, and no node moves.
type commons struct {
	next       atomic.Uintptr
	closed     atomic.Bool
	end, chunk ic32.Loc
}

// Shared reports whether other workers may be in the same space.
func (h *Heap[W]) Shared() bool { return h.commons != nil }

// Open lets guests join the heap, and take chunks of about that many words.
func (h *Heap[W]) Open(workers int, chunk ic32.Loc) error {
	// A collection stops every worker, so it must be rarer than one thread's.
	const chunksEach, mostChunks = 32, 1024
	chunk = max(chunk, h.Slack) + h.Slack
	planned := h.collectAt
	h.collectAt = max(planned, int(h.survivors)+min(chunksEach*workers, mostChunks)*int(chunk))
	err := h.Grow(2 * chunk)
	end := min(max(ic32.Loc(h.collectAt), h.Next+2*chunk), ic32.Loc(len(h.Words))-chunk)
	h.collectAt = min(h.collectAt, planned)
	if err != nil {
		return err
	}
	h.commons, h.Limit = &commons{end: end, chunk: chunk}, 0
	h.commons.next.Store(uintptr(h.Next))
	return nil
}

// Join makes an empty heap a guest in the space of a shared one. It has its own stack.
func (h *Heap[W]) Join(other *Heap[W]) error {
	*h = Heap[W]{
		Words: other.Words, Static: other.Static, Slack: other.Slack, StackSlack: other.StackSlack,
		Shapes: other.Shapes, commons: other.commons,
	}
	return h.refillShared()
}

// CloseCommons refuses every worker its next chunk.
func (h *Heap[W]) CloseCommons() { h.commons.closed.Store(true) }

// CommonsClosed reports whether a shared heap is waiting for its owner.
func (h *Heap[W]) CommonsClosed() bool { return h.commons.closed.Load() }

// Enclose makes the heap its owner's alone. No guest may be running.
func (h *Heap[W]) Enclose() {
	h.Next, h.Limit, h.commons = ic32.Loc(h.commons.next.Load()), 0, nil
}

func (h *Heap[W]) refillShared() error {
	if h.Top >= h.StackLimit {
		size := 2 * int(h.Top+h.StackSlack)
		more := int64(size-len(h.Stack)) * int64(WordBytes[W]())
		if h.MaxBytes != 0 && h.Bytes()+more > h.MaxBytes || !h.stack.resize(size, int(h.Top)) {
			return ErrClosed
		}
		h.Stack, h.StackLimit = h.stack.words, ic32.Loc(size)-h.StackSlack
	}
	for c := h.commons; h.Next >= h.Limit; {
		start := ic32.Loc(c.next.Load())
		if start >= c.end || c.closed.Load() {
			h.CloseCommons()
			return ErrClosed
		}
		if c.next.CompareAndSwap(uintptr(start), uintptr(start+c.chunk)) {
			h.Next, h.Limit = start, start+c.chunk-h.Slack
		}
	}
	return nil
}
