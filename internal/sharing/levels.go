package sharing

import (
	"maps"
	"slices"

	"github.com/ic/ic/internal/graph"
	"github.com/ic/ic/parse"
)

// findClash returns a variable that dups with fixed labels might copy
// wrongly, or -1 if there is none.
//
// Dups are right if the term is stratified, as in elementary affine logic: each
// node has a depth, each class that may hold a function has a level, and
//
//   - a function or constructor is built and taken apart at its class's level;
//   - a class lies at least as deep as the class that it is part of, the node
//     that gives it and the node that takes it;
//   - a node lies at least as deep as the binders of its free variables;
//   - a stuck term's class lies no deeper than its operand's, since reading back
//     copies it through and through;
//   - written dups with one label lie at one depth;
//   - a repeated variable's class lies deeper than its binder, and that of a
//     written dup's variables deeper than the dup.
//
// Only the last is strict, so there is a solution unless it closes a cycle.
func (t *typing) findClash() int32 {
	tree := t.found.tree
	depth := func(id parse.NodeID) int32 { return int32(len(t.parent)) + int32(id) }
	atMost := graph.New(len(t.parent) + len(tree.Nodes))
	equal := func(id parse.NodeID, c class) {
		if c = t.find(c); t.higher[c] {
			atMost.Add(depth(id), c)
			atMost.Add(c, depth(id))
		}
	}
	within := func(vertex int32, c class) {
		if c = t.find(c); t.higher[c] {
			atMost.Add(vertex, c)
		}
	}
	for c := range class(len(t.parent)) {
		for p, inner := range t.components.of(c) {
			within(c, inner)
			if t.opaque[c] && p == result {
				within(t.find(inner), c)
			}
		}
	}
	for _, pair := range t.stuckWith {
		if t.opaque[t.find(pair[0])] {
			within(t.find(pair[1]), pair[0])
		}
	}
	for _, e := range t.eliminated {
		equal(e.node, e.class)
	}

	order := t.found.order
	parent, binderNode := make([]parse.NodeID, len(tree.Nodes)), make([]parse.NodeID, len(tree.Binders))
	uses := make([][]parse.NodeID, len(tree.Binders))
	for _, id := range order {
		node := &tree.Nodes[id]
		switch node.Kind {
		case parse.Lam, parse.Mat, parse.Ctr:
			equal(id, class(id))
		case parse.Var:
			uses[node.Index] = append(uses[node.Index], id)
		}
		within(depth(id), class(id))
		for _, child := range tree.Children(id) {
			parent[child] = id
			within(depth(id), class(child))
		}
	}
	// Only a node's innermost free variable needs an edge, since that binder is
	// itself on the way to the others. So take binders from the inside out, and
	// skip the nodes that have an edge already.
	bounded := make([]bool, len(tree.Nodes))
	rank := make([]int32, len(tree.Nodes))
	for i, id := range order {
		rank[id] = int32(i)
	}
	var trail []parse.NodeID
	for _, id := range slices.Backward(order) {
		for binder, end := tree.Nodes[id].Binds(); binder < end; binder++ {
			binderNode[binder] = id
			for _, at := range uses[binder] {
				for trail = trail[:0]; rank[at] > rank[id]; at = parent[at] {
					if !bounded[at] {
						bounded[at] = true
						atMost.Add(depth(id), depth(at))
					}
					trail = append(trail, at)
				}
				for _, passed := range trail {
					parent[passed] = id
				}
			}
		}
	}

	var copies []copying
	for _, binder := range t.copiedFunctions() {
		copies = append(copies, copying{binder, binderNode[binder]})
	}
	for _, dups := range t.writtenCopies(binderNode) {
		for i, dup := range dups {
			atMost.Add(depth(dup.at), depth(dups[(i+1)%len(dups)].at))
			if t.higher[t.ofBinder(dup.binder)] {
				copies = append(copies, dup)
			}
		}
	}
	for _, c := range copies {
		atMost.Add(depth(c.at), t.ofBinder(c.binder))
	}
	cycles := atMost.Components()
	for _, c := range copies {
		if cycles[depth(c.at)] == cycles[t.ofBinder(c.binder)] {
			return c.binder
		}
	}
	return -1
}

// copying is a variable that dups copy, and the node at whose depth they do.
type copying struct {
	binder int32
	at     parse.NodeID
}

// writtenCopies groups the written dups by label, for the labels that may copy a
// function. Dups float, so that of a variable is where the variable is bound.
func (t *typing) writtenCopies(binderNode []parse.NodeID) map[uint32][]copying {
	if !t.dupsFunctions {
		return nil
	}
	tree, at, byLabel := t.found.tree, slices.Clone(binderNode), map[uint32][]copying{}
	for _, id := range t.found.order {
		if node := &tree.Nodes[id]; node.Kind == parse.Dup {
			if value := &tree.Nodes[tree.Children(id)[0]]; value.Kind == parse.Var {
				at[node.Index], at[node.Index+1] = at[value.Index], at[value.Index]
			}
			byLabel[node.Value] = append(byLabel[node.Value], copying{node.Index, at[node.Index]})
		}
	}
	maps.DeleteFunc(byLabel, func(_ uint32, dups []copying) bool {
		return !slices.ContainsFunc(dups, func(dup copying) bool { return t.higher[t.ofBinder(dup.binder)] })
	})
	return byLabel
}
