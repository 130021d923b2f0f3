// Package heap is a reducer's memory: a flat space of words, in which nodes are
// allocated by bumping a pointer, and a stack.
//
// Nothing is checked on allocation. Instead both have slack past their limits,
// enough for any one step, and the reducer calls [Heap.Refill] between steps
// once it has passed a limit. Refill may collect, and may move both.
package heap

import (
	"errors"

	"github.com/ic/ic/ic32"
)

var (
	// ErrFull says that the live terms and the stack do not fit the memory allowed.
	ErrFull = errors.New("out of memory")
	// ErrNarrow says that the live terms need more locations than IC32 has.
	ErrNarrow = errors.New("too many live words for IC32")
	// errAbandoned says that the pause function ended a collection. The terms are lost.
	errAbandoned = errors.New("the collection was abandoned")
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
	// OffHeapBytes is memory that is not the heap's, but counts towards MaxBytes.
	OffHeapBytes int64
	// Shapes gives the collector the sizes of nodes.
	Shapes []ic32.Shape

	space, spare, stack region[W]
	pause               func() bool
	collectAt           int      // the value of Next that calls for a collection
	survivors           ic32.Loc // of the last one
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

// SetPause sets a function to call every few milliseconds of a collection, which
// goes on only if that reports true.
func (h *Heap[W]) SetPause(pause func() bool) { h.pause = pause }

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
	h.peakWords, h.peakBytes, h.collected = 0, 0, false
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
	if len(h.spare.words) < int(h.Next) && !h.spare.resize(len(h.space.words), 0) {
		return ErrFull
	}
	collector := newCollector(h, h.spare.words)
	roots(collector)
	h.notePeak(collector.next)
	for at := h.Static; at < collector.next && collector.Proceed(wordsPerPause/4); at += wordsPerPause {
		copy(h.space.words[at:], h.spare.words[at:min(at+wordsPerPause, collector.next)])
	}
	if collector.abandoned {
		return errAbandoned
	}
	h.planCollection(collector.next, h.Next)
	// A large spare space is freed now, since it is unused until the next collection.
	if h.Next = collector.next; int(h.Next)*WordBytes[W]() > 16*hugePage {
		h.spare.release()
	}
	return nil
}

// Bytes is the most memory that the heap may touch before it is next refilled.
func (h *Heap[W]) Bytes() int64 {
	return int64(2*len(h.space.words)+len(h.stack.words)) * int64(WordBytes[W]())
}

// HeldBytes is the memory that the heap has now, and Beside.
func (h *Heap[W]) HeldBytes() int64 {
	return int64(len(h.space.words)+len(h.spare.words)+len(h.stack.words))*int64(WordBytes[W]()) + h.OffHeapBytes
}

// Trim gives back the memory that holds no word, if that is much of MaxBytes. Every
// node keeps its location, but earlier views end.
func (h *Heap[W]) Trim() {
	if unused := h.HeldBytes() - h.OffHeapBytes - int64(h.Next+h.Top)*int64(WordBytes[W]()); unused < max(h.MaxBytes/8, hugePage) {
		return
	}
	h.faults.reset()
	h.spare.release()
	h.space.resize(int(h.Next), int(h.Next))
	h.stack.resize(int(h.Top), int(h.Top))
	h.Words, h.Stack, h.Limit, h.StackLimit = h.space.words, h.stack.words, 0, 0
}

// Widen moves the live terms of narrow to wide, an empty heap, and closes
// narrow. The roots fill the new stack. After an error narrow is intact.
func Widen(narrow *Heap[uint32], wide *Heap[uint64], roots Roots[uint32, uint64]) error {
	narrow.spare.release()
	narrow.Limit = 0 // nothing may allocate while the copying is paused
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
	collector := newCollector(narrow, wide.space.words)
	if roots(collector); collector.abandoned {
		wide.Close()
		return errAbandoned
	}
	narrow.notePeak(2 * collector.next)
	wide.peakWords, wide.peakBytes = narrow.peakWords, narrow.peakBytes
	wide.Next = collector.next
	wide.planCollection(wide.Next, narrow.Next)
	narrow.Close()
	return nil
}

// Ensure makes room for size words at once, more than the slack allows for.
func (h *Heap[W]) Ensure(size ic32.Loc, roots Roots[W, W]) error {
	h.Slack += size
	err := h.Refill(roots)
	h.Slack -= size
	return err
}

// grow is Ensure without collecting, so every node keeps its location.
func (h *Heap[W]) grow(size ic32.Loc) error {
	h.Slack += size
	err := h.fit(false)
	h.Slack -= size
	return err
}

// FreeRange returns the free words up to the next collection, and at least so many,
// for a caller that allocates them in its own way. Past their end come spare more.
// It collects nothing. The caller sets Next past the words that it has used.
func (h *Heap[W]) FreeRange(least, spare ic32.Loc) (start, end ic32.Loc, err error) {
	if err := h.grow(least + spare); err != nil {
		return 0, 0, err
	}
	return h.Next, min(max(ic32.Loc(h.collectAt), h.Next+least), ic32.Loc(len(h.Words))-spare), nil
}

// GrowStack makes room on the stack alone, unless that would take more than most words.
func (h *Heap[W]) GrowStack(most ic32.Loc) bool {
	if h.Top+h.StackSlack >= ic32.Loc(len(h.stack.words)) {
		size := min(2*(h.Top+h.StackSlack), most)
		if size <= h.Top+h.StackSlack || !h.stack.resize(int(size), int(h.Top)) {
			return false
		}
	}
	h.Stack, h.StackLimit = h.stack.words, ic32.Loc(len(h.stack.words))-h.StackSlack
	return true
}
