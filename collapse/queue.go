package collapse

import (
	"iter"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/reduce"
)

// The reducer holds the first and the last link of each queue: one for each key,
// and one of held branches. Then comes the parent of the branch in hand.
const (
	held      = keys
	inHand    = 2 * (held + 1)
	rootCount = inHand + 1
)

const era = uint64(ic32.Era) << 32

// push queues a child of parent, and with siblings the one after it too. A link
// is [parent, child×2 + siblings, next].
func (c *Collapser) push(queue int, parent uint64, child ic32.Loc, siblings bool) {
	r := c.r
	which := ic32.Make[uint64](ic32.Num, 2*child+ic32.Loc(ic32.Truth(siblings)))
	link := r.Node(ic32.MakeExt(ic32.Ctr, ic32.ShapeLink, 0), parent, which, era)
	first, last := &r.Held[2*queue], &r.Held[2*queue+1]
	if *first == era {
		*first = link
	} else {
		r.Words[ic32.Val(*last)+2] = link
	}
	*last = link
	c.filled |= 1 << queue
}

func (c *Collapser) pop(queue int) (parent uint64, child ic32.Loc, siblings bool) {
	first, last := &c.r.Held[2*queue], &c.r.Held[2*queue+1]
	link := *first
	if *first = c.r.Words[ic32.Val(link)+2]; *first == era {
		*last = era
		c.filled &^= 1 << queue
	}
	return c.entry(link)
}

func (c *Collapser) entry(link uint64) (parent uint64, child ic32.Loc, siblings bool) {
	words := c.r.Words[ic32.Val(link):]
	return words[0], ic32.Val(words[1]) / 2, words[1]%2 == 1
}

// Pending yields the slots of the branches that are queued, in their order.
func (c *Collapser) Pending() iter.Seq[ic32.Loc] {
	return func(yield func(ic32.Loc) bool) {
		r := c.r
		if c.siblings && !yield(reduce.Slot(r.Held[inHand], 1)) {
			return
		}
		for key := range keys {
			for link := r.Held[2*key]; link != era; link = r.Words[ic32.Val(link)+2] {
				parent, child, siblings := c.entry(link)
				if !yield(reduce.Slot(parent, child)) || siblings && !yield(reduce.Slot(parent, child+1)) {
					return
				}
			}
		}
	}
}

// release makes the held branches the first queue, which is empty.
func (c *Collapser) release() {
	roots := c.r.Held
	roots[0], roots[1], roots[2*held], roots[2*held+1] = roots[2*held], roots[2*held+1], era, era
	c.filled = 1
}
