package compile

import (
	"slices"

	"github.com/ic/ic/internal/deep"
	"github.com/ic/ic/parse"
)

// A closure holds its free variables, which is quadratic if lambdas nest very
// deep. There the variables of every band of lambdas go into one record, and a
// closure holds only those of its own band and the latest record. Record n links
// to record n-1 and, for short paths, to n with its lowest bit cleared.
const (
	deepLambdas = 128
	bandLambdas = 16
	recordLinks = 2
)

// field stands for a variable that is reached through records.
type field struct {
	record int32 // a binder
	path   []uint32
}

type record struct {
	binder  int32
	members []int32
	index   map[int32]uint32
}

type packer struct {
	*Program
	stack   deep.Stack
	bands   map[int32]int // by binder
	records []*record     // those around the node in hand; the first stands for none
}

func (p *Program) packEnvironments(roots []parse.NodeID) {
	depths := make([]int32, len(p.Tree.Nodes))
	for _, root := range roots {
		deepest := int32(0)
		for id := range preorder(p.Tree, root) {
			if p.Tree.Nodes[id].Kind == parse.Lam {
				depths[id]++
			}
			deepest = max(deepest, depths[id])
			for _, child := range p.Tree.Children(id) {
				depths[child] = depths[id]
			}
		}
		if deepest > deepLambdas {
			if p.fields == nil {
				p.fields = map[int32]field{}
			}
			(&packer{Program: p, bands: map[int32]int{}, records: []*record{nil}}).pack(root, 0)
		}
	}
}

func (p *packer) pack(id parse.NodeID, lambdas int) {
	if p.stack.Full() {
		p.stack.Extend(func() { p.pack(id, lambdas) })
		return
	}
	defer p.stack.Enter().Leave()
	tree, node := p.Tree, p.Tree.Nodes[id]
	if node.Kind == parse.Var {
		tree.Nodes[id].Index = p.reach(node.Index)
		return
	}
	if node.Kind == parse.Lam {
		if lambdas++; lambdas%bandLambdas == 0 {
			p.records = append(p.records, &record{binder: addBinder(tree, -1, 2), index: map[int32]uint32{}})
			defer p.closeRecord(id)
		}
	}
	for binder, end := binds(&node); binder < end; binder++ {
		p.bands[binder] = len(p.records) - 1
	}
	for i := range node.Count {
		p.pack(tree.Children(id)[i], lambdas)
	}
}

// closeRecord builds the latest record just outside the lambda that began it.
func (p *packer) closeRecord(lambda parse.NodeID) {
	n := len(p.records) - 1
	built := p.records[n]
	p.records = p.records[:n]
	var members []parse.NodeID
	for _, link := range [recordLinks]int{n - 1, n & (n - 1)} {
		member := parse.Node{Kind: parse.Era}
		if link > 0 {
			member = parse.Node{Kind: parse.Var, Index: p.through(link)}
		}
		members = append(members, p.Tree.Add(member))
	}
	for _, binder := range built.members {
		members = append(members, p.Tree.Add(parse.Node{Kind: parse.Var, Index: binder}))
	}
	wrap(p.Tree, lambda, parse.Node{Kind: packed, Index: built.binder}, members...)
}

// reach returns the binder by which the current band knows a variable.
func (p *packer) reach(binder int32) int32 {
	n := p.bands[binder] + 1
	if n == len(p.records) {
		return binder
	}
	holder := p.records[n]
	if _, held := holder.index[binder]; !held {
		holder.index[binder] = uint32(recordLinks + len(holder.members))
		holder.members = append(holder.members, binder)
	}
	return p.through(n, holder.index[binder])
}

// through returns a binder for record n, or for a field of it.
func (p *packer) through(n int, last ...uint32) int32 {
	var path []uint32
	for at := len(p.records) - 1; at > n; {
		if skip := at & (at - 1); skip >= n {
			at, path = skip, append(path, 1)
		} else {
			at, path = at-1, append(path, 0)
		}
	}
	binder := addBinder(p.Tree, -1, 1)
	p.fields[binder] = field{p.records[len(p.records)-1].binder, append(path, last...)}
	return binder
}

// holder is the variable that must be at hand to read a given one.
func (p *Program) holder(binder int32) int32 {
	if f, isField := p.fields[binder]; isField {
		return f.record
	}
	return binder
}

// free is the variables that a term needs from outside, in ascending order.
func (c *Code) free(root parse.NodeID) (used []int32) {
	if known, found := c.freeVariables[root]; found {
		return known
	}
	if c.stack.Full() {
		c.stack.Extend(func() { used = c.free(root) })
		return used
	}
	defer c.stack.Enter().Leave()
	var bound []int32
	for pending := []parse.NodeID{root}; len(pending) > 0; {
		id := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		node := &c.tree.Nodes[id]
		switch {
		case node.Kind == parse.Var:
			used = append(used, c.program.holder(node.Index))
		case node.Kind == parse.Lam && id != root:
			used = append(used, c.free(id)...)
		default:
			for binder, end := binds(node); binder < end; binder++ {
				bound = append(bound, binder)
			}
			pending = append(pending, c.tree.Children(id)...)
		}
	}
	slices.Sort(used)
	slices.Sort(bound)
	used = slices.DeleteFunc(slices.Compact(used), func(binder int32) bool {
		_, isBound := slices.BinarySearch(bound, binder)
		return isBound
	})
	c.freeVariables[root] = used
	return used
}
