package sharing

import (
	"slices"

	"github.com/ic/ic/parse"
)

// instantiate returns a copy of a tree in which each reference has a definition
// of its own, and with it its own types and labels. Definitions that refer to
// each other are copied together. Once the tree has doubled, and is no longer
// small, the remaining references share the originals.
func instantiate(found *survey) *parse.Tree {
	source := found.tree
	tree := *source
	tree.Nodes, tree.Edges = slices.Clone(tree.Nodes), slices.Clone(tree.Edges)
	tree.Binders, tree.Defs = slices.Clone(tree.Binders), slices.Clone(tree.Defs)
	budget := 2*len(source.Nodes) + 50_000

	// job is a term whose references are yet to be given instances.
	type job struct {
		root   parse.NodeID
		group  int32
		copies map[int32]int32 // the instance of each definition of the group
	}
	for jobs := []job{{root: tree.Main, group: -1}}; len(jobs) > 0; jobs = jobs[1:] {
		for _, id := range slices.Collect(tree.Preorder(jobs[0].root)) {
			if tree.Nodes[id].Kind != parse.Ref {
				continue
			}
			def, next := tree.Nodes[id].Index, jobs[0]
			if found.groups[def] != next.group {
				if len(tree.Nodes) > budget {
					continue
				}
				next = job{group: found.groups[def], copies: map[int32]int32{}}
			}
			if _, copied := next.copies[def]; !copied {
				instance := source.Defs[def]
				instance.Body = cloneTerm(&tree, instance.Body)
				next.root, next.copies[def] = instance.Body, int32(len(tree.Defs))
				tree.Defs, jobs = append(tree.Defs, instance), append(jobs, next)
			}
			tree.Nodes[id].Index = next.copies[def]
		}
	}
	return &tree
}

// cloneTerm copies a closed term whose variables are all in scope.
func cloneTerm(tree *parse.Tree, root parse.NodeID) parse.NodeID {
	binders := map[int32]int32{}
	clone := func(id parse.NodeID) parse.NodeID {
		node := tree.Nodes[id]
		if first, end := node.Binds(); first < end {
			for binder := first; binder < end; binder++ {
				binders[binder] = tree.AddBinder(binder, tree.Binders[binder].Uses)
			}
			node.Index = binders[first]
		} else if node.Kind == parse.Var {
			node.Index = binders[node.Index]
		}
		return tree.Add(node, tree.Children(id)...)
	}
	first := clone(root)
	for id := first; int(id) < len(tree.Nodes); id++ {
		for i := range tree.Nodes[id].Count {
			child := clone(tree.Children(id)[i])
			tree.Children(id)[i] = child
		}
	}
	return first
}
