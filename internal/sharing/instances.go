package sharing

import (
	"cmp"
	"slices"

	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/parse"
)

// The instances of a program may have spareNodes, and one more for every spareShare
// of its own.
const spareNodes, spareShare = 50_000, 8

// reference is a use of a definition from outside its group.
type reference struct {
	node     parse.NodeID
	group    int32
	distance int32 // of the term that has it, from the main one
}

// instantiate gives each reference a definition of its own, and with it its own
// classes, levels and labels: otherwise a helper such as @if would put the
// functions of all its callers in one class. It reports whether it added any.
//
// Definitions that refer to each other are copied together, with all that they
// refer to. Those nearest to the main term go first, while there is room. The
// remaining references share the originals.
func instantiate(found *survey) bool {
	tree := found.tree
	room := spareNodes + len(tree.Nodes)/spareShare
	references, sizes := measureGroups(found, room+1)
	slices.SortStableFunc(references, func(a, b reference) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(sizes[a.group], sizes[b.group]))
	})
	sharing := table[int](tree, len(sizes))
	for _, r := range references {
		sharing[r.group]++
	}
	type change struct {
		node     parse.NodeID
		instance int32
	}
	var changes []change
	c := cloner{found: found, sizes: sizes, binders: table[int32](tree, len(tree.Binders))}
	for _, r := range references {
		// No one instance takes most of the room.
		if size := sizes[r.group]; size > 0 && size <= room/4 && sharing[r.group] > 1 {
			room, sharing[r.group] = room-size, sharing[r.group]-1
			changes = limit.Push(tree.Budget, changes, change{r.node, c.instance(tree.Nodes[r.node].Index)})
		}
	}
	// The originals change last, since the instances are copied from them.
	for _, change := range changes {
		tree.Nodes[change.node].Index = change.instance
	}
	return len(changes) > 0
}

// measureGroups lists the references, and counts the nodes in an instance of each
// group, up to a bound. Plain data needs no instance, and counts as 0.
func measureGroups(found *survey, bound int) (references []reference, sizes []int) {
	tree := found.tree
	sizes = table[int](tree, len(tree.Defs))
	measure := func(root parse.NodeID, group, distance int32) int {
		size, isData := 0, true
		for id := range tree.Preorder(root) {
			node := &tree.Nodes[id]
			size, isData = min(size+1, bound), isData && (node.Kind == parse.Ctr || node.Kind == parse.Num || node.Kind == parse.Repeat)
			if node.Kind == parse.Ref && found.groups[node.Index] != group {
				size += sizes[found.groups[node.Index]]
				references = limit.Push(tree.Budget, references, reference{id, found.groups[node.Index], distance})
			}
		}
		if isData {
			return 0
		}
		return size
	}
	calleesFirst := func(a, b int32) int { return cmp.Compare(found.groups[a], found.groups[b]) }
	for _, def := range slices.SortedStableFunc(slices.Values(found.defs), calleesFirst) {
		group := found.groups[def]
		sizes[group] = min(sizes[group]+measure(tree.Defs[def].Body, group, found.distances[def]), bound)
	}
	measure(tree.Main, -1, 0)
	return references, sizes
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
