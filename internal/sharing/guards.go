package sharing

import (
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/graph"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/parse"
)

// Note [Guards]. A recursive reference in a branch of a stuck switch must not expand,
// or a recursive function would have no normal form. So it gets a guard, which is a
// number just if the switches around it have theirs:
//
//	?n{0:z;+:@f;}   becomes   !g = n; ?g{0:z;+:unfold(g, @f);}
//
// If n is &1{x,2}, one side is stuck and the other is not, and the guard can tell
// them apart only by superposing the reference with that label. But a dup labelled
// 1 in the branch could take that superposition for its own. So a superposed guard
// lets the reference through until the reader has gone into a stuck switch: before
// that, whoever needs the reference has taken the branch. This makes the result
// depend on the order of work, so it is done only where [survey.guardsMayClash].

// guardsMayClash reports whether anything but its own switch could meet a guard's
// superposition. That takes a written dup, or a label that comes to lie inside itself.
func (s *survey) guardsMayClash() bool {
	isComputed := func(id parse.NodeID) bool {
		return s.tree.Nodes[id].Kind != parse.Num && s.tree.Nodes[id].Kind != parse.Era
	}
	return s.has(parse.Dup) || slices.ContainsFunc(s.order, func(id parse.NodeID) bool {
		return s.tree.Nodes[id].Kind == parse.Sup && slices.ContainsFunc(s.tree.Children(id), isComputed)
	})
}

// guardsMeetOwnLabel reports whether a switch that may be stuck may also get a written
// superposition whose label its branches make, as in (@f (@f x)) for
// @f = λn.?n{0:&1{2,4};+:@f;}.
func (a *analysis) guardsMeetOwnLabel() bool {
	if !a.found.has(parse.Sup) || !a.found.has(parse.Swi) {
		return false
	}
	written := table[labelSet](a.tree, a.classes())
	for _, id := range a.found.order {
		if node := &a.tree.Nodes[id]; node.Kind == parse.Sup {
			written[a.ofNode(id)] |= labelsOf(node)
		}
	}
	// A superposed operand makes a superposed result.
	results := graph.New(a.tree.Budget, a.classes())
	for _, pair := range a.stuckWith {
		results.Add(a.find(pair[1]), a.find(pair[0]))
	}
	graph.Gather(results, written)
	return slices.ContainsFunc(a.found.order, func(id parse.NodeID) bool {
		if a.tree.Nodes[id].Kind != parse.Swi {
			return false
		}
		children := a.tree.Children(id)
		number := a.ofNode(children[0])
		return a.stuck()[number] && written[number]&(a.makes()[a.term(children[1])]|a.makes()[a.term(children[2])]) != 0
	})
}

// guardRecursion adds the guards, and reports whether there were any. A switch
// whose type shows that it cannot be stuck needs none.
func (a *analysis) guardRecursion() (guarded bool) {
	found, tree := a.found, a.tree
	if !found.has(parse.Swi) || !slices.Contains(found.recursive, true) {
		return false
	}
	order, stuck := found.order, a.stuck()
	recurs, mayStick := limit.Make[bool](tree.Budget, len(tree.Nodes)), limit.Make[bool](tree.Budget, len(tree.Nodes))
	for _, id := range slices.Backward(order) {
		tree.Budget.Tick()
		node, children := &tree.Nodes[id], tree.Children(id)
		recurs[id] = node.Kind == parse.Ref && found.recursive[node.Index] ||
			slices.ContainsFunc(children, func(child parse.NodeID) bool { return recurs[child] })
		mayStick[id] = node.Kind == parse.Swi && stuck[a.ofNode(children[0])] &&
			(recurs[children[1]] || recurs[children[2]])
	}
	use := func(binder int32) parse.NodeID {
		tree.Binders[binder].Uses++
		return tree.Add(parse.Node{Kind: parse.Var, Index: binder})
	}
	add := func(a, b parse.NodeID) parse.NodeID {
		return tree.Add(parse.Node{Kind: parse.Op, Value: uint32(ic32.Add)}, a, b)
	}
	guards := limit.Make[int32](tree.Budget, len(tree.Nodes)) // 1 + the binder of the guard in force
	for _, id := range order {
		tree.Budget.Tick()
		node, children, guard := tree.Nodes[id], tree.Children(id), guards[id]-1
		for _, child := range children {
			guards[child] = guards[id]
		}
		if node.Kind == parse.Ref && recurs[id] && guard >= 0 {
			tree.Wrap(id, parse.Node{Kind: parse.Unfold, Index: node.Index}, use(guard))
			guarded = true
		}
		if !mayStick[id] {
			continue
		}
		subject, zero, successor := children[0], children[1], children[2]
		if a.uses[a.ofNode(subject)]&(asFunction|asUnknown) != 0 {
			// Sharing a function would copy it. In n + 0 it is stuck instead, and prints as n.
			subject = add(subject, tree.Add(parse.Node{Kind: parse.Num}))
		}
		number := tree.AddBinder(-1, 0)
		tree.Replace(id, node, use(number), zero, successor)
		inner := number
		if guard >= 0 {
			inner = tree.AddBinder(-1, 0)
			tree.Wrap(id, parse.Node{Kind: parse.Let, Index: inner}, add(use(guard), use(number)))
		}
		tree.Wrap(id, parse.Node{Kind: parse.Let, Index: number}, subject)
		guards[zero], guards[successor] = inner+1, inner+1
	}
	return guarded
}

// constrainGuards says that a recursive reference is stuck if a switch around it
// is, which may leave further switches stuck.
func (t *typing) constrainGuards() {
	found := t.found
	if !found.has(parse.Swi) || !slices.Contains(found.recursive, true) {
		return
	}
	guards := limit.Make[class](found.tree.Budget, len(found.tree.Nodes)) // 0, which is a node's class, for none
	for _, id := range found.order {
		found.tree.Budget.Tick()
		node, children, guard := &found.tree.Nodes[id], found.tree.Children(id), guards[id]
		for _, child := range children {
			guards[child] = guard
		}
		stuck := class(id)
		if node.Kind == parse.Swi {
			stuck = t.newClass()
			guards[children[1]], guards[children[2]] = stuck, stuck
			t.guardedBy = append(t.guardedBy, [2]class{class(children[0]), stuck})
		}
		if guard != 0 && (node.Kind == parse.Swi || node.Kind == parse.Ref && found.recursive[node.Index]) {
			t.guardedBy = append(t.guardedBy, [2]class{guard, stuck})
		}
	}
}
