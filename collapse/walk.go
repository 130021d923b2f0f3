package collapse

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/reduce"
)

// walk reduces the branch in hand until it is a superposition, an erasure, or a
// term that has neither inside it.
func (c *Collapser) walk() reduce.Status {
	r := c.r
	c.redex = ic32.Redex{}
	if c.phase == normalizing {
		if status := r.Normalize(); status != reduce.Finished {
			return status
		}
		r.Aim(era, 0)
		r.Descend(r.Held[inHand], c.child)
		c.phase, r.Freeze = descending, true
	}
	for {
		if c.phase == descending {
			if status := r.ReduceFocus(); status != reduce.Finished {
				return status
			}
			if !c.enter(r.Focus()) {
				return reduce.Paused
			}
			continue
		}
		if c.visiting && r.Depth() == 2 {
			r.Ascend()
			c.visiting = false
		}
		if r.Depth() == 1 {
			if !c.waiting {
				return reduce.Finished
			}
			if c.visitFreed() {
				continue
			}
			// A rule further on may have substituted a variable that a part waits for.
			if c.forgetWaiting(); c.sinceWaiting == c.progress() || ic32.KindOf(*r.Focus()) == ic32.Sup {
				return reduce.Finished
			}
			c.phase, c.waiting = descending, false
			continue
		}
		if r.Low() {
			return reduce.NeedsRoom
		}
		if !c.leave() {
			return reduce.Paused
		}
	}
}

// enter deals with the term in focus, which is in weak head normal form. It reports
// false if a rule is due, and there is no fuel.
func (c *Collapser) enter(focus *uint64) bool {
	r, t := c.r, *focus
	switch kind := ic32.KindOf(t); {
	case kind == ic32.Red:
		return c.dropRed(focus)
	case r.Stuck == reduce.Flexible:
		if !c.waiting {
			c.waiting, c.sinceWaiting = true, c.progress()
		}
		c.noteWaiting()
		c.phase = ascending
	case kind == ic32.Sup, r.Children(t) == 0:
		c.phase = ascending
	default:
		if kind == ic32.Bound && c.waiting {
			c.free(r.Words[ic32.Val(t)])
		}
		r.Descend(t, 0)
	}
	return true
}

// leave moves on from a child that is finished, and after the last lifts the leftmost
// superposition. It reports false as enter does.
func (c *Collapser) leave() bool {
	r := c.r
	parent, child := r.Parent()
	if *r.Focus() == era {
		return c.liftEra(parent, child)
	}
	if r.Advance() {
		c.phase = descending
		return true
	}
	node := r.Words[ic32.Val(parent):][:ic32.Size(parent, r.Shapes)]
	if c.waiting {
		// A later child may have substituted an earlier one, and the collector would show that.
		for i, word := range node {
			node[i] = r.Substituted(word)
		}
	}
	for child := range child + 1 {
		if ic32.KindOf(node[ic32.ChildWord(parent, child)]) == ic32.Sup {
			return c.liftSup(parent, child, node)
		}
	}
	r.Ascend()
	return true
}
