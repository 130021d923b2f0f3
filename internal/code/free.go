package code

import (
	"iter"
	"slices"

	"github.com/ic/ic/internal/grow"
	"github.com/ic/ic/parse"
)

// free is the variables that a term needs from outside, in ascending order.
func (c *Code) free(term parse.NodeID) []int32 { return c.piece(term).free }

func (c *Code) piece(term parse.NodeID) *piece {
	if known := c.notes[term].piece; known != 0 {
		return c.pieces[known-1]
	}
	// Inner lambdas come first, so that nothing recurses.
	terms := []parse.NodeID{term}
	for i := 0; i < len(terms); i++ {
		for id := range c.outsideLambdas(terms[i]) {
			if id != terms[i] && c.tree.Nodes[id].Kind == parse.Lam && c.notes[id].piece == 0 {
				terms = grow.Push(terms, id)
			}
		}
	}
	var used, bound []int32
	for _, root := range slices.Backward(terms) {
		used, bound = used[:0], bound[:0]
		for id := range c.outsideLambdas(root) {
			switch node := &c.tree.Nodes[id]; {
			case node.Kind == parse.Var:
				used = grow.Push(used, c.plan.Holder(node.Index))
			case node.Kind == parse.Lam && id != root:
				used = append(used, c.free(id)...)
			default:
				for binder, end := node.Binds(); binder < end; binder++ {
					bound = grow.Push(bound, binder)
				}
			}
		}
		c.addPiece(root, without(used, bound))
	}
	return c.piece(term)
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
func (c *Code) outsideLambdas(root parse.NodeID) iter.Seq[parse.NodeID] {
	return func(yield func(parse.NodeID) bool) {
		for pending := append(make([]parse.NodeID, 0, 16), root); len(pending) > 0; {
			id := pending[len(pending)-1]
			if pending = pending[:len(pending)-1]; !yield(id) {
				return
			}
			if id == root || c.tree.Nodes[id].Kind != parse.Lam {
				pending = append(pending, c.tree.Children(id)...)
			}
		}
	}
}
