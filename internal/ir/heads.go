package ir

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/parse"
)

// Head is the word for a term whose node is just its children, less its location.
func (p *Program) Head(id parse.NodeID) uint64 {
	node := &p.tree.Nodes[id]
	switch node.Kind {
	case parse.Num:
		return ic32.Make[uint64](ic32.Num, ic32.Loc(node.Value))
	case parse.Const:
		return ic32.Make[uint64](ic32.Name, ic32.Loc(node.Index))
	case parse.App:
		return ic32.MakeExt(ic32.App, p.LabelShape(node.Value), 0)
	case parse.Sup:
		return ic32.MakeLabelled[uint64](ic32.Sup, node.Value, 0)
	case parse.Ref, parse.Unfold:
		return ic32.MakeExt(heapKinds[node.Kind], p.callShape(node.Index, 0), 0)
	case parse.Ctr:
		return ConstructorHead(p.Constructor(p.tree.Names[node.Index], int(node.Count)), int(node.Count))
	case parse.Mat, parse.DynSup, parse.DynDup:
		return ic32.MakeExt(heapKinds[node.Kind], p.siteShape(id), 0)
	}
	return ic32.MakeExt(heapKinds[node.Kind], node.Value, 0)
}

// LabelShape is the ext of a lambda or an application that has a label.
func (p *Program) LabelShape(label uint32) uint32 {
	if label == 0 {
		return 0
	}
	return memo(p.labels, label, func() uint32 { return p.addShape(ic32.Shape{Label: label}, Symbol{}) })
}

var heapKinds = [...]ic32.Kind{
	parse.Ref: ic32.Call, parse.Era: ic32.Era, parse.Suc: ic32.Suc, parse.Swi: ic32.Swi,
	parse.Mat: ic32.Mat, parse.Op: ic32.Op, parse.DynSup: ic32.DynSup, parse.DynDup: ic32.DynDup,
	parse.Inc: ic32.Inc, parse.Red: ic32.Red, parse.Dry: ic32.Dry, parse.Any: ic32.Any, parse.Unfold: ic32.Unfold,
}

// ConstructorHead is the word for a new constructor, less its location.
func ConstructorHead(shape uint32, arity int) uint64 {
	if arity == 0 {
		return ic32.MakeExt(ic32.CtrShared, shape, 0)
	}
	return ic32.MakeExt(ic32.Ctr, shape, 0)
}

// PrimHeads are the three nodes of a host call: it forces a record of its arguments.
func (p *Program) PrimHeads(id parse.NodeID) (call, force, arguments uint64) {
	count := int(p.tree.Nodes[id].Count)
	return ic32.MakeExt(ic32.Prim, p.siteShape(id), 0), ic32.MakeExt(ic32.Prim, ic32.ShapeForce, 0),
		ConstructorHead(p.Constructor("", count), count)
}

// ClosureHead is the word for a closure of a lambda or a match, less its location,
// and the variables that its node holds.
func (p *Program) ClosureHead(function parse.NodeID) (head uint64, captured []int32) {
	shape := p.codeShape(function)
	return ic32.MakeExt(ic32.Clo, shape, 0), p.Symbols[shape].Captured
}
