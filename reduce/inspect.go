package reduce

import "github.com/ic/ic/ic32"

// Link is a word of the heap on the way to the head, and the wide term that
// belongs in it. What the word holds may be a hole, or stale.
type Link struct {
	Slot ic32.Loc
	Term uint64
}

// Trail appends the links from the head outwards, down the spine and then up the
// path, until there are most of them.
func (r *Reducer[W]) Trail(links []Link, most int) []Link {
	above := ic32.Convert[uint64](r.head)
	for top := r.Top; r.reducing && top > r.floor+1 && len(links) < most; top-- {
		frame := ic32.Convert[uint64](r.Stack[top-1])
		if ic32.KindOf(frame) == ic32.Ret {
			// Code that is under way is no term.
			above, top = ic32.Hole[uint64](), top-ic32.Loc(ic32.Ext(frame))
			continue
		}
		links, above = append(links, Link{ic32.Val(frame), above}), frame
	}
	for floor := r.floor; floor > 0 && len(links) < most; floor -= 2 {
		parent := r.Stack[floor-2]
		slot := Slot(parent, ic32.Val(r.Stack[floor-1]))
		if floor < r.floor || !r.reducing {
			above = ic32.Convert[uint64](r.Words[slot])
		}
		links = append(links, Link{slot, above})
	}
	return links
}

// Redex is the rule that is due in a reducer that has paused, and the nodes that it
// is due between. There is none while the reducer counts the work of a task.
func (r *Reducer[W]) Redex() ic32.Redex {
	if r.due == ic32.NoRule {
		return ic32.Redex{}
	}
	view := r.View()
	inner, outer := view.Resolve(ic32.Convert[uint64](r.head)), ic32.Convert[uint64](r.Stack[r.Top-1])
	if r.due.Unary() {
		return ic32.Redex{Rule: r.due, Name: r.due.Name("", ""), Term: inner}
	}
	name := ic32.NodeName(outer)
	if is(outer, ic32.Case) && r.wide.isUse(view.At(ic32.Val(outer)+1)) {
		name = ic32.Use
	}
	redex := ic32.Redex{Rule: r.due, Name: r.due.Name(name, ic32.NodeName(inner)), Term: outer}
	for ic32.ChildWord(outer, redex.Child) != 0 {
		redex.Child++
	}
	return redex
}
