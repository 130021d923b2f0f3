package ir

import (
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/parse"
)

const (
	// ground is the height of data without variables, however large.
	ground = 0
	// tall is the height from which a term is built from a template: building
	// steps recurses, and is quadratic in the height at worst.
	tall = 600
)

// measure finds the height of every term, up to tall, and returns the constant
// data, children first. A definition that steps cannot express is tall throughout.
func (p *Program) measure() (data []parse.NodeID) {
	p.heights = limit.Make[uint16](p.budget, len(p.tree.Nodes))
	var order []parse.NodeID
	for _, root := range p.plan.Roots {
		order = order[:0]
		expressible := true
		for id := range p.tree.Preorder(root) {
			p.budget.Tick()
			order, expressible = limit.Push(p.budget, order, id), expressible && p.canExpress(&p.tree.Nodes[id])
		}
		for _, id := range slices.Backward(order) {
			if p.budget.Tick(); !expressible {
				p.heights[id] = tall
			} else if p.heights[id] = p.height(id); p.isData(id) {
				data = limit.Push(p.budget, data, id)
			}
		}
	}
	return data
}

// canExpress is false for labelled lambdas, escaping variables and records.
func (p *Program) canExpress(node *parse.Node) bool {
	switch node.Kind {
	case parse.Var:
		return !p.tree.Binders[node.Index].Escapes
	case parse.Lam, parse.App:
		return node.Value == 0
	}
	return node.Kind != parse.Packed
}

// height is that of a term whose children have been measured.
func (p *Program) height(id parse.NodeID) uint16 {
	node, below := &p.tree.Nodes[id], uint32(ground)
	for _, child := range p.tree.Children(id) {
		below = max(below, uint32(p.heights[child]))
	}
	switch {
	case below == ground && (node.Kind == parse.Ctr || node.Kind == parse.Num || node.Kind == parse.Repeat):
		return ground
	case node.Kind == parse.Repeat:
		return uint16(min(below+node.Value, tall))
	}
	return uint16(min(below+1, tall))
}

func (p *Program) needsTemplate(id parse.NodeID) bool { return p.stepwise || p.heights[id] == tall }

// isData reports whether a term is a constructor with fields, but no variables.
func (p *Program) isData(id parse.NodeID) bool {
	return p.heights[id] == ground && p.tree.Nodes[id].Count > 0
}

// constant is the word for a ground term, once it has been laid out.
func (p *Program) constant(id parse.NodeID) uint64 {
	if !p.isData(id) {
		return p.Head(id)
	}
	constructor := id
	if p.tree.Nodes[id].Kind == parse.Repeat {
		constructor = p.tree.Children(id)[0]
	}
	return ic32.MakeExt(ic32.CtrShared, ic32.Ext(p.Head(constructor)), ic32.Loc(p.notes[id]))
}

// layOutData builds all data without variables once, at the start of the heap.
// Using it, or copying it, is then just a word.
func (p *Program) layOutData(data []parse.NodeID) {
	size := 1
	for _, id := range data {
		size += p.Size(id)
	}
	p.Data = limit.Make[uint64](p.budget, size)
	loc := 1
	for _, id := range data {
		p.budget.Tick()
		words, children := p.Data[loc:][:p.Size(id)], p.tree.Children(id)
		p.notes[id] = uint32(loc)
		if p.tree.Nodes[id].Kind == parse.Repeat {
			p.notes[id] = uint32(ic32.Val(p.LayOutRepeat(id, ic32.CtrShared, words, ic32.Loc(loc))))
		}
		for i, child := range children {
			words[len(words)-len(children)+i] = p.constant(child)
		}
		loc += len(words)
	}
}

// Size is the number of words that a constructor or a Repeat takes, apart from its children.
func (p *Program) Size(id parse.NodeID) int {
	node := &p.tree.Nodes[id]
	if node.Kind != parse.Repeat {
		return int(node.Count)
	}
	fields := p.tree.Children(p.tree.Children(id)[0])
	if len(fields) == 1 {
		return int(node.Value)
	}
	return int(node.Value) * (len(fields) + p.Size(fields[0]))
}

// LayOutRepeat fills words, which will lie at loc, with the links of a Repeat, as
// constructors of the given kind. It returns the first link, and leaves the last
// word for the Repeat's child. The characters of a string come before its links.
func (p *Program) LayOutRepeat(id parse.NodeID, kind ic32.Kind, words []uint64, loc ic32.Loc) uint64 {
	node, link := &p.tree.Nodes[id], p.tree.Children(id)[0]
	fields, count := p.tree.Children(link), int(node.Value)
	head := func(id parse.NodeID) uint64 { return ic32.MakeExt(kind, ic32.Ext(p.Head(id)), loc) }
	linkHead, first := head(link), len(words)-count*len(fields)
	var characterHead uint64
	if first > 0 {
		characterHead = head(fields[0])
	}
	for i := range count {
		p.budget.Tick()
		at, next := first+i*len(fields), first+(i+1)*len(fields)
		if len(fields) > 1 {
			words[at] = ic32.Make[uint64](ic32.Num, ic32.Loc(p.tree.Numbers[int(node.Index)+i]))
		}
		if characterHead != 0 {
			words[i], words[at] = words[at], characterHead+uint64(i)
		}
		words[next-1] = linkHead + uint64(next)
	}
	return linkHead + uint64(first)
}
