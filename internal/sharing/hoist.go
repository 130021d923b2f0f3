package sharing

import "github.com/ic/ic/parse"

// farthestHoist is the most functions that a call is moved out of.
const farthestHoist = 32

// hoist moves each call out of the copied functions whose arguments it does not
// need, and reports whether there was any:
//
//	λx.((@heavy k) + x)   becomes   !e = (@heavy k); λx.(e + x)
//
// The copies of the closure then share that work, as those that DUP-LAM makes do,
// without running the rest of the body on a superposition.
func (a *analysis) hoist() bool {
	tree, scopes := a.tree, a.scopes()
	type move struct{ call, function parse.NodeID }
	var moves []move
	// around is the innermost copied function around each node, once calls have moved.
	around := table[parse.NodeID](tree, a.nodes)
	applied, binders := table[bool](tree, a.nodes), table[bool](tree, a.nodes)
	for _, root := range a.found.roots {
		if around[root] = parse.None; a.found.unscopedRoots[root] {
			continue
		}
		for id := range tree.Preorder(root) {
			node, function, needed := &tree.Nodes[id], around[id], scopes.innermost[id]
			if function != parse.None && doesWork(tree, id, applied[id]) {
				outermost := parse.None
				for range farthestHoist {
					if function == parse.None || needed != parse.None && scopes.rank[function] <= scopes.rank[needed] {
						break
					}
					outermost, function = function, around[function]
				}
				if outermost != parse.None {
					moves = append(moves, move{id, outermost})
				}
			}
			c := a.ofNode(id)
			if !applied[id] && !binders[id] && (node.Kind == parse.Lam && (a.held()[c] || a.dupped(c) != 0) || node.Kind == parse.Mat && a.held()[c]) {
				function = id
			}
			for i, child := range tree.Children(id) {
				around[child], applied[child] = function, i == 0 && node.Kind == parse.App
				if i > 0 && node.Kind == parse.Swi && a.stuck()[a.ofNode(tree.Children(id)[0])] {
					around[child] = parse.None // recursion must wait there, while the switch is stuck
				}
			}
			if node.Kind == parse.DynDup { // its two lambdas must stay as they are
				body := tree.Children(id)[2]
				binders[body], binders[tree.Children(body)[0]] = true, true
			}
		}
	}
	for _, m := range moves {
		call, result := tree.Nodes[m.call], tree.AddBinder(-1, 1)
		moved := tree.Add(call, tree.Children(m.call)...)
		tree.Replace(m.call, parse.Node{Kind: parse.Var, Pos: call.Pos, Index: result})
		tree.Wrap(m.function, parse.Node{Kind: parse.Let, Index: result}, moved)
	}
	return len(moves) > 0
}

// doesWork reports whether a term is a call that is worth sharing. One that is
// applied to more is so only if it is known to have all that its definition takes.
func doesWork(tree *parse.Tree, id parse.NodeID, applied bool) bool {
	const mostArguments = 16
	if tree.Nodes[id].Kind == parse.Swi {
		return !applied
	}
	arguments := 0
	for ; tree.Nodes[id].Kind == parse.App && arguments < mostArguments; arguments++ {
		id = tree.Children(id)[0]
	}
	if tree.Nodes[id].Kind != parse.Ref {
		return arguments > 0 && !applied
	}
	for id = tree.Defs[tree.Nodes[id].Index].Body; tree.Nodes[id].Kind == parse.Lam; arguments-- {
		if arguments == 0 {
			return false
		}
		id = tree.Children(id)[0]
	}
	switch tree.Nodes[id].Kind {
	case parse.Mat:
		return arguments > 0 && !applied
	case parse.Swi:
		return !applied
	case parse.App, parse.Let, parse.Dup, parse.Op:
		return true
	}
	return false
}
