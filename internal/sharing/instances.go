package sharing

import (
	"cmp"
	"slices"

	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/parse"
)

// spareNodes is how many nodes the instances of even a small program may have.
const spareNodes = 50_000

// instantiate gives each reference a definition of its own, and with it its own
// classes, levels and labels: otherwise a helper such as @if would put the
// functions of all its callers in one class. It reports whether it added any.
//
// Definitions that refer to each other are copied together, with all that they
// refer to. The smallest go first, until the tree has doubled; the remaining
// references share the originals.
func instantiate(found *survey) bool {
	tree := found.tree
	type reference struct {
		node  parse.NodeID
		group int32
	}
	var references []reference
	// sizes is the number of nodes in an instance of each group, or 0 for plain data.
	sizes, taken := table[int](tree, len(tree.Defs)), table[bool](tree, len(tree.Defs))
	defs := slices.SortedStableFunc(slices.Values(found.defs), func(a, b int32) int { return cmp.Compare(found.groups[a], found.groups[b]) })
	room := len(tree.Nodes) + spareNodes
	measure := func(root parse.NodeID, group int32) int {
		size, isData := 0, true
		for id := range tree.Preorder(root) {
			node := &tree.Nodes[id]
			size, isData = min(size+1, room+1), isData && (node.Kind == parse.Ctr || node.Kind == parse.Num || node.Kind == parse.Repeat)
			if node.Kind != parse.Ref || found.groups[node.Index] == group {
				continue
			}
			callee := found.groups[node.Index]
			if size += sizes[callee]; taken[callee] && sizes[callee] > 0 {
				references = limit.Push(tree.Budget, references, reference{id, callee})
			}
			taken[callee] = true
		}
		if isData {
			return 0
		}
		return size
	}
	for _, def := range defs {
		group := found.groups[def]
		sizes[group] = min(sizes[group]+measure(tree.Defs[def].Body, group), room+1)
	}
	measure(tree.Main, -1)

	slices.SortStableFunc(references, func(a, b reference) int { return cmp.Compare(sizes[a.group], sizes[b.group]) })
	c := cloner{found: found, sizes: sizes, binders: table[int32](tree, len(tree.Binders))}
	var instances []int32
	for _, r := range references {
		if room -= sizes[r.group]; room < 0 {
			break
		}
		instances = limit.Push(tree.Budget, instances, c.instance(tree.Nodes[r.node].Index))
	}
	// The originals change last, since the instances are copied from them.
	for i, instance := range instances {
		tree.Nodes[references[i].node].Index = instance
	}
	return len(instances) > 0
}

type cloner struct {
	found   *survey
	sizes   []int
	binders []int32 // the latest copy of each
}

// instance copies a definition, and those that it refers to.
func (c *cloner) instance(def int32) int32 {
	tree, groups := c.found.tree, c.found.groups
	// A job is an instance whose body is still the original's.
	type job struct {
		instance, group int32
		copies          map[int32]int32 // the instance of each definition of the group
	}
	var jobs []job
	instanceOf := func(def int32, from job) int32 {
		if groups[def] != from.group {
			from = job{group: groups[def], copies: map[int32]int32{}}
		}
		if _, copied := from.copies[def]; !copied {
			from.instance, from.copies[def] = int32(len(tree.Defs)), int32(len(tree.Defs))
			tree.Defs, jobs = limit.Push(tree.Budget, tree.Defs, tree.Defs[def]), append(jobs, from)
		}
		return from.copies[def]
	}
	first := instanceOf(def, job{group: -1})
	for ; len(jobs) > 0; jobs = jobs[1:] {
		body := c.clone(tree.Defs[jobs[0].instance].Body)
		tree.Defs[jobs[0].instance].Body = body
		for id := body; int(id) < len(tree.Nodes); id++ {
			if node := &tree.Nodes[id]; node.Kind == parse.Ref && c.sizes[groups[node.Index]] > 0 {
				node.Index = instanceOf(node.Index, jobs[0])
			}
		}
	}
	return first
}

// clone copies a closed term to the end of the tree.
func (c *cloner) clone(root parse.NodeID) parse.NodeID {
	tree := c.found.tree
	first := tree.Add(tree.Nodes[root], tree.Children(root)...)
	for id := first; int(id) < len(tree.Nodes); id++ {
		for i := range tree.Nodes[id].Count {
			child := tree.Children(id)[i]
			copied := tree.Add(tree.Nodes[child], tree.Children(child)...)
			tree.Children(id)[i] = copied
		}
		for binder, end := tree.Nodes[id].Binds(); binder < end; binder++ {
			c.binders[binder] = int32(len(tree.Binders))
			tree.Binders = limit.Push(tree.Budget, tree.Binders, tree.Binders[binder])
		}
	}
	for id := first; int(id) < len(tree.Nodes); id++ {
		if node := &tree.Nodes[id]; node.Kind == parse.Var || node.Kind == parse.Lam || node.Kind == parse.Let || node.Kind == parse.Dup {
			node.Index = c.binders[node.Index]
		}
	}
	return first
}
