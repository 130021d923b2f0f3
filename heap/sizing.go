package heap

import (
	"math"

	"github.com/klauspost/cpuid/v2"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/host"
)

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
		quarters := 4 * kept / max(made, 1)
		gap = max(min(512*cost, 192*megabyte), 10*quarters*cost)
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
		allowed := int(min(max(h.MaxBytes-h.OffHeapBytes, 0)/int64(word), math.MaxInt/8))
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
