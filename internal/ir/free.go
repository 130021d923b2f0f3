package ir

import (
	"slices"

	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/parse"
)

// piece is what is known of a term that has code of its own.
type piece struct {
	// free is the variables that it needs from outside, in ascending order.
	free  []int32
	shape uint32 // 0 until it is needed
}

// piece finds a term's free variables, and those of the lambdas in it. The result
// is valid until the next call.
func (p *Program) piece(term parse.NodeID) *piece {
	if known := p.notes[term]; known != 0 {
		return &p.pieces[known-1]
	}
	// A negated node stands for the end of a lambda, or of the term. The variables
	// used and bound since it began are then the last in their lists.
	type start struct{ used, bound int }
	starts, used, bound := make([]start, 0, 8), make([]int32, 0, 32), make([]int32, 0, 16)
	for p.pending = append(p.pending[:0], term); len(p.pending) > 0; {
		p.budget.Tick()
		id := p.pending[len(p.pending)-1]
		if p.pending = p.pending[:len(p.pending)-1]; id < 0 {
			from := starts[len(starts)-1]
			free := without(used[from.used:], bound[from.bound:])
			starts, used, bound = starts[:len(starts)-1], used[:from.used+len(free)], bound[:from.bound]
			p.budget.Charge(bytesPerVar * len(free))
			p.pieces = limit.Push(p.budget, p.pieces, piece{free: p.captured.Clone(free)})
			p.notes[^id] = uint32(len(p.pieces))
			continue
		}
		node, children := &p.tree.Nodes[id], p.tree.Children(id)
		switch {
		case node.Kind == parse.Lam && p.notes[id] != 0:
			free := p.pieces[p.notes[id]-1].free
			used = append(limit.Room(p.budget, used, len(free)), free...)
			continue
		case node.Kind == parse.Lam && !p.plan.IsUnscoped(id), id == term:
			starts = limit.Push(p.budget, starts, start{len(used), len(bound)})
			p.pending = limit.Push(p.budget, p.pending, ^id)
		}
		if node.Kind == parse.Var {
			used = limit.Push(p.budget, used, p.plan.Holder(node.Index))
		}
		for binder, end := node.Binds(); binder < end; binder++ {
			bound = limit.Push(p.budget, bound, binder)
		}
		p.pending = append(limit.Room(p.budget, p.pending, len(children)), children...)
	}
	return p.piece(term)
}

// without sorts both lists, and leaves at the start of the first what is only in it.
func without(used, bound []int32) []int32 {
	slices.Sort(used)
	slices.Sort(bound)
	return slices.DeleteFunc(slices.Compact(used), func(binder int32) bool {
		_, isBound := slices.BinarySearch(bound, binder)
		return isBound
	})
}
