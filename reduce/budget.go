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

// budgetBeside bounds work that takes no fuel, and memory outside the heap:
// compiling a procedure, or reading the arguments of a host function.
func (x *extended) budgetBeside() *limit.Budget {
	ctx := context.Background()
	if x.Context != nil {
		ctx = x.Context()
	}
	return limit.NewLazy(ctx, func() int64 {
		return max(cmp.Or(x.MaxBytes, heap.DefaultMaxBytes())-x.HeldBytes()-x.Beside, 0) + uncountedBytes
	})
}

// overBudget is the status for work that its budget stopped. It can be tried again.
func (x *extended) overBudget(err error) Status {
	if errors.Is(err, limit.ErrMemory) {
		return x.Fail(heap.ErrFull)
	}
	return Yielded // the caller will find that its context has ended
}
