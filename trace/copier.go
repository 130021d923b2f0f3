package trace

import (
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/internal/sparse"
)

// floaterCost is what a floating dup or let takes from the words left, since
// it prints as a line of its own.
const floaterCost = 4

// copier copies a term out of a source, breadth first.
type copier struct {
	source
	// keepSharing copies a shared value once, rather than at each use.
	keepSharing bool

	words            []uint64 // words[0] is the term
	bound            []binding
	redex, redexCopy uint64
	headCopy         uint64
	elided           bool

	copies sparse.Table[ic32.Loc] // of the cells of variables, and of shared values
	queue  []job
	urgent []job
	left   int // how many more words may be copied
	near   int // the levels of the trail that are copied however few are left
}

// job is a word to copy.
type job struct {
	from, to ic32.Loc
	// home is the place in the heap: from itself or, inside a closure's lambda, the
	// word that holds the closure.
	home ic32.Loc
}

// binding is a lambda's variable, a dup or a Cell, in the source and in the copy.
type binding struct {
	variable uint64
	to, home ic32.Loc
}

// copy copies the term in a slot, and reports whether it fits in most words. If
// near is 0 it gives up on one that does not.
func (c *copier) copy(slot ic32.Loc, redex uint64, most, near int) (fits bool) {
	c.words, c.bound, c.opened = append(c.words[:0], hole), c.bound[:0], c.opened[:0]
	c.copies.Reset()
	c.binders.Reset()
	c.redex, c.redexCopy, c.headCopy, c.elided, c.left, c.near = redex, 0, 0, false, most, near
	c.queue, c.urgent = c.queue[:0], c.urgent[:0]
	c.enqueue(job{slot, 0, slot})
	for next := 0; !c.elided || near > 0; {
		c.budget.Tick()
		var j job
		switch last := len(c.urgent) - 1; {
		case last >= 0:
			j, c.urgent = c.urgent[last], c.urgent[:last]
		case next < len(c.queue):
			j, next = c.queue[next], next+1
		default:
			return !c.elided
		}
		copied := c.term(j)
		c.words[j.to] = copied
		c.elided = c.elided || copied == hole
	}
	return false
}

func (c *copier) view() heap.View { return heap.View{Wide: c.words, Shapes: c.heap.Shapes} }

func (c *copier) isNear(slot ic32.Loc) bool {
	if c.near == 0 {
		return false
	}
	level := c.levels.Find(slot)
	return level != nil && *level < c.near
}

func (c *copier) enqueue(j job) {
	if j.from < c.end {
		j.home = j.from
	}
	if c.isNear(j.from) {
		c.urgent = limit.Push(c.budget, c.urgent, j)
	} else {
		c.queue = limit.Push(c.budget, c.queue, j)
	}
}

func (c *copier) afford(cost int, j job) bool {
	if cost > c.left && j.to != 0 && !c.isNear(j.from) {
		return false
	}
	c.left -= cost
	return true
}

func (c *copier) alloc(size ic32.Loc) ic32.Loc {
	for range size {
		c.words = limit.Push(c.budget, c.words, hole)
	}
	return ic32.Loc(len(c.words)) - size
}

// term copies one node, and leaves its children for later.
func (c *copier) term(j job) uint64 {
	word := c.at(j.from)
	t := c.resolve(word)
	kind := ic32.KindOf(t)
	if c.keepSharing && t != word && ic32.Val(t) != 0 && !(leaves | ic32.Floating | 1<<ic32.Lam).Has(kind) {
		if c.copies.Find(ic32.Val(t)) == nil {
			shared := c.alloc(1)
			*c.copies.At(c.budget, ic32.Val(t)) = shared
			copied := c.nodeCopy(t, j)
			c.words[shared] = copied
		}
		return ic32.Make[uint64](ic32.Done, *c.copies.Find(ic32.Val(t)))
	}
	copied := c.nodeCopy(t, j)
	isHead := len(c.trail) > 0 && j.from == c.trail[0].Slot
	if isHead {
		c.headCopy = copied
	}
	// References to one definition are all the same word, but only one is the head.
	if t == c.redex && copied != hole && (kind != ic32.Call || isHead) {
		c.redexCopy = copied
	}
	return copied
}

func (c *copier) nodeCopy(t uint64, j job) uint64 {
	kind := ic32.KindOf(t)
	switch {
	case t == hole:
		return t
	case ic32.Floating.Has(kind):
		if c.copies.Find(ic32.Val(t)) == nil {
			if !c.afford(floaterCost, j) {
				return hole
			}
			c.enqueue(job{ic32.Val(t), c.cell(t, j), j.home})
		}
		fallthrough
	case ic32.Variables.Has(kind):
		return ic32.Head(t) | uint64(c.cell(t, j))
	case kind == ic32.Lam, kind == ic32.Clo:
		if !c.afford(1, j) {
			return hole
		}
		if kind != ic32.Lam {
			t = c.lambda(t)
		}
		cell := c.cell(ic32.Make[uint64](ic32.Var, ic32.Val(t)), j)
		c.enqueue(job{ic32.Val(t), cell, j.home})
		return ic32.Head(t) | uint64(cell)
	}
	size := c.heap.Size(t)
	switch {
	case size == 0 && kind == ic32.Call:
		return ic32.Head(t) | uint64(c.alloc(1))
	case size == 0:
		return t
	case !c.afford(int(size), j):
		return hole
	}
	node := c.alloc(size)
	for i := range size {
		c.enqueue(job{ic32.Val(t) + i, node + i, j.home})
	}
	return ic32.Head(t) | uint64(node)
}

// cell is the copy of the word that a variable points to.
func (c *copier) cell(variable uint64, j job) ic32.Loc {
	cell := c.copies.At(c.budget, ic32.Val(variable))
	if *cell == 0 {
		*cell = c.alloc(1)
		c.bound = limit.Push(c.budget, c.bound, binding{variable, *cell, j.home})
	}
	return *cell
}
