package sharing

import (
	"github.com/ic/ic/internal/graph"
	"github.com/ic/ic/parse"
)

// flows is where the program's own labels may go. The slices are by class.
type flows struct {
	// superposed has the labels of the superpositions that a value may be.
	superposed []labelSet
	// dupped has those of the dups that may meet it. Most are not written: in
	// (&L{f,g} a), APP-SUP dups a.
	dupped []labelSet
	// entered says, by vertex, that a value may be or hold the superposition that
	// DUP-LAM leaves at a variable, or one that comes of it.
	entered []bool
}

func (a *analysis) dupped(c class) labelSet {
	if !a.found.writesLabels() {
		return 0
	}
	return a.flows().dupped[c]
}

func (a *analysis) findFlows() *flows {
	// A vertex of holds stands for its being dupped.
	tree, leads := a.tree, a.holds().Extended(2*a.classes())
	superposed := func(c class) vertex { return a.vertices() + a.find(c) }
	// === and host functions look for superpositions at any depth.
	deeplySuperposed := func(c class) vertex { return a.classes() + superposed(c) }
	labels := table[labelSet](tree, leads.Size())
	for c := range a.classes() {
		leads.Add(superposed(c), deeplySuperposed(c))
		for _, inner := range a.components.of(c) {
			leads.Add(deeplySuperposed(inner), deeplySuperposed(c))
		}
		if from, to, isFunction := a.signature(c); isFunction {
			leads.Add(superposed(c), from) // APP-SUP
			leads.Add(superposed(c), superposed(to))
			leads.Add(c, superposed(from)) // DUP-LAM
			leads.Add(c, to)
		}
	}
	for _, id := range a.found.order {
		node, children, self := &tree.Nodes[id], tree.Children(id), a.ofNode(id)
		// distribute is for a node that dups all else that it has, if operand is superposed.
		distribute := func(operand class, result class, others ...parse.NodeID) {
			leads.Add(superposed(operand), superposed(result))
			for _, other := range others {
				leads.Add(superposed(operand), a.ofNode(other))
			}
		}
		switch node.Kind {
		case parse.Sup, parse.DynSup:
			labels[superposed(self)] |= labelsOf(node)
		case parse.Dup, parse.DynDup:
			labels[a.copiedBy(id)] |= labelsOf(node)
		}
		switch node.Kind {
		case parse.Mat:
			subject, outcome, _ := a.signature(self)
			distribute(subject, outcome, children...)
		case parse.Op:
			distribute(class(children[1]), self, children[0])
			fallthrough
		case parse.Suc, parse.Swi, parse.DynSup, parse.DynDup:
			distribute(class(children[0]), self, children[1:]...)
		}
		if node.Kind == parse.Prim || isComparison(node) {
			for _, child := range children {
				leads.Add(deeplySuperposed(class(child)), superposed(self))
				leads.Add(superposed(self), a.ofNode(child))
			}
		}
	}
	graph.Gather(leads.Reversed(), labels)

	entered := table[bool](tree, leads.Size())
	for _, id := range a.functions {
		if node := &tree.Nodes[id]; node.Kind == parse.Lam && labels[a.ofNode(id)] != 0 {
			entered[superposed(a.ofBinder(node.Index))] = true
		}
	}
	leads.Spread(entered)
	holders := table[bool](tree, a.vertices())
	copy(holders, entered[a.vertices():][:a.classes()])
	a.holders().Spread(holders)
	return &flows{superposed: labels[a.vertices():][:a.classes()], dupped: labels[:a.classes()], entered: holders}
}
