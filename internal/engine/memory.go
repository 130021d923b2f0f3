package engine

import (
	"errors"
	"iter"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/reduce"
)

// SetMaxBytes changes Config.MaxBytes.
func (e *Engine) SetMaxBytes(bytes int64) { e.reducer.SetMaxBytes(bytes) }

// Bytes is the most memory that the run may touch before it next needs room.
func (e *Engine) Bytes() int64 { return e.reducer.Bytes() }

// HeldBytes is the memory that the run has now.
func (e *Engine) HeldBytes() int64 { return e.reducer.HeldBytes() }

// Trim makes room for printing the last result, once no other worker shares the heap.
func (e *Engine) Trim() { e.reducer.Trim() }

// Peak is the most words that the heap has held, and the most bytes that the run has.
func (e *Engine) Peak() (words, bytes int64) { return e.reducer.Peak() }

// Collect collects now.
func (e *Engine) Collect() error {
	e.finishCollection()
	return e.reducer.Collect()
}

// Widen moves the run to IC64, unless it is there.
func (e *Engine) Widen() error {
	if e.Narrow == nil {
		return nil
	}
	wide, err := reduce.Widen(e.Narrow)
	if err == nil {
		e.Narrow, e.Wide, e.reducer = nil, wide, wide
	}
	return err
}

func (e *Engine) refill() error {
	if err := e.reducer.Refill(); !errors.Is(err, heap.ErrNarrow) {
		return err
	}
	return e.Widen()
}

// collection is a coroutine that collects a large heap. That can take seconds, so it
// returns to the caller of Run every few milliseconds, for a look at the clock.
type collection struct {
	next func() (struct{}, bool)
	stop func()
	err  error
}

// collectInSlices runs collect, or the next slice of the collection that has paused.
func (e *Engine) collectInSlices(collect func() error) error {
	const largeHeap = 32 << 20
	if e.collection == nil {
		if e.Bytes() < largeHeap {
			return collect()
		}
		c, paused := &collection{}, e.reducer
		c.next, c.stop = iter.Pull(func(yield func(struct{}) bool) {
			paused.SetPause(func() bool { return yield(struct{}{}) })
			c.err = collect()
			paused.SetPause(nil)
		})
		e.collection = c
	}
	c := e.collection
	if _, paused := c.next(); !paused {
		e.collection = nil
	}
	return c.err
}

// finishCollection makes the heap readable. A collection that fails leaves the heap
// short of room, so the next Run meets its error again.
func (e *Engine) finishCollection() {
	for e.collection != nil {
		_ = e.collectInSlices(nil)
	}
}

// abandonCollection spoils the term, if a collection has paused.
func (e *Engine) abandonCollection() {
	if e.collection != nil {
		e.collection.stop()
		e.collection = nil
	}
}
