package reduce

import (
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
)

// Refill is [heap.Heap.Refill] for the reducer's terms, and so may move every node.
func (r *Reducer[W]) Refill() error { return r.Heap.Refill(r.roots) }

// Ensure is [heap.Heap.Ensure] for the reducer's terms.
func (r *Reducer[W]) Ensure(size ic32.Loc) error { return r.Heap.Ensure(size, r.roots) }

// Collect collects, whether or not the heap is full.
func (r *Reducer[W]) Collect() error { return r.Heap.Collect(r.roots) }

// Widen moves a run to a wide heap, and closes the narrow one.
func Widen(narrow *Reducer[uint32]) (*Reducer[uint64], error) {
	wide := NewWide(narrow.program, narrow.Settings)
	wide.meter, wide.Findings, wide.passState = narrow.meter, narrow.Findings, narrow.passState
	wide.floor, wide.reducing, wide.wide.nextLabel = narrow.floor, narrow.reducing, narrow.program.Labels
	wide.Held, wide.floating = make([]uint64, len(narrow.Held)), make([]uint64, len(narrow.floating))
	err := heap.Widen(&narrow.Heap, &wide.Heap, func(c *heap.Collector[uint32, uint64]) { keepRoots(c, narrow, wide) })
	wide.wide.loadCode()
	return wide, err
}

func (r *Reducer[W]) roots(c *heap.Collector[W, W]) { keepRoots(c, r, r) }

func keepRoots[From, To ic32.Word](c *heap.Collector[From, To], from *Reducer[From], to *Reducer[To]) {
	from.dropDeadWords(c.Proceed)
	to.head, to.Root, to.goal, to.open = c.Keep(from.head), c.Keep(from.Root), c.Keep(from.goal), c.Keep(from.open)
	c.KeepAll(to.Stack[:from.Top], from.Stack[:from.Top])
	c.KeepAll(to.Held, from.Held)
	c.KeepAll(to.floating, from.floating)
	c.Finish()
	if from.Collected != nil {
		from.Collected(c.Moved)
	}
}

// dropDeadWords clears the words that the hot loops leave stale: the first of
// each eliminator on the spine, and the saved slots that no code will read.
func (r *Reducer[W]) dropDeadWords(proceed func(words ic32.Loc) bool) {
	const framesPerLook = 1 << 10
	for top, frames := r.Top, 1; top > r.floor; top, frames = top-1, frames+1 {
		if frames%framesPerLook == 0 && proceed != nil && !proceed(framesPerLook) {
			return
		}
		frame := r.Stack[top-1]
		switch kind := ic32.KindOf(frame); {
		case ic32.Eliminators.Has(kind):
			r.Words[ic32.Val(frame)] = ic32.Hole[W]()
		case kind == ic32.Ret:
			size, saved := ic32.Loc(ic32.Ext(frame)), r.wide.tables.Instrs[ic32.Val(frame)].Saved
			top -= size
			for slot := range size {
				if len(saved) > 0 && ic32.Loc(saved[0]) == slot {
					saved = saved[1:]
				} else {
					r.Stack[top-1+slot] = ic32.Make[W](ic32.Era, 0)
				}
			}
		}
	}
}
