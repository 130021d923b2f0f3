package sharing

import (
	"slices"

	"github.com/ic/ic/internal/limit"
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
	*Plan
	homes   []home    // by binder
	records []*record // those around the node in hand; the first stands for none
}

// lambdaDepths is the number of lambdas at and above each node of some terms.
func lambdaDepths(tree *parse.Tree, roots []parse.NodeID) []int32 {
	depths := table[int32](tree, len(tree.Nodes))
	for id := range tree.Preorder(roots...) {
		if tree.Nodes[id].Kind == parse.Lam {
			depths[id]++
		}
		for _, child := range tree.Children(id) {
			depths[child] = depths[id]
		}
	}
	return depths
}

// findDeep lists the roots that need records. Those with variables out of scope
// cannot have them, since not all their lambdas are closures.
func (s *survey) findDeep() (deep []parse.NodeID) {
	depths := lambdaDepths(s.tree, s.roots)
	for _, root := range s.roots {
		deepest := int32(0)
		for id := range s.tree.Preorder(root) {
			deepest = max(deepest, depths[id])
		}
		if deepest > deepLambdas && !s.unscopedRoots[root] {
			deep = append(deep, root)
		}
	}
	return deep
}

func (p *Plan) packRecords(found *survey) {
	if len(found.deep) == 0 {
		return
	}
	p.fields = &fieldTable{first: int32(len(p.Tree.Binders))}
	packer := &packer{Plan: p, homes: table[home](p.Tree, len(p.Tree.Binders)), records: []*record{nil}}
	depths := lambdaDepths(p.Tree, found.deep)
	for _, root := range found.deep {
		packer.pack(root, depths)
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
			p.records, pending = append(p.records, &record{binder: p.addField(2, field{record: -1})}), limit.Push(p.Tree.Budget, pending, ^id)
		}
		for binder, end := node.Binds(); binder < end; binder++ {
			p.homes[binder].band = int32(len(p.records) - 1)
		}
		for _, child := range slices.Backward(tree.Children(id)) {
			pending = limit.Push(p.Tree.Budget, pending, child)
		}
	}
}

func (p *packer) addField(uses int32, f field) int32 {
	p.fields.all = limit.Push(p.Tree.Budget, p.fields.all, f)
	return p.Tree.AddBinder(-1, uses)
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
	p.Tree.Wrap(lambda, parse.Node{Kind: parse.Packed, Index: built.binder}, members...)
	// The lambda has moved to a new node.
	if f, planned := p.functions[lambda]; planned {
		store(p.Tree, &p.functions, p.Tree.Children(lambda)[len(members)], f)
	}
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

// Holder is the variable that must be at hand to read a given one.
func (p *Plan) Holder(binder int32) int32 {
	if f := p.fields.of(binder); f.record >= 0 {
		return f.record
	}
	return binder
}

// Path leads from a variable's [Plan.Holder], through the fields of records, to its value.
func (p *Plan) Path(binder int32) []uint32 { return p.fields.of(binder).path }
