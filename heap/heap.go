// Package heap is a reducer's memory: a flat space of words, in which nodes are
// allocated by bumping a pointer, and a stack.
//
// Nothing is checked on allocation. Instead both have slack past their limits,
// enough for any one step, and the reducer calls [Heap.Refill] between steps
// once it has passed a limit. Refill may collect, and may move both.
//
// A heap has one owner, who may open its space to guests for a while.
package heap

import (
	"errors"
	"math"

	"github.com/klauspost/cpuid/v2"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/host"
)

var (
	// ErrFull says that the live terms and the stack do not fit the memory allowed.
	ErrFull = errors.New("out of memory")
	// ErrNarrow says that the live terms need more locations than IC32 has.
	ErrNarrow = errors.New("too many live words for IC32")
)

// Heap holds the words of one reducer. It is ready after Clear, but has no room yet.
type Heap[W ic32.Word] struct {
	// Words[1:Next] are allocated, and Next may pass Limit by Slack.
	Words              []W
	Next, Limit, Slack ic32.Loc
	// Words[:Static] are constants, which point only at each other and never move.
	Static ic32.Loc
	// Stack[:Top] is in use, and Top may pass StackLimit by StackSlack.
	Stack                       []W
	Top, StackLimit, StackSlack ic32.Loc
	// MaxBytes bounds all memory together; 0 is half of what the host allows.
	MaxBytes int64
	// Beside is memory that is not the heap's, but counts towards MaxBytes.
	Beside int64
	// Frugal looks again at a growing term before it takes much memory for it.
	Frugal bool
	// Shapes gives the collector the sizes of nodes.
	Shapes []ic32.Shape

	space, spare, stack region[W]
	commons             *commons   // nil unless the space is shared
	journal             []Original // Pack's, kept to be used again
	collectAt           int        // the value of Next that calls for a collection
	survivors           ic32.Loc   // of the last one
	collected           bool
	faults              prefaulter
	peakWords           ic32.Loc
	peakBytes           int64
}

// Roots passes every term that the reducer holds through [Collector.Keep], and
// then calls [Collector.Finish].
type Roots[From, To ic32.Word] func(*Collector[From, To])

// SetMaxBytes changes MaxBytes, from the next step on.
func (h *Heap[W]) SetMaxBytes(bytes int64) {
	if h.MaxBytes = bytes; bytes != 0 && bytes < h.Bytes() {
		h.Limit = 0
	}
}

// Low reports whether it is time to call Refill.
func (h *Heap[W]) Low() bool { return h.Next >= h.Limit || h.Top >= h.StackLimit }

// Alloc takes size words.
func (h *Heap[W]) Alloc(size ic32.Loc) ic32.Loc {
	h.Next += size
	return h.Next - size
}

// Push puts a word on the stack.
func (h *Heap[W]) Push(word W) {
	h.Stack[h.Top] = word
	h.Top++
}

// Reserve raises the slack of the space and of the stack to at least these.
func (h *Heap[W]) Reserve(slack, stackSlack ic32.Loc) {
	if slack > h.Slack {
		h.Slack, h.Limit = slack, 0
	}
	if stackSlack > h.StackSlack {
		h.StackSlack, h.StackLimit = stackSlack, 0
	}
}

// View reads the terms in the heap.
func (h *Heap[W]) View() View {
	view := View{Shapes: h.Shapes}
	switch h := any(h).(type) {
	case *Heap[uint32]:
		view.Narrow = h.Words[:h.Next]
	case *Heap[uint64]:
		view.Wide = h.Words[:h.Next]
	}
	return view
}

// Peak is the most words that were allocated at once, and the most bytes that
// those, their copies and the stack took together.
func (h *Heap[W]) Peak() (words, bytes int64) {
	h.notePeak(0)
	return int64(h.peakWords), h.peakBytes
}

func (h *Heap[W]) notePeak(copied ic32.Loc) {
	h.peakWords = max(h.peakWords, h.Next)
	h.peakBytes = max(h.peakBytes, int64(h.Next+copied+h.Top)*int64(WordBytes[W]()))
}

// Clear frees every node and empties the stack, but keeps the memory.
func (h *Heap[W]) Clear() {
	h.Static, h.Next, h.Top, h.Limit, h.collectAt = 1, 1, 0, 0, 0
	h.peakWords, h.peakBytes, h.collected, h.Frugal = 0, 0, false, false
}

// Close returns the memory to the system.
func (h *Heap[W]) Close() {
	h.faults.reset()
	h.space.release()
	h.spare.release()
	h.stack.release()
	h.Words, h.Stack, h.Next, h.Top, h.Limit, h.StackLimit = nil, nil, 0, 0, 0, 0
}

// Refill makes room below both limits. After an error the terms are intact.
func (h *Heap[W]) Refill(roots Roots[W, W]) error {
	if h.Shared() {
		return h.refillShared()
	}
	h.notePeak(0)
	if h.collectAt == 0 {
		h.survivors = h.Next + h.Slack
		h.collectAt = int(h.survivors) + nurseryBytes()/WordBytes[W]()
	}
	if int(h.Next) < h.collectAt && h.fit(false) == nil {
		return nil
	}
	if err := h.Collect(roots); err != nil {
		return err
	}
	return h.fit(true)
}

// Collect frees what the roots do not reach. Survivors go to a spare space and
// then straight back, so that new nodes keep landing in the same warm memory.
func (h *Heap[W]) Collect(roots Roots[W, W]) error {
	if len(h.space.words) == 0 {
		return nil
	}
	collector := h.collector()
	if collector == nil {
		return ErrFull
	}
	roots(collector)
	h.notePeak(collector.next)
	copy(h.space.words[h.Static:], h.spare.words[h.Static:collector.next])
	h.planCollection(collector.next, h.Next)
	// Until the next collection, a large copy would only be in the way.
	if h.Next = collector.next; int(h.Next)*WordBytes[W]() > 16*hugePage {
		h.spare.release()
	}
	return nil
}

// Shed gives back the memory that the live terms do not need, if the heap is large
// and most of it is new. After an error the terms are intact.
func (h *Heap[W]) Shed(roots Roots[W, W]) error {
	if int(h.Next)*WordBytes[W]() < hugePage || h.Next < 4*h.survivors {
		return nil
	}
	if err := h.Collect(roots); err != nil {
		return err
	}
	h.faults.reset()
	h.spare.release()
	h.space.resize(int(h.Next), int(h.Next))
	h.stack.resize(int(h.Top), int(h.Top))
	h.Words, h.Stack, h.Limit, h.StackLimit = h.space.words, h.stack.words, 0, 0
	return nil
}

// collector is nil if the system refuses the spare space.
func (h *Heap[W]) collector() *Collector[W, W] {
	if len(h.spare.words) < int(h.Next) && !h.spare.resize(len(h.space.words), 0) {
		return nil
	}
	return newCollector(h.space.words, h.spare.words, h.Shapes, h.Static)
}

// Bytes is the most memory that the heap may touch before it is next refilled.
func (h *Heap[W]) Bytes() int64 {
	return int64(2*len(h.space.words)+len(h.stack.words)) * int64(WordBytes[W]())
}

// HeldBytes is the memory that the heap has now.
func (h *Heap[W]) HeldBytes() int64 {
	return int64(len(h.space.words)+len(h.spare.words)+len(h.stack.words)) * int64(WordBytes[W]())
}

// Widen moves the live terms of narrow to wide, an empty heap, and closes
// narrow. The roots fill the new stack. After an error narrow is intact.
func Widen(narrow *Heap[uint32], wide *Heap[uint64], roots Roots[uint32, uint64]) error {
	narrow.spare.release()
	held := int64(narrow.Next+narrow.Top) * 4
	if narrow.MaxBytes != 0 && held*3 > narrow.MaxBytes {
		return ErrFull
	}
	*wide = Heap[uint64]{
		Static: 1, Top: narrow.Top, Slack: narrow.Slack, StackSlack: narrow.StackSlack,
		MaxBytes: narrow.MaxBytes, Shapes: narrow.Shapes,
	}
	if !wide.space.resize(int(narrow.Next), 0) || !wide.stack.resize(int(narrow.Top), 0) {
		wide.Close()
		return ErrFull
	}
	wide.Words, wide.Stack = wide.space.words, wide.stack.words
	collector := newCollector(narrow.space.words, wide.space.words, narrow.Shapes, 1)
	roots(collector)
	narrow.notePeak(2 * collector.next)
	wide.peakWords, wide.peakBytes = narrow.peakWords, narrow.peakBytes
	wide.Next = collector.next
	wide.planCollection(wide.Next, narrow.Next)
	narrow.Close()
	return nil
}

// DefaultMaxBytes is half of what the host allows.
func DefaultMaxBytes() int64 { return host.Memory() / 2 }

// nurseryBytes is how much a run with few live terms allocates between
// collections: little enough to stay in the core's own cache.
func nurseryBytes() int { return min(max(cpuid.CPU.Cache.L2/2, 256<<10), 2<<20) }

// planCollection decides when to collect next. Copying a word costs several
// times what making it did, so a collection must be paid for by many new words
// for each survivor, as long as that takes little memory. While much of what is
// new survives, collecting frees too little to be worth it at any size.
func (h *Heap[W]) planCollection(live, before ic32.Loc) {
	megabyte := int64(1 << 20 / WordBytes[W]())
	cost := int64(live-h.Static) + int64(h.Top)
	gap := max(min(16*cost, 64*megabyte), 5*cost)
	if kept, made := int64(live)-int64(h.survivors), int64(before)-int64(h.survivors); 4*kept > made {
		quarters, most := 4*kept/max(made, 1), 192*megabyte
		if h.Frugal && made < 8*megabyte {
			most = 32 * megabyte
		}
		gap = max(min(512*cost, most), 10*quarters*cost)
	}
	gap = max(gap, int64(nurseryBytes()/WordBytes[W]()))
	h.collected = true
	h.survivors, h.collectAt = live, int(min(int64(live)+gap, math.MaxInt/16))
}

// fit sizes the space and the stack for what they hold, within MaxBytes, and
// sets their limits. The spare space may come to be as large as the space.
func (h *Heap[W]) fit(justCollected bool) error {
	word, next, top := WordBytes[W](), int(h.Next), int(h.Top)
	const least = 128
	// A space that is nearly all live would be collected again and again.
	leastSpace := next + int(h.Slack) + least
	if justCollected {
		leastSpace += (next + top) / 8
	}
	leastStack := top + int(h.StackSlack) + least
	if top >= int(h.StackLimit) {
		leastStack += top / 8
	}
	space, stack := max(h.collectAt+int(h.Slack), leastSpace), len(h.stack.words)
	if small := sliceBytes / word; leastSpace < small {
		space = min(space, 4*leastSpace, small)
	}
	if stack < leastStack || stack > max(8*leastStack, 4*hugePage/word) {
		stack = leastStack + top
	}

	most := int(min(int64(ic32.MaxVal[W]()), math.MaxInt/16))
	if leastSpace > most && !ic32.IsWide[W]() {
		return ErrNarrow
	}
	if h.MaxBytes == 0 && max(space, stack)*word > sliceBytes {
		h.MaxBytes = DefaultMaxBytes()
	}
	if h.MaxBytes != 0 {
		allowed := int(min(max(h.MaxBytes-h.Beside, 0)/int64(word), math.MaxInt/8))
		if 2*leastSpace+leastStack > allowed {
			return ErrFull
		}
		stack = min(stack, leastStack+(allowed-2*leastSpace-leastStack)/2)
		most = min(most, (allowed-stack)/2)
	}
	if space = min(space, most); space < leastSpace {
		return ErrFull
	}
	if have := len(h.space.words); space < have && have <= most && (!h.collected || have < max(4*space, 128<<20/word)) {
		space = have
	}
	if len(h.spare.words) > space {
		h.spare.release()
	}
	if space != len(h.space.words) {
		h.faults.reset()
	}
	fits := shrinkToFit(&h.space, space, leastSpace, next) && shrinkToFit(&h.stack, stack, leastStack, top)
	h.Words, h.Stack = h.space.words, h.stack.words
	if !fits {
		return ErrFull
	}
	room := len(h.Words) - int(h.Slack)
	if len(h.Words)*word > sliceBytes {
		h.collectAt = min(h.collectAt, room)
	}
	limit := min(h.collectAt, room, next+hugePage/word)
	h.faults.ahead(h.space.mapping, limit*word, h.collectAt*word)
	h.Limit, h.StackLimit = ic32.Loc(max(limit, next+1)), ic32.Loc(len(h.Stack))-h.StackSlack
	return nil
}

// shrinkToFit resizes a region to size or, while the system refuses, to less.
func shrinkToFit[W ic32.Word](r *region[W], size, least, keep int) bool {
	for keep = min(keep, len(r.words)); !r.resize(size, keep); size = least + (size-least)/2 {
		if size == least {
			return false
		}
	}
	return true
}

// Ensure makes room for size words at once, more than the slack allows for.
func (h *Heap[W]) Ensure(size ic32.Loc, roots Roots[W, W]) error {
	h.Slack += size
	err := h.Refill(roots)
	h.Slack -= size
	return err
}

// Grow is Ensure without collecting, so every node keeps its location.
func (h *Heap[W]) Grow(size ic32.Loc) error {
	h.Slack += size
	err := h.fit(false)
	h.Slack -= size
	return err
}
