// Package code holds what a reducer executes: templates, which the rules reduce
// step by step, and instructions that take many of those steps at once.
package code

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/deep"
	"github.com/ic/ic/internal/grow"
	"github.com/ic/ic/internal/sharing"
	"github.com/ic/ic/parse"
)

// maxArguments is the most that one call takes at once.
const maxArguments = 16

// WordsPerField is the most that a rule allocates for each word of the node that it meets.
const WordsPerField = 8

// Code is a program's terms as heap words and instructions. A procedure is
// compiled when a reducer first needs it, so the tables only ever grow, and each
// reducer reads its own snapshot of them without a lock.
type Code struct {
	// Start is the term to run.
	Start *Template
	// Constants is how many of its words, after the first, are data that never changes.
	Constants ic32.Loc

	plan     *sharing.Plan
	tree     *parse.Tree
	stepwise bool

	mutex        sync.Mutex
	tables       Tables
	constructors map[constructorKey]uint32
	written      map[string][]uint32 // the shapes under each constructor name in the source
	sites        map[parse.NodeID]uint32
	calls        map[callKey]uint32
	notes        []note  // by node
	heights      []int32 // by node; see measure
	pieces       []*piece
	strictness   map[callKey]int
	wirings      []wiring
	stack        deep.Stack
}

// note locates what has been made for a node. Each is 0 until then.
type note struct {
	piece uint32 // 1 + an index in Code.pieces
	built uint32 // where constant data lies
}

// piece is what is known of a term that has code of its own.
type piece struct {
	free  []int32
	shape uint32 // 0 until it is needed
	body  *Template
}

// Tables is a snapshot of a [Code].
type Tables struct {
	// Instrs are those that code can start or resume at.
	Instrs []*Instr
	Shapes []ic32.Shape
	// Targets has an entry for each shape.
	Targets []Target
	// Constructors bounds the shapes that compiled matches know of.
	Constructors uint32
	// Slack and StackSlack are the most words that any one step takes.
	Slack, StackSlack ic32.Loc
}

// Target says what to do with a node of some shape.
type Target struct {
	// Procs is, for a Call or Clo, the code for each number of arguments that it
	// may take from the spine, after the words of its node.
	Procs []Proc
	// Size repeats the shape's.
	Size uint32
	// IsMatch marks a Clo that stands for a Mat. Its first Proc builds that.
	IsMatch bool
	// Labels holds, for a Clo, those of the superpositions that its code may make.
	Labels sharing.LabelSet
	Pos    parse.Pos
}

// Proc is a term applied to some number of arguments.
type Proc struct {
	entry      atomic.Uint32
	term       parse.NodeID
	captured   []int32
	arguments  int
	opensMatch bool
}

// Entry indexes the procedure's first instruction. If it is past the end of a
// snapshot, [Code.Load] gives a newer one.
func (p *Proc) Entry() uint32 { return p.entry.Load() }

const notCompiled = math.MaxUint32

type constructorKey struct {
	name  string
	arity int
}

type callKey struct {
	def       int32
	arguments int
}

// New lays out the start of a program. Stepwise code only expands definitions.
func New(p *sharing.Plan, stepwise bool) *Code {
	c := &Code{
		plan: p, tree: p.Tree, stepwise: stepwise,
		constructors: map[constructorKey]uint32{}, written: map[string][]uint32{},
		sites: map[parse.NodeID]uint32{}, calls: map[callKey]uint32{},
		strictness: map[callKey]int{},
	}
	for id, shape := range ic32.BuiltinShapes() {
		if id < ic32.ShapeForce {
			c.constructor(shape.Name, int(shape.Size))
		} else {
			c.addShape(shape, Target{})
		}
	}
	if !p.Affine {
		c.notes = make([]note, len(c.tree.Nodes))
	}
	if stepwise {
		c.Start = c.template(c.tree.Main, nil)
		return c
	}
	c.measure()
	for _, node := range c.tree.Nodes {
		if node.Kind == parse.Ctr {
			c.constructor(c.tree.Names[node.Index], int(node.Count))
		}
	}
	c.tables.Constructors = uint32(len(c.tables.Shapes))
	c.addPiece(c.tree.Main, nil)
	start := c.codeShape(c.tree.Main)
	if main := c.tree.Nodes[c.tree.Main]; main.Kind == parse.Ref {
		start = c.callShape(main.Index, 0)
	}
	c.Start = &Template{Words: []uint64{ic32.MakeExt(ic32.Call, start, 0)}}
	c.layOutConstants()
	return c
}

// Load compiles a procedure, if one is given and nobody has, and returns tables
// that include it.
func (c *Code) Load(proc *Proc) Tables {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if proc != nil && proc.Entry() == notCompiled {
		proc.entry.Store(c.generate(proc))
	}
	return c.tables
}

// Constructor returns the shape of a constructor. [Code.Load] then gives tables
// that include it, but not the slack that it needs: other runs may never meet it.
func (c *Code) Constructor(name string, arity int) uint32 {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	defer func(slack, stackSlack ic32.Loc) {
		c.tables.Slack, c.tables.StackSlack = slack, stackSlack
	}(c.tables.Slack, c.tables.StackSlack)
	return c.constructor(name, arity)
}

// Body lays out the body of a closure's lambda. Its inputs are the words of the
// closure, then the argument; binder is the lambda's. [Code.Load] then gives
// tables that include what it needs.
func (c *Code) Body(shape uint32) (body *Template, binder int32) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	proc := &c.tables.Targets[shape].Procs[0]
	return c.body(proc), c.tree.Nodes[proc.term].Index
}

func (c *Code) body(proc *Proc) *Template {
	piece := c.piece(proc.term)
	if piece.body == nil {
		inputs := append(slices.Clip(piece.free), c.tree.Nodes[proc.term].Index)
		piece.body = c.template(c.tree.Children(proc.term)[0], inputs)
		c.reserve(len(piece.body.Words)+len(inputs), len(inputs))
	}
	return piece.body
}

func (c *Code) addPiece(term parse.NodeID, free []int32) *piece {
	c.pieces = grow.Push(c.pieces, &piece{free: free})
	c.notes[term].piece = uint32(len(c.pieces))
	return c.pieces[len(c.pieces)-1]
}

func (c *Code) reserve(words, stackWords int) {
	const margin = 64 // for the rules of the calculus, and the frames around a step
	c.tables.Slack = max(c.tables.Slack, ic32.Loc(words+margin))
	c.tables.StackSlack = max(c.tables.StackSlack, ic32.Loc(stackWords+margin))
}

func (c *Code) addShape(shape ic32.Shape, target Target) uint32 {
	target.Size = shape.Size
	c.tables.Shapes, c.tables.Targets = grow.Push(c.tables.Shapes, shape), grow.Push(c.tables.Targets, target)
	c.reserve(WordsPerField*int(shape.Size), int(shape.Size)+maxArguments)
	return uint32(len(c.tables.Shapes) - 1)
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

func (c *Code) constructor(name string, arity int) uint32 {
	return memo(c.constructors, constructorKey{name, arity}, func() uint32 {
		shape := c.addShape(ic32.Shape{Name: name, Size: uint32(arity)}, Target{})
		if c.tables.Constructors == 0 {
			c.written[name] = append(c.written[name], shape)
		}
		return shape
	})
}

// siteShape describes one node of the tree, so that an error can point at it.
func (c *Code) siteShape(id parse.NodeID) uint32 {
	return memo(c.sites, id, func() uint32 {
		node := &c.tree.Nodes[id]
		shape := ic32.Shape{Size: uint32(node.Count)}
		switch node.Kind {
		case parse.Mat:
			shape.Patterns = c.tree.Matches[node.Index]
		case parse.Prim:
			shape = ic32.Shape{Name: c.tree.Names[node.Index], Size: 1}
		}
		return c.addShape(shape, Target{Pos: node.Pos})
	})
}

func (c *Code) newProcs(term parse.NodeID, captured []int32, mostArguments int) []Proc {
	procs := make([]Proc, mostArguments+1)
	for i := range procs {
		procs[i].term, procs[i].captured, procs[i].arguments = term, captured, i
		procs[i].entry.Store(notCompiled)
	}
	return procs
}

// codeShape describes a term with the values of its free variables.
func (c *Code) codeShape(term parse.NodeID) uint32 {
	piece := c.piece(term)
	if piece.shape == 0 {
		captured, kind, most := piece.free, c.tree.Nodes[term].Kind, c.arity(term, 0)
		if kind == parse.Lam && c.plan.IsClosure(term) {
			most = max(most, 1)
		}
		target := Target{Procs: c.newProcs(term, captured, most), IsMatch: kind == parse.Mat}
		target.Labels = c.plan.MadeLabels(term)
		target.Procs[0].opensMatch = target.IsMatch
		piece.shape = c.addShape(ic32.Shape{Size: uint32(len(captured))}, target)
	}
	return piece.shape
}

// callShape describes a definition with its first arguments.
func (c *Code) callShape(def int32, arguments int) uint32 {
	return memo(c.calls, callKey{def, arguments}, func() uint32 {
		var procs []Proc
		if body := c.tree.Defs[def].Body; arguments == 0 {
			procs = c.newProcs(body, nil, c.arity(body, 0))
		} else {
			reference := c.callShape(def, 0)
			procs = c.tables.Targets[reference].Procs[arguments:]
		}
		return c.addShape(ic32.Shape{Name: c.tree.Defs[def].Name, Size: uint32(arguments)}, Target{Procs: procs})
	})
}

// arity is the most arguments that a term's code can use, once it has had some.
func (c *Code) arity(id parse.NodeID, given int) int {
	if c.needsTemplate(id) {
		return 0
	}
	node, children := &c.tree.Nodes[id], c.tree.Children(id)
	most := 0
	switch node.Kind {
	case parse.Lam:
		most = c.arity(children[0], max(given-1, 0))
	case parse.Mat:
		patterns := c.tree.Matches[node.Index]
		for i, handler := range children {
			fields := 1
			if i < len(patterns) {
				fields = 0
				if shapes := c.written[patterns[i].Constructor]; len(shapes) > 0 {
					fields = int(c.tables.Shapes[shapes[0]].Size)
				}
			}
			most = max(most, c.arity(handler, max(given-1, 0)+fields))
		}
	case parse.Let, parse.Dup:
		return c.arity(children[1], given)
	case parse.App:
		return c.arity(children[0], given+1)
	case parse.DynDup:
		return c.arity(children[2], given+2)
	case parse.Swi:
		return max(c.arity(children[1], given), c.arity(children[2], given+1))
	default:
		return 0
	}
	if given == 0 {
		most++
	}
	return min(most, maxArguments)
}

// head is the word for a term whose node is just its children, less its location.
func (c *Code) head(id parse.NodeID) uint64 {
	node := &c.tree.Nodes[id]
	switch node.Kind {
	case parse.Num:
		return ic32.Make[uint64](ic32.Num, ic32.Loc(node.Value))
	case parse.Const:
		return ic32.Make[uint64](ic32.Name, ic32.Loc(node.Index))
	case parse.Sup:
		return ic32.MakeLabelled[uint64](ic32.Sup, node.Value, 0)
	case parse.Ref, parse.Unfold:
		return ic32.MakeExt(heapKinds[node.Kind], c.callShape(node.Index, 0), 0)
	case parse.Ctr:
		return ConstructorHead(c.constructor(c.tree.Names[node.Index], int(node.Count)), int(node.Count))
	case parse.Mat, parse.DynSup, parse.DynDup:
		return ic32.MakeExt(heapKinds[node.Kind], c.siteShape(id), 0)
	}
	return ic32.MakeExt(heapKinds[node.Kind], node.Value, 0)
}

var heapKinds = [...]ic32.Kind{
	parse.Ref: ic32.Call, parse.Era: ic32.Era, parse.App: ic32.App, parse.Suc: ic32.Suc, parse.Swi: ic32.Swi,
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

// primHeads are the three nodes of a host call: it forces a record of its arguments.
func (c *Code) primHeads(id parse.NodeID) (call, force, arguments uint64) {
	count := int(c.tree.Nodes[id].Count)
	return ic32.MakeExt(ic32.Prim, c.siteShape(id), 0), ic32.MakeExt(ic32.Prim, ic32.ShapeForce, 0),
		ConstructorHead(c.constructor("", count), count)
}
