package compile

import (
	"iter"
	"slices"

	"github.com/ic/ic/internal/grow"
	"github.com/ic/ic/parse"
)

// A closure holds its free variables, which is quadratic if lambdas nest very
// deep. There the variables of every band of lambdas go into one record, and a
// closure holds only those of its own band and the latest record. Record n links
// to record n-1 and, for short paths, to n with its lowest bit cleared.
const (
	deepLambdas = 128
	bandLambdas = 8
	recordLinks = 2
)

// field stands for a variable that is reached through records.
type field struct {
	record int32 // a binder
	path   []uint32
}

// fieldTable has an entry for each binder from the first that packing adds.
type fieldTable struct {
	first int32
	all   []field
}

// of is the field that a binder stands for. If there is none, its record is -1.
func (t *fieldTable) of(binder int32) field {
	if t == nil || binder < t.first {
		return field{record: -1}
	}
	return t.all[binder-t.first]
}

type record struct {
	binder  int32
	members []int32
}

// home is where a variable is kept.
type home struct {
	band int32
	// holder is the latest record to take it, and field its place there, or 0.
	holder int32
	field  uint32
}

type packer struct {
	*Program
	homes   []home    // by binder
	records []*record // those around the node in hand; the first stands for none
}

func (p *Program) packEnvironments(roots []parse.NodeID) {
	depths := make([]int32, len(p.Tree.Nodes))
	packer := &packer{Program: p, records: []*record{nil}}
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
				p.fields, packer.homes = &fieldTable{first: int32(len(p.Tree.Binders))}, make([]home, len(p.Tree.Binders))
			}
			packer.pack(root, depths)
		}
	}
}

// pack is given the number of lambdas at and above each node.
func (p *packer) pack(root parse.NodeID, depths []int32) {
	tree := p.Tree
	// A negated node stands for the end of the record that it began.
	for pending := []parse.NodeID{root}; len(pending) > 0; {
		id := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; id < 0 {
			p.closeRecord(^id)
			continue
		}
		node := &tree.Nodes[id]
		if node.Kind == parse.Var {
			node.Index = p.reach(node.Index)
		}
		if node.Kind == parse.Lam && depths[id]%bandLambdas == 0 {
			p.records, pending = append(p.records, &record{binder: p.addField(2, field{record: -1})}), grow.Push(pending, ^id)
		}
		for binder, end := binds(node); binder < end; binder++ {
			p.homes[binder].band = int32(len(p.records) - 1)
		}
		for _, child := range slices.Backward(tree.Children(id)) {
			pending = grow.Push(pending, child)
		}
	}
}

func (p *packer) addField(uses int32, f field) int32 {
	p.fields.all = grow.Push(p.fields.all, f)
	return addBinder(p.Tree, -1, uses)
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
	home := &p.homes[binder]
	n := int(home.band) + 1
	if n == len(p.records) {
		return binder
	}
	if holder := p.records[n]; home.field == 0 || home.holder != holder.binder {
		home.holder, home.field = holder.binder, uint32(recordLinks+len(holder.members))
		holder.members = append(holder.members, binder)
	}
	return p.through(n, home.field)
}

// through returns a binder for record n, or for a field of it.
func (p *packer) through(n int, last ...uint32) int32 {
	path := make([]uint32, 0, 128)
	for at := len(p.records) - 1; at > n; {
		if skip := at & (at - 1); skip >= n {
			at, path = skip, append(path, 1)
		} else {
			at, path = at-1, append(path, 0)
		}
	}
	return p.addField(1, field{p.records[len(p.records)-1].binder, slices.Concat(path, last)})
}

// holder is the variable that must be at hand to read a given one.
func (p *Program) holder(binder int32) int32 {
	if f := p.fields.of(binder); f.record >= 0 {
		return f.record
	}
	return binder
}

// free is the variables that a term needs from outside, in ascending order.
func (c *Code) free(term parse.NodeID) []int32 { return c.piece(term).free }

func (c *Code) piece(term parse.NodeID) *piece {
	if known := c.notes[term].piece; known != 0 {
		return c.pieces[known-1]
	}
	// Inner lambdas come first, so that nothing recurses.
	terms := []parse.NodeID{term}
	for i := 0; i < len(terms); i++ {
		for id := range c.outsideLambdas(terms[i]) {
			if id != terms[i] && c.tree.Nodes[id].Kind == parse.Lam && c.notes[id].piece == 0 {
				terms = grow.Push(terms, id)
			}
		}
	}
	var used, bound []int32
	for _, root := range slices.Backward(terms) {
		used, bound = used[:0], bound[:0]
		for id := range c.outsideLambdas(root) {
			switch node := &c.tree.Nodes[id]; {
			case node.Kind == parse.Var:
				used = grow.Push(used, c.program.holder(node.Index))
			case node.Kind == parse.Lam && id != root:
				used = append(used, c.free(id)...)
			default:
				for binder, end := binds(node); binder < end; binder++ {
					bound = grow.Push(bound, binder)
				}
			}
		}
		c.addPiece(root, without(used, bound))
	}
	return c.piece(term)
}

// without sorts both lists, and returns a new one of what is only in the first.
func without(used, bound []int32) []int32 {
	slices.Sort(used)
	slices.Sort(bound)
	return slices.Clone(slices.DeleteFunc(slices.Compact(used), func(binder int32) bool {
		_, isBound := slices.BinarySearch(bound, binder)
		return isBound
	}))
}

// outsideLambdas visits the nodes of a term, but not those inside its inner lambdas.
func (c *Code) outsideLambdas(root parse.NodeID) iter.Seq[parse.NodeID] {
	return func(yield func(parse.NodeID) bool) {
		for pending := append(make([]parse.NodeID, 0, 16), root); len(pending) > 0; {
			id := pending[len(pending)-1]
			if pending = pending[:len(pending)-1]; !yield(id) {
				return
			}
			if id == root || c.tree.Nodes[id].Kind != parse.Lam {
				pending = append(pending, c.tree.Children(id)...)
			}
		}
	}
}
