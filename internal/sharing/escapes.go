package sharing

import (
	"math"
	"slices"

	"github.com/ic/ic/internal/graph"
	"github.com/ic/ic/parse"
)

// Note [Leaks]. DUP-LAM with the label L turns a variable into &L{x0,x1}, and trusts
// that the dup on the body will give x0 to the first copy and x1 to the second. Two
// things in the function's code can break that, and the label then leaks:
//
//	λx.&L{7,x}               the second copy is λx1.&L{x0,x1}
//	λx.! &L{a,b} = x; a      the second copy is λx1.x0
//
// A fork does both, and they cancel: in λx.! &L{a,b} = x; &L{a,b} each side keeps
// to its own. A superposition or dup that sees nothing of any such variable is
// harmless too.

// conflicts is the labels that may dup a lambda, and cannot copy its closure whole:
// those that its code uses, and those that leak from a function that it holds. If f
// is λx.&L{7,x}, the second side of λy.(f 1) gives 1, while that of f does not.
func (a *analysis) conflicts(lambda parse.NodeID) labelSet {
	dupped := a.dupped(a.ofNode(lambda))
	if dupped == 0 || a.tree.Nodes[lambda].Kind != parse.Lam {
		return 0
	}
	return dupped&a.makes()[a.term(lambda)] | a.leaking(lambda)
}

// leaking is the labels that may dup a lambda, and leak from it.
func (a *analysis) leaking(lambda parse.NodeID) labelSet {
	dupped := a.dupped(a.ofNode(lambda))
	if dupped == 0 || a.tree.Nodes[lambda].Kind != parse.Lam {
		return 0
	}
	return dupped & a.leaks()[a.term(lambda)]
}

func (a *analysis) findMakes() []labelSet {
	makes := table[labelSet](a.tree, a.vertices())
	for _, id := range a.found.order {
		makes[a.term(id)] = labelsOf(&a.tree.Nodes[id])
	}
	graph.Gather(a.withCode(graph.New(a.tree.Budget, a.vertices())), makes)
	// Every dup enters a closure that has a record.
	for id := range a.tree.Preorder(a.found.deep...) {
		makes[a.term(id)] = allLabels
	}
	return makes
}

// branch is one side of a superposition or a dup.
type branch struct {
	node parse.NodeID
	side int32
}

func (a *analysis) findLeaks() []labelSet {
	tree, entered := a.tree, a.flows().entered
	leaks := table[labelSet](tree, a.vertices())
	// A depth counts the sides of superpositions around a node, which are in around.
	depths, boundAt := table[int32](tree, a.nodes), table[int32](tree, len(tree.Binders))
	around, sides := table[branch](tree, a.nodes+1), table[branch](tree, a.nodes)
	dups := table[branch](tree, len(tree.Binders)) // with side + 1, so that 0 is for other variables
	// crosses is the least depth from which a node's variables come, other than by a fork.
	crosses := table[int32](tree, a.nodes)
	for _, id := range a.found.order {
		tree.Budget.Tick()
		node, children, depth := &tree.Nodes[id], tree.Children(id), depths[id]
		if crosses[id] = math.MaxInt32; sides[id].side != 0 {
			around[depth] = sides[id]
		}
		for binder, end := node.Binds(); binder < end; binder++ {
			if boundAt[binder] = depth; tree.Binders[binder].Escapes {
				leaks[a.term(id)] = allLabels // it leaves by itself, so a dup of its function shows
			}
		}
		for _, child := range children {
			depths[child] = depth
		}
		switch node.Kind {
		case parse.Sup, parse.DynSup:
			for i, child := range children[len(children)-2:] {
				depths[child], sides[child] = depth+1, branch{id, int32(i) + 1}
			}
		case parse.Dup:
			dups[node.Index], dups[node.Index+1] = branch{id, 1}, branch{id, 2}
		case parse.DynDup:
			dups[tree.Nodes[children[2]].Index] = branch{id, 1}
			dups[tree.Nodes[tree.Children(children[2])[0]].Index] = branch{id, 2}
		case parse.Var:
			if tree.Binders[node.Index].Escapes {
				leaks[a.term(id)] = allLabels
			} else if entered[a.ofNode(id)] {
				crosses[id] = boundAt[node.Index]
				if dup := dups[node.Index]; dup.side != 0 && depth > crosses[id] && a.isFork(dup, around[crosses[id]+1]) {
					crosses[id]++
				} else if dup.side != 0 {
					leaks[a.term(dup.node)] |= labelsOf(&tree.Nodes[dup.node])
				}
			}
		}
	}
	for _, id := range slices.Backward(a.found.order) {
		for _, child := range tree.Children(id) {
			crosses[id] = min(crosses[id], crosses[child])
			if sides[child].side != 0 && crosses[child] <= depths[id] {
				leaks[a.term(id)] |= labelsOf(&tree.Nodes[id])
			}
		}
	}
	graph.Gather(a.runs(), leaks)
	return leaks
}

// isFork reports whether a dup and a superposition are sure to have the same side
// and the same label.
func (a *analysis) isFork(dup, sup branch) bool {
	first, second := &a.tree.Nodes[dup.node], &a.tree.Nodes[sup.node]
	if first.Kind == parse.DynDup && second.Kind == parse.DynSup {
		label := a.tree.Children(dup.node)[0]
		first, second = &a.tree.Nodes[label], &a.tree.Nodes[a.tree.Children(sup.node)[0]]
		sameVariable := first.Kind == parse.Var && second.Kind == parse.Var && first.Index == second.Index
		sameNumber := first.Kind == parse.Num && second.Kind == parse.Num && first.Value == second.Value
		return dup.side == sup.side && (sameNumber || sameVariable && a.flows().superposed[a.ofNode(label)] == 0)
	}
	return dup.side == sup.side && first.Kind == parse.Dup && second.Kind == parse.Sup && first.Value == second.Value
}
