package sharing

import (
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/parse"
)

// guardRecursion keeps a recursive reference in a branch of a stuck switch from
// expanding, and reports whether there was any such reference. It gives each a
// guard that is a number just if the switches around it have theirs:
//
//	?n{0:z;+:@f;}   becomes   !g = n; ?g{0:z;+:unfold(g, @f);}
//
// A switch whose type shows that it cannot be stuck is left alone.
func guardRecursion(found *survey, types *typing) (guarded bool) {
	tree := found.tree
	if !found.has(parse.Swi) || !slices.Contains(found.recursive, true) {
		return false
	}
	order := found.order
	recurs, mayStick := make([]bool, len(tree.Nodes)), make([]bool, len(tree.Nodes))
	for _, id := range slices.Backward(order) {
		node, children := &tree.Nodes[id], tree.Children(id)
		recurs[id] = node.Kind == parse.Ref && found.recursive[node.Index] ||
			slices.ContainsFunc(children, func(child parse.NodeID) bool { return recurs[child] })
		mayStick[id] = node.Kind == parse.Swi && types.opaque[types.ofNode(children[0])] &&
			(recurs[children[1]] || recurs[children[2]])
	}
	use := func(binder int32) parse.NodeID {
		tree.Binders[binder].Uses++
		return tree.Add(parse.Node{Kind: parse.Var, Index: binder})
	}
	guards := make([]int32, len(tree.Nodes)) // 1 + the binder of the guard in force
	for _, id := range order {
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
		number := tree.AddBinder(-1, 0)
		tree.Replace(id, node, use(number), zero, successor)
		inner := number
		if guard >= 0 {
			inner = tree.AddBinder(-1, 0)
			both := tree.Add(parse.Node{Kind: parse.Op, Value: uint32(ic32.Add)}, use(guard), use(number))
			tree.Wrap(id, parse.Node{Kind: parse.Let, Index: inner}, both)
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
	guards := make([]class, len(found.tree.Nodes)) // 0, which is a node's class, for none
	for _, id := range found.order {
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
