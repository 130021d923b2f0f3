package sharing

import "github.com/ic/ic/parse"

// iterable reports whether a class's functions can take their own results.
func (a *analysis) iterable(c class) bool {
	from, to, isFunction := a.signature(c)
	return isFunction && from == to
}

// findComposed marks the iterable classes that have a function which holds another
// such, as λx.(f (f x)) does. Only their copies can gain more than a constant
// factor from sharing a body.
func (a *analysis) findComposed() []bool {
	holders, composed := table[bool](a.tree, a.vertices()), table[bool](a.tree, a.classes())
	for _, id := range a.functions {
		if c := a.ofNode(id); a.iterable(c) {
			holders[c] = true
		}
	}
	a.holders().Spread(holders)
	for _, id := range a.functions {
		if c := a.ofNode(id); a.iterable(c) && holders[a.term(id)] {
			composed[c] = true
		}
	}
	return composed
}

// growing marks, by vertex, what holds a function whose compositions grow. It tries
// those that some classes hold.
func (a *analysis) growing(classes []bool) []bool {
	tried, grows := table[bool](a.tree, a.vertices()), table[bool](a.tree, a.vertices())
	copy(tried, classes)
	a.holds().Spread(tried)
	trial := a.newTrial()
	for _, id := range a.functions {
		grows[a.term(id)] = tried[a.term(id)] && a.iterable(a.ofNode(id)) && !trial.fuses(id)
	}
	a.holders().Spread(grows)
	return grows
}

// irregular marks, by vertex, what may run code or take values that levels do not
// describe: variables out of scope, labelled functions, functions that are
// compared, and recursion under a switch that may be stuck.
func (a *analysis) irregular() []bool {
	tree, irregular := a.tree, table[bool](a.tree, a.vertices())
	for _, c := range a.inspected {
		irregular[a.find(c)] = true
	}
	a.parts().Spread(irregular[:a.classes()])
	for _, pair := range a.guardedBy {
		// Only a reference's class is a node's.
		if int(pair[1]) < a.nodes && a.stuck()[a.find(pair[0])] {
			irregular[a.term(parse.NodeID(pair[1]))] = true
		}
	}
	for _, id := range a.found.order {
		node := &tree.Nodes[id]
		escapes := node.Kind == parse.Var && tree.Binders[node.Index].Escapes
		for binder, end := node.Binds(); binder < end; binder++ {
			escapes = escapes || tree.Binders[binder].Escapes
		}
		irregular[a.term(id)] = irregular[a.term(id)] || escapes || irregular[a.ofNode(id)]
	}
	a.runs().Reversed().Spread(irregular)
	return irregular
}
