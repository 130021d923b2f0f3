package sharing

import (
	"github.com/ic/ic/internal/graph"
	"github.com/ic/ic/parse"
)

// findHolds leads from a class to its fields and its functions, from a function to
// the classes that it captures, and from a stuck term to its operands.
func (a *analysis) findHolds() *graph.Graph {
	tree, holds := a.tree, graph.New(a.tree.Budget, a.vertices())
	for c := range a.classes() {
		for p, inner := range a.components.of(c) {
			if p >= firstField {
				holds.Add(c, a.find(inner))
			}
		}
	}
	for _, id := range a.found.order {
		c, kind := a.ofNode(id), tree.Nodes[id].Kind
		if kind == parse.Lam || kind == parse.Mat {
			holds.Add(c, a.term(id))
		}
		if kind == parse.Mat || a.opaque[c] && kind != parse.Lam && kind != parse.Let && kind != parse.Dup {
			for _, child := range tree.Children(id) {
				holds.Add(c, a.ofNode(child))
			}
		}
	}
	a.addCaptures(holds)
	return holds
}

// addCaptures leads from each function to the classes of its free variables.
//
// Under n nested lambdas, one edge for each would be quadratic. So each function
// also has a span: a vertex that it and some of those around it lead to. Spans
// have the lengths 1, 1, 3, 1, 1, 3, 7, … as in a skew binary list, and a few of
// them cover the path from any use up to its binder.
func (a *analysis) addCaptures(holds *graph.Graph) {
	type function struct {
		own, span vertex
		pastSpan  int32 // the depth of the first function around it that its span leaves out
	}
	tree, span := a.tree, a.term(parse.NodeID(a.nodes))
	around := table[function](tree, len(a.functions)+1) // by depth, from 1
	depths, boundAt := table[int32](tree, a.nodes), table[int32](tree, len(tree.Binders))
	for _, id := range a.found.order {
		node, depth := &tree.Nodes[id], depths[id]
		if node.Kind == parse.Lam || node.Kind == parse.Mat {
			f, outer := function{a.term(id), span, depth}, around[depth]
			holds.Add(f.own, span)
			if next := around[outer.pastSpan]; outer.pastSpan > 0 && depth-outer.pastSpan == outer.pastSpan-next.pastSpan {
				f.pastSpan = next.pastSpan
				holds.Add(outer.span, span)
				holds.Add(next.span, span)
			}
			depth, span = depth+1, span+1
			around[depth] = f
		}
		for binder, end := node.Binds(); binder < end; binder++ {
			if !tree.Binders[binder].Escapes {
				boundAt[binder] = depth
			}
		}
		for _, child := range tree.Children(id) {
			depths[child] = depth
		}
		for node.Kind == parse.Var && depth > boundAt[node.Index] {
			if f := around[depth]; f.pastSpan >= boundAt[node.Index] {
				holds.Add(f.span, a.ofNode(id))
				depth = f.pastSpan
			} else {
				holds.Add(f.own, a.ofNode(id))
				depth--
			}
		}
	}
}

func (a *analysis) findParts() *graph.Graph {
	parts := graph.New(a.tree.Budget, a.classes())
	for c := range a.classes() {
		for _, inner := range a.components.of(c) {
			parts.Add(c, a.find(inner))
		}
	}
	return parts
}

func (a *analysis) findRuns() *graph.Graph { return a.withCode(a.holds().Extended(0)) }

// withCode adds edges from each term to its children, and to the definition that it names.
func (a *analysis) withCode(g *graph.Graph) *graph.Graph {
	for _, id := range a.found.order {
		if node := &a.tree.Nodes[id]; node.Kind == parse.Ref {
			g.Add(a.term(id), a.term(a.tree.Defs[node.Index].Body))
		}
		for _, child := range a.tree.Children(id) {
			g.Add(a.term(id), a.term(child))
		}
	}
	return g
}

func (a *analysis) findHeld() []bool {
	held := table[bool](a.tree, a.vertices())
	if a.found.has(parse.Red) {
		// Both halves of f ~> g read each argument.
		for _, id := range a.found.order {
			held[a.ofNode(id)] = held[a.ofNode(id)] || a.tree.Nodes[id].Kind == parse.Red
		}
		a.parts().Spread(held[:a.classes()])
	}
	for _, binder := range a.found.repeated {
		held[a.ofBinder(binder)] = true
	}
	a.holds().Spread(held)
	return held
}
