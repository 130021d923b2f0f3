// Package limit bounds the time and memory of the phases outside the reducer:
// parsing, compiling, printing and drawing.
//
// A phase calls [Budget.Tick] in its loops, and takes its large slices from
// [Make], [Room] and [Push]. When the context ends or the memory runs out, these
// unwind the phase with a panic, so that it need check nothing on the way. Its
// entry point turns that back into an error:
//
//	func Parse(budget *limit.Budget, text string) (tree *Tree, err error) {
//		defer limit.Catch(&err)
//		...
//	}
package limit

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
)

// ErrMemory says that a phase needs more memory than its budget has.
var ErrMemory = errors.New("out of memory")

// ticksPerPoll ticks take well under a millisecond.
const ticksPerPoll = 1024

// Budget is the time and memory that one goroutine's work may take. A nil Budget
// has no limits.
type Budget struct {
	ctx   context.Context
	ticks uint

	maxBytes int64
	held     int64 // charged and not released, and all of blocks
	blocks   []block
}

// block is a large slice, which counts until Go's collector has freed it.
type block struct {
	bytes int64
	freed func() bool
}

// New returns a budget that lasts as long as ctx, and has maxBytes of memory.
func New(ctx context.Context, maxBytes int64) *Budget {
	return &Budget{ctx: ctx, maxBytes: maxBytes}
}

// stop is the panic that unwinds a phase.
type stop struct{ cause error }

// Catch, when deferred, sets err to why the phase was stopped, if it was:
// [ErrMemory], or the context's error. Other panics go on.
func Catch(err *error) {
	switch recovered := recover().(type) {
	case nil:
	case stop:
		*err = recovered.cause
	default:
		panic(recovered)
	}
}

// Tick counts a small step, such as a node visited, and now and then polls.
func (b *Budget) Tick() {
	if b != nil {
		if b.ticks++; b.ticks%ticksPerPoll == 0 {
			b.Poll()
		}
	}
}

// Poll stops the phase if the context has ended.
func (b *Budget) Poll() {
	if b == nil {
		return
	}
	if err := b.ctx.Err(); err != nil {
		panic(stop{err})
	}
}

// Charge counts memory that the phase is about to take other than as a large
// slice: a string, a map's entry, a goroutine's stack. It stops the phase if
// that does not fit.
func (b *Budget) Charge(bytes int) { b.charge(int64(bytes)) }

func (b *Budget) charge(bytes int64) {
	if b == nil {
		return
	}
	if bytes > b.maxBytes-b.held {
		if b.Sweep(); bytes > b.maxBytes-b.held {
			panic(stop{ErrMemory})
		}
	}
	b.held += bytes
}

// Release undoes Charge.
func (b *Budget) Release(bytes int) {
	if b != nil {
		b.held -= int64(bytes)
	}
}

// Held is the memory that counts against the budget. Until a Sweep, that includes
// slices that are no longer in use.
func (b *Budget) Held() int64 { return b.held }

// Sweep returns the slices that are no longer in use to the system. It runs Go's
// collector, so it is for when memory is short.
func (b *Budget) Sweep() {
	if len(b.blocks) == 0 {
		return
	}
	debug.FreeOSMemory()
	b.blocks = slices.DeleteFunc(b.blocks, func(block block) bool {
		freed := block.freed()
		if freed {
			b.held -= block.bytes
		}
		return freed
	})
}
