package sharing

import (
	"slices"

	"github.com/ic/ic/parse"
)

// scopes is where a program's variables are bound.
type scopes struct {
	rank   []int32        // by node: its place in preorder
	binder []parse.NodeID // by binder: the node that declares it
	// innermost is, by node, the binder node of its innermost free variable, or
	// parse.None. A variable that is used out of scope is not counted.
	innermost []parse.NodeID
}

func findScopes(found *survey) *scopes {
	tree := found.tree
	s := &scopes{
		rank: table[int32](tree, len(tree.Nodes)), binder: table[parse.NodeID](tree, len(tree.Binders)),
		innermost: table[parse.NodeID](tree, len(tree.Nodes)),
	}
	parent := table[parse.NodeID](tree, len(tree.Nodes))
	// The uses of each variable are a linked list, of each node plus 1.
	lastUse, earlierUse := table[parse.NodeID](tree, len(tree.Binders)), table[parse.NodeID](tree, len(tree.Nodes))
	for rank, id := range found.order {
		tree.Budget.Tick()
		s.rank[id], s.innermost[id] = int32(rank), parse.None
		if node := &tree.Nodes[id]; node.Kind == parse.Var && !tree.Binders[node.Index].Escapes {
			lastUse[node.Index], earlierUse[id] = id+1, lastUse[node.Index]
		}
		for _, child := range tree.Children(id) {
			parent[child] = id
		}
	}
	// Binders are taken from the inside out. The path from a use up to its binder
	// is then cut short, so that no later variable walks it again.
	for _, id := range slices.Backward(found.order) {
		for binder, end := tree.Nodes[id].Binds(); binder < end; binder++ {
			s.binder[binder] = id
			for use := lastUse[binder]; use != 0; use = earlierUse[use-1] {
				for at := use - 1; s.rank[at] > s.rank[id]; at, parent[at] = parent[at], id {
					if tree.Budget.Tick(); s.innermost[at] == parse.None {
						s.innermost[at] = id
					}
				}
			}
		}
	}
	return s
}

// unscopedTerms marks the nodes that bind, at any depth, a variable that is used
// outside them.
func (a *analysis) unscopedTerms() []bool {
	tree, rank := a.tree, a.scopes().rank
	// Each node has the ranks of its own last node, and of the first and last uses of what it binds.
	type extent struct{ end, firstUse, lastUse int32 }
	extents, usedAt := table[extent](tree, a.nodes), table[int32](tree, len(tree.Binders))
	for _, id := range a.found.order {
		if node := &tree.Nodes[id]; node.Kind == parse.Var {
			usedAt[node.Index] = rank[id]
		}
	}
	unscoped := table[bool](tree, a.nodes)
	for _, id := range slices.Backward(a.found.order) {
		tree.Budget.Tick()
		e := extent{rank[id], rank[id], rank[id]}
		for binder, end := tree.Nodes[id].Binds(); binder < end; binder++ {
			if tree.Binders[binder].Escapes {
				e.firstUse, e.lastUse = min(e.firstUse, usedAt[binder]), max(e.lastUse, usedAt[binder])
			}
		}
		for _, child := range tree.Children(id) {
			inner := extents[child]
			e = extent{inner.end, min(e.firstUse, inner.firstUse), max(e.lastUse, inner.lastUse)}
		}
		extents[id], unscoped[id] = e, e.firstUse < rank[id] || e.lastUse > e.end
	}
	return unscoped
}
