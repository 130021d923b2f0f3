package reduce

import (
	"cmp"
	"context"
	"errors"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/internal/limit"
)

// uncountedBytes is how much memory outside the heap a run has on top of its limit,
// so that a small limit does not have to hold the program's code too.
const uncountedBytes = 4 << 20

// offHeapBudget bounds work that takes no fuel, and memory outside the heap:
// compiling a procedure, reading the arguments of a host function, or looking for a cycle.
func (r *Reducer[W]) offHeapBudget() *limit.Budget {
	ctx := context.Background()
	if r.Context != nil {
		ctx = r.Context()
	}
	return limit.NewLazy(ctx, func() int64 {
		return max(cmp.Or(r.MaxBytes, heap.DefaultMaxBytes())-r.HeldBytes(), 0) + uncountedBytes
	})
}

// CheckCycles returns ErrCycle if the term holds itself. It may instead return
// [heap.ErrFull] or the context's error, and can then be tried again.
func (r *Reducer[W]) CheckCycles() error {
	view := r.View()
	switch cyclic, err := view.Cyclic(r.offHeapBudget(), r.Term()); {
	case cyclic:
		return ErrCycle
	case errors.Is(err, limit.ErrMemory):
		return heap.ErrFull
	default:
		return err
	}
}

// overBudget is the status for work that its budget stopped. It can be tried again.
func (x *extended) overBudget(err error) Status {
	if errors.Is(err, limit.ErrMemory) {
		return x.Fail(heap.ErrFull)
	}
	return Yielded // the caller will find that its context has ended
}
