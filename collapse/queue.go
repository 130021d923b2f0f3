package collapse

import "github.com/ic/ic/ic32"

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
	link := c.r.Words[ic32.Val(*first):]
	if *first = link[2]; *first == era {
		*last = era
		c.filled &^= 1 << queue
	}
	return link[0], ic32.Val(link[1]) / 2, link[1]%2 == 1
}

// release makes the held branches the first queue, which is empty.
func (c *Collapser) release() {
	roots := c.r.Held
	roots[0], roots[1], roots[2*held], roots[2*held+1] = roots[2*held], roots[2*held+1], era, era
	c.filled = 1
}
