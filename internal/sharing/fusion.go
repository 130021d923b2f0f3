package sharing

import (
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/parse"
)

// manyCalls is how many calls one call of a composition must come to, before dups
// cost less than closures do.
const manyCalls = 32

// iterable reports whether a class's functions can take their own results.
func (a *analysis) iterable(c class) bool {
	from, to, isFunction := a.signature(c)
	return isFunction && from == to
}

// compositions are the functions that hold others like them, as λx.(f (f x)) does.
// Only their copies can gain more than a constant factor from sharing a body.
type compositions struct {
	// calls is, by class, the most calls that one call may come to, up to manyCalls.
	// It is 0 for a class that has no composition.
	calls []int
	// doublers has, for a class that is not iterable, a lambda that uses one captured
	// function of that class twice, such as λx.λk.(f x λy.(f y k)).
	doublers map[class]parse.NodeID
}

// capture is a lambda's use of a function from outside it.
type capture struct {
	lambda parse.NodeID
	used   class
	// called says that the use is a call, made once. A function that is passed on may
	// be called any number of times.
	called bool
}

func (a *analysis) findCompositions() *compositions {
	tree, found := a.tree, &compositions{calls: table[int](a.tree, a.classes())}
	holdsIterable := table[bool](tree, a.vertices())
	for _, id := range a.functions {
		holdsIterable[a.ofNode(id)] = a.iterable(a.ofNode(id))
	}
	a.holders().Spread(holdsIterable)

	captures, calls := a.findCaptures(found), table[int](tree, a.nodes)
	for changed := true; changed; {
		changed = false
		for _, c := range captures {
			calls[c.lambda] = 1
		}
		for _, c := range captures {
			if tree.Budget.Tick(); c.called {
				calls[c.lambda] += max(found.calls[c.used], 1)
			} else {
				calls[c.lambda] = manyCalls
			}
		}
		for _, id := range a.functions {
			c, most := a.ofNode(id), min(calls[id], manyCalls)
			if _, doubles := found.doublers[c]; doubles || most == 0 && a.iterable(c) && holdsIterable[a.term(id)] {
				most = manyCalls // it holds them in data or in other functions
			}
			if tree.Budget.Tick(); most > found.calls[c] {
				found.calls[c], changed = most, true
			}
		}
	}
	return found
}

// findCaptures lists the uses of iterable functions in the iterable lambdas that
// capture them, and notes the doublers.
func (a *analysis) findCaptures(found *compositions) (captures []capture) {
	const farthest = 8 // of the lambdas around a use
	tree := a.tree
	// Each of these holds a node plus 1: the innermost lambda around a node, the one
	// around a binder, and the latest lambda of a variable's own class to use it.
	around, boundIn, usedIn := table[parse.NodeID](tree, a.nodes), table[parse.NodeID](tree, len(tree.Binders)), table[parse.NodeID](tree, len(tree.Binders))
	applied := table[bool](tree, a.nodes)
	for _, id := range a.found.order {
		tree.Budget.Tick()
		node, inner := &tree.Nodes[id], around[id]
		if node.Kind == parse.Lam {
			inner = id + 1
		}
		for binder, end := node.Binds(); binder < end; binder++ {
			boundIn[binder] = inner
		}
		for i, child := range tree.Children(id) {
			around[child], applied[child] = inner, i == 0 && node.Kind == parse.App
		}
		if node.Kind != parse.Var {
			continue
		}
		used := a.ofNode(id)
		for passed := 0; passed < farthest && inner != 0 && inner != boundIn[node.Index]; passed++ {
			switch lambda := inner - 1; {
			case a.iterable(used) && a.iterable(a.ofNode(lambda)):
				captures = limit.Push(tree.Budget, captures, capture{lambda, used, applied[id] && passed == 0})
			case used == a.ofNode(lambda) && usedIn[node.Index] == inner:
				store(tree, &found.doublers, used, lambda)
			case used == a.ofNode(lambda):
				usedIn[node.Index] = inner
			}
			inner = around[inner-1]
		}
	}
	return captures
}

// growing marks, by vertex, what holds a function whose compositions grow. It tries
// those that some classes hold.
func (a *analysis) growing(classes []bool) []bool {
	tried, grows := table[bool](a.tree, a.vertices()), table[bool](a.tree, a.vertices())
	copy(tried, classes)
	a.holds().Spread(tried)
	trial := a.newTrial()
	for _, id := range a.functions {
		if !tried[a.term(id)] {
			continue
		}
		if doubler, doubles := a.compositions().doublers[a.ofNode(id)]; doubles {
			grows[a.term(id)] = id != doubler && !trial.fusesUnder(doubler, id)
		} else {
			grows[a.term(id)] = a.iterable(a.ofNode(id)) && !trial.fuses(id)
		}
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
