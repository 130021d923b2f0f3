package ir

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/arena"
	"github.com/ic/ic/internal/deep"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/internal/sharing"
	"github.com/ic/ic/parse"
)

// MaxArguments is the most that one call takes at once.
const MaxArguments = 16

// Rough sizes for the budget, in bytes.
const (
	bytesPerShape   = 64
	bytesPerProc    = 24
	bytesPerStep    = 80
	bytesPerOperand = 32
	bytesPerVar     = 4
)

// Program is what all the procedures of a program refer to: its shapes and its
// constant data. Shapes are added as terms need them, and never change. It is for
// one goroutine at a time, and stays usable after a budget has stopped a call.
type Program struct {
	Shapes []ic32.Shape
	// Symbols has an entry for each shape.
	Symbols []Symbol
	// Constructors bounds the shapes that matches know of.
	Constructors uint32
	// Data is the words with which a heap begins. The first is free for the term to run.
	Data []uint64

	plan     *sharing.Plan
	tree     *parse.Tree
	stepwise bool
	compares bool // the program writes ===
	budget   *limit.Budget

	constructors map[constructorKey]uint32
	written      map[string][]uint32     // the shapes under each constructor name in the source
	sites        map[parse.NodeID]uint32 // the shapes that point at a node
	calls        map[callKey]uint32
	labels       map[uint32]uint32 // the shapes of labelled functions
	heights      []uint16          // by node; see measure
	// notes has, by node, the location of constant data, or else 1 + an index in pieces.
	notes      []uint32
	pieces     []piece
	strictness map[callKey]int
	steps      []Step // of the block being built
	scratch    scratch
	captured   arena.Of[int32]
	pending    []parse.NodeID // the stack of each walk that finds free variables
	stack      deep.Stack
}

// Symbol says where a shape comes from, and what code it has.
type Symbol struct {
	// Term is the match, the host call or the code. A constructor has parse.None.
	Term parse.NodeID
	// Captured is the free variables of code, which are the words of its node.
	Captured []int32
	// Procs is how many procedures the shape has: one for each number of arguments
	// that its code may take, from none.
	Procs int
	// Reference is, for a definition with its first arguments, the shape of the
	// definition alone, whose procedures it shares. Otherwise it is 0.
	Reference uint32
	// LambdaShape is the shape of a closure's label.
	LambdaShape uint32
	// IsMatch marks a closure that stands for a Mat. Its first procedure builds that.
	IsMatch bool
}

type constructorKey struct {
	name  string
	arity int
}

type callKey struct {
	def       int32
	arguments int
}

// New finds a program's constructors and constant data. Each procedure of a
// stepwise program only builds a template, and so it has no need of them.
func New(budget *limit.Budget, plan *sharing.Plan, stepwise bool) *Program {
	p := &Program{
		plan: plan, tree: plan.Tree, stepwise: stepwise, budget: budget,
		constructors: map[constructorKey]uint32{}, written: map[string][]uint32{},
		sites: map[parse.NodeID]uint32{}, calls: map[callKey]uint32{}, labels: map[uint32]uint32{}, strictness: map[callKey]int{},
	}
	for id, shape := range ic32.BuiltinShapes() {
		if id < ic32.ShapeForce {
			p.Constructor(shape.Name, int(shape.Size))
		} else {
			p.addShape(shape, Symbol{Term: parse.None})
		}
	}
	if !plan.Affine {
		p.notes = limit.Make[uint32](budget, len(p.tree.Nodes))
	}
	if p.tree.Syntax == parse.HVM4 {
		p.scanNodes()
	}
	if !stepwise {
		p.Constructors = uint32(len(p.Shapes))
		p.layOutData(p.measure())
	}
	return p
}

// scanNodes declares the constructors that compiled matches know of, and looks for ===.
func (p *Program) scanNodes() {
	for i := range p.tree.Nodes {
		p.budget.Tick()
		switch node := &p.tree.Nodes[i]; {
		case node.Kind == parse.Ctr && !p.stepwise:
			p.Constructor(p.tree.Names[node.Index], int(node.Count))
		case node.Kind == parse.Op && ic32.Operator(node.Value) == ic32.Equal:
			p.compares = true
		}
	}
}

// SetBudget sets the budget that the program's methods obey.
func (p *Program) SetBudget(budget *limit.Budget) { p.budget = budget }

// Main adds a shape whose first procedure is the main term.
func (p *Program) Main() uint32 {
	if main := p.tree.Nodes[p.tree.Main]; main.Kind == parse.Ref {
		return p.callShape(main.Index, 0)
	}
	symbol := Symbol{Term: p.tree.Main, Procs: 1 + p.arity(p.tree.Main, 0), IsMatch: p.tree.Nodes[p.tree.Main].Kind == parse.Mat}
	return p.addShape(ic32.Shape{}, symbol)
}

func (p *Program) addShape(shape ic32.Shape, symbol Symbol) uint32 {
	if len(p.Shapes) == ic32.Exts {
		limit.Exhaust()
	}
	p.budget.Charge(bytesPerShape + bytesPerProc*symbol.Procs)
	p.Shapes, p.Symbols = limit.Push(p.budget, p.Shapes, shape), limit.Push(p.budget, p.Symbols, symbol)
	return uint32(len(p.Shapes) - 1)
}

// memo returns table[key], which it computes the first time.
func memo[K comparable](table map[K]uint32, key K, compute func() uint32) uint32 {
	shape, known := table[key]
	if !known {
		shape = compute()
		table[key] = shape
	}
	return shape
}

// Constructor returns the shape of a constructor.
func (p *Program) Constructor(name string, arity int) uint32 {
	return memo(p.constructors, constructorKey{name, arity}, func() uint32 {
		shape := p.addShape(ic32.Shape{Name: name, Size: uint32(arity)}, Symbol{Term: parse.None})
		if p.Constructors == 0 {
			p.written[name] = append(p.written[name], shape)
		}
		return shape
	})
}

// siteShape describes one node of the tree, so that an error can point at it.
func (p *Program) siteShape(id parse.NodeID) uint32 {
	return memo(p.sites, id, func() uint32 {
		node := &p.tree.Nodes[id]
		shape := ic32.Shape{Size: uint32(node.Count)}
		switch node.Kind {
		case parse.Mat:
			shape.Patterns = p.tree.Matches[node.Index]
		case parse.Prim:
			shape = ic32.Shape{Name: p.tree.Names[node.Index], Size: 1}
		}
		whole := p.addShape(shape, Symbol{Term: id})
		// The shape after a match's is that of its cases but the first, for === to go on with.
		for p.compares && len(shape.Patterns) > 1 {
			shape.Size, shape.Patterns = shape.Size-1, shape.Patterns[1:]
			p.addShape(shape, Symbol{Term: id})
		}
		return whole
	})
}

// codeShape describes a term with the values of its free variables.
func (p *Program) codeShape(term parse.NodeID) uint32 {
	piece := p.piece(term)
	if piece.shape == 0 {
		kind, most := p.tree.Nodes[term].Kind, p.arity(term, 0)
		symbol := Symbol{Term: term, Captured: piece.free, Procs: 1 + most, IsMatch: kind == parse.Mat}
		if kind == parse.Lam && p.plan.IsClosure(term) {
			// A labelled lambda is never called: it becomes real, and the rules apply it.
			if symbol.LambdaShape = p.LabelShape(p.tree.Nodes[term].Value); symbol.LambdaShape == 0 {
				symbol.Procs = 1 + max(most, 1)
			}
		}
		piece.shape = p.addShape(ic32.Shape{Size: uint32(len(piece.free))}, symbol)
	}
	return piece.shape
}

// callShape describes a definition with its first arguments.
func (p *Program) callShape(def int32, arguments int) uint32 {
	return memo(p.calls, callKey{def, arguments}, func() uint32 {
		symbol := Symbol{Term: p.tree.Defs[def].Body}
		if arguments == 0 {
			symbol.Procs = 1 + p.arity(symbol.Term, 0)
		} else {
			symbol.Reference = p.callShape(def, 0)
			symbol.Procs = p.Symbols[symbol.Reference].Procs - arguments
		}
		return p.addShape(ic32.Shape{Name: p.tree.Defs[def].Name, Size: uint32(arguments)}, symbol)
	})
}

// arity is the most arguments that a term's code can use, once it has had some.
func (p *Program) arity(id parse.NodeID, given int) int {
	if p.budget.Tick(); p.needsTemplate(id) {
		return 0
	}
	node, children := &p.tree.Nodes[id], p.tree.Children(id)
	most := 0
	switch node.Kind {
	case parse.Lam:
		most = p.arity(children[0], max(given-1, 0))
	case parse.Mat:
		patterns := p.tree.Matches[node.Index]
		for i, handler := range children {
			fields := 1
			if i < len(patterns) {
				fields = 0
				if shapes := p.written[patterns[i].Constructor]; len(shapes) > 0 {
					fields = int(p.Shapes[shapes[0]].Size)
				}
			}
			most = max(most, p.arity(handler, max(given-1, 0)+fields))
		}
	case parse.Let, parse.Dup:
		return p.arity(children[1], given)
	case parse.App:
		return p.arity(children[0], given+1)
	case parse.DynDup:
		return p.arity(children[2], given+2)
	case parse.Swi:
		return max(p.arity(children[1], given), p.arity(children[2], given+1))
	default:
		return 0
	}
	if given == 0 {
		most++
	}
	return min(most, MaxArguments)
}
