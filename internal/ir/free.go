package ir

import (
	"iter"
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
	// Inner lambdas come first, so that nothing recurses.
	terms := []parse.NodeID{term}
	for i := 0; i < len(terms); i++ {
		for id := range p.outsideLambdas(terms[i]) {
			if id != terms[i] && p.tree.Nodes[id].Kind == parse.Lam && p.notes[id] == 0 {
				terms = limit.Push(p.budget, terms, id)
			}
		}
	}
	var used, bound []int32
	for _, root := range slices.Backward(terms) {
		used, bound = used[:0], bound[:0]
		for id := range p.outsideLambdas(root) {
			switch node := &p.tree.Nodes[id]; {
			case node.Kind == parse.Var:
				used = limit.Push(p.budget, used, p.plan.Holder(node.Index))
			case node.Kind == parse.Lam && id != root:
				free := p.piece(id).free
				used = append(limit.Room(p.budget, used, len(free)), free...)
			default:
				for binder, end := node.Binds(); binder < end; binder++ {
					bound = limit.Push(p.budget, bound, binder)
				}
			}
		}
		free := without(used, bound)
		p.budget.Charge(bytesPerVar * len(free))
		p.pieces = limit.Push(p.budget, p.pieces, piece{free: free})
		p.notes[root] = uint32(len(p.pieces))
	}
	return p.piece(term)
}

// without sorts both lists, and returns a new one of what is only in the first.
func without(used, bound []int32) []int32 {
	slices.Sort(used)
	slices.Sort(bound)
	return slices.Clone(slices.DeleteFunc(slices.Compact(used), func(binder int32) bool {
		_, isBound := slices.BinarySearch(bound, binder)
		return isBound
	}))
}

// outsideLambdas visits the nodes of a term, but not those inside its inner lambdas.
func (p *Program) outsideLambdas(root parse.NodeID) iter.Seq[parse.NodeID] {
	return func(yield func(parse.NodeID) bool) {
		for pending := append(make([]parse.NodeID, 0, 16), root); len(pending) > 0; {
			p.budget.Tick()
			id := pending[len(pending)-1]
			if pending = pending[:len(pending)-1]; !yield(id) {
				return
			}
			if id == root || p.tree.Nodes[id].Kind != parse.Lam {
				pending = append(pending, p.tree.Children(id)...)
			}
		}
	}
}
