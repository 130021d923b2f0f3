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

	"github.com/ic/ic/internal/host"
)

// ErrMemory says that a phase needs more memory than its budget has.
var ErrMemory = errors.New("out of memory")

const (
	// ticksPerPoll ticks take well under a millisecond.
	ticksPerPoll = 1024
	// allowance is what a lazy budget grants without asking for its bound. It is
	// little beside what an idle process takes.
	allowance = 256 << 10
	// probeEvery is how many bytes are charged between two looks at what the
	// system has left.
	probeEvery = 4 << 20
)

// Budget is the time and memory that one goroutine's work may take. A nil Budget
// has no limits.
type Budget struct {
	ctx   context.Context
	ticks int // left until the next poll

	maxBytes int64
	bound    func() int64 // of a lazy budget
	asked    bool         // maxBytes has come from bound

	charged    int64 // and not released
	blocks     []block
	blockBytes int64
	unprobed   int64
}

// block is a large slice, which counts until Go's collector has freed it.
type block struct {
	bytes int64
	freed func() bool
}

// New returns a budget that lasts as long as ctx, and has maxBytes of memory.
func New(ctx context.Context, maxBytes int64) *Budget {
	return &Budget{ctx: ctx, ticks: ticksPerPoll, maxBytes: maxBytes}
}

// NewLazy is New for a bound that takes time to learn, or changes. Small work never
// asks for it, and other work asks once until the next Renew.
func NewLazy(ctx context.Context, bound func() int64) *Budget {
	return &Budget{ctx: ctx, ticks: ticksPerPoll, maxBytes: allowance, bound: bound}
}

// Renew readies a lazy budget for more work, under another context. What it holds
// still counts.
func (b *Budget) Renew(ctx context.Context) {
	b.ctx, b.ticks, b.maxBytes, b.asked = ctx, ticksPerPoll, allowance, false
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

// Exhaust stops a phase that has filled a table of fixed size, as if out of memory.
func Exhaust() { panic(stop{ErrMemory}) }

// Tick counts a small step, such as a node visited, and now and then polls.
func (b *Budget) Tick() {
	if b != nil {
		if b.ticks--; b.ticks == 0 {
			b.Poll()
		}
	}
}

// Poll stops the phase if the context has ended.
//
//go:noinline
func (b *Budget) Poll() {
	if b == nil {
		return
	}
	b.ticks = ticksPerPoll
	if err := b.ctx.Err(); err != nil {
		panic(stop{err})
	}
}

// Charge counts memory that the phase is about to take other than as a large
// slice: a string, a map's entry, a goroutine's stack. It stops the phase if
// that does not fit.
func (b *Budget) Charge(bytes int) {
	if b != nil {
		b.admit(int64(bytes))
		b.charged += int64(bytes)
	}
}

// admit stops the phase unless that many more bytes fit.
func (b *Budget) admit(bytes int64) {
	if bytes > b.maxBytes-b.Held() {
		if bytes > b.max()-b.Held() && bytes <= b.max()-b.charged {
			b.Sweep()
		}
		if bytes > b.max()-b.Held() {
			panic(stop{ErrMemory})
		}
	}
	// Go ends the process if the system refuses it memory, so ask first.
	if b.unprobed += bytes; b.unprobed >= probeEvery {
		if b.unprobed = 0; !host.CanGrow(bytes + probeEvery) {
			panic(stop{ErrMemory})
		}
	}
}

func (b *Budget) max() int64 {
	if b.bound != nil && !b.asked {
		b.maxBytes, b.asked = max(b.bound(), allowance), true
	}
	return b.maxBytes
}

// Release undoes Charge.
func (b *Budget) Release(bytes int) {
	if b != nil {
		b.charged -= int64(bytes)
	}
}

// Briefly runs work that keeps nothing, and then releases what it charged.
func (b *Budget) Briefly(work func()) {
	defer func(before int64) { b.charged = before }(b.charged)
	work()
}

// Held is the memory that counts against the budget. Until a Sweep, that includes
// slices that are no longer in use.
func (b *Budget) Held() int64 { return b.charged + b.blockBytes }

// Spare is how much of the bytes wanted may go on a guess, such as room reserved
// ahead. That must not be what exhausts the budget, so it is at most an eighth of
// what is left.
func (b *Budget) Spare(wanted int64) int64 {
	if b == nil || wanted <= (b.maxBytes-b.Held())/8 {
		return wanted
	}
	return max(0, min(wanted, (b.max()-b.Held())/8))
}

// Heavy reports whether the budget holds enough of its bound to be worth a Sweep
// before other work shares that bound.
func (b *Budget) Heavy() bool { return b.Held() > allowance && b.Held() > b.max()/32 }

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
			b.blockBytes -= block.bytes
		}
		return freed
	})
}
