package collapse

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/reduce"
)

// walk reduces the branch in hand until it is a superposition, an erasure, or a
// term that has neither inside it.
func (c *Collapser) walk() reduce.Status {
	r := c.r
	c.redex = reduce.Redex{}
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

// spend takes the fuel for a rule or, if there is none, notes that it is due.
func (c *Collapser) spend(outer, inner ic32.Kind, term uint64) bool {
	if c.r.Spend() {
		return true
	}
	c.redex = reduce.Redex{Rule: reduce.Rule{Outer: outer.String()}, Term: term}
	if inner != outer {
		c.redex.Rule.Inner = inner.String()
	}
	return false
}

// enter deals with a term in weak head normal form. A result has no use for the
// names of ~>:
//
//	f ~> g
//	------ RED
//	g
func (c *Collapser) enter(focus *uint64) bool {
	r, t := c.r, *focus
	switch kind := ic32.KindOf(t); {
	case kind == ic32.Red:
		if !c.spend(kind, kind, t) {
			return false
		}
		*focus = r.Words[ic32.Val(t)+1]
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

// leave moves on from a child that is finished. For a node T of any kind:
//
//	T{a,*}                    T{a,&L{b0,b1},c}
//	------ ERA-LAM, ERA-APP   ---------------- SUP-LAM, SUP-APP
//	*                         ! &L{a0,a1} = a; ! &L{c0,c1} = c; &L{T{a0,b0,c0},T{a1,b1,c1}}
func (c *Collapser) leave() bool {
	r := c.r
	parent, _ := r.Parent()
	if *r.Focus() == era {
		if !c.spend(ic32.Era, ic32.KindOf(parent), parent) {
			return false
		}
		c.forgetWaiting()
		r.Ascend()
		*r.Focus() = era
		return true
	}
	if r.Advance() {
		c.phase = descending
		return true
	}
	node := r.Words[ic32.Val(parent):][:ic32.Size(parent, r.Shapes)]
	if c.waiting {
		// A later child may have substituted an earlier one, and the collector would show that.
		for i, word := range node {
			node[i] = r.Resolve(word)
		}
	}
	lifted := -1
	for child := range ic32.Loc(len(node)) {
		if word := reduce.WordOf(parent, child); ic32.KindOf(node[word]) == ic32.Sup {
			lifted = int(word)
			break
		}
	}
	if lifted < 0 {
		r.Ascend()
		return true
	}
	if !c.spend(ic32.Sup, ic32.KindOf(parent), parent) {
		return false
	}
	c.forgetWaiting()
	sup, other := node[lifted], r.Alloc(ic32.Loc(len(node)))
	sides, twin := r.Words[ic32.Val(sup):], r.Words[other:]
	for i, t := range node {
		switch kind := ic32.KindOf(t); {
		case i == lifted:
			node[i], twin[i] = sides[0], sides[1]
		case kind == ic32.Sup:
			node[i], twin[i] = r.Dup(ic32.Label(sup)|ic32.ResultDup, t)
		case c.waiting && kind != ic32.Atom:
			node[i], twin[i] = r.Dup(ic32.Label(sup), t)
		case ic32.Copyable.Has(kind):
			twin[i] = t
		default:
			// A finished term will not change, so both sides can have the one.
			node[i] = r.Node(ic32.Make[uint64](ic32.Done, 0), t)
			twin[i] = node[i]
		}
	}
	sides[0], sides[1] = parent, ic32.Head(parent)|uint64(other)
	r.Ascend()
	*r.Focus() = sup
	return true
}
