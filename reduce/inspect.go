package reduce

import (
	"slices"

	"github.com/ic/ic/ic32"
)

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
		slot := ic32.Val(parent) + WordOf(parent, ic32.Val(r.Stack[floor-1]))
		if floor < r.floor || !r.reducing {
			above = ic32.Convert[uint64](r.Words[slot])
		}
		links = append(links, Link{slot, above})
	}
	return links
}

// IsWellFormed reports whether a rule's name is one that a [Redex] could spell.
func (r Rule) IsWellFormed() bool {
	if r.Inner == "" {
		return slices.Contains([]string{"REF", "READ", "INC", "RED"}, r.Outer)
	}
	nodes := []string{"EQL", "AND", "OR", "USE", "VAL"}
	for kind := range ic32.Dup1 {
		nodes = append(nodes, kind.String())
	}
	return r.Outer != "" && slices.Contains(nodes, r.Outer) && slices.Contains(nodes, r.Inner)
}
