package code

import (
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/parse"
)

// Template is a term laid out as heap words, as the rules would have it.
type Template struct {
	// Words[0] is the term, and the rest are its nodes, located by their index.
	Words []uint64
	// Holes are the words that the term's free variables fill.
	Holes []Hole
	// Binders names the cells of the template's lambdas, dups and shared values.
	Binders []NamedCell
}

// Hole is a word of a template that comes from outside.
type Hole struct {
	At    ic32.Loc
	Input int
	// Shared says that the input must first be made copyable.
	Shared bool
	// Path leads from the input, through the fields of records, to the value.
	Path []uint32
}

// NamedCell ties a variable of a template to the source.
type NamedCell struct {
	// Variable is a Var, Dup0, Dup1 or Cell.
	Variable uint64
	Binder   int32
}

// IsPointer reports whether a template's word locates one of its nodes.
func IsPointer(word uint64) bool {
	kind := ic32.KindOf(word)
	return ic32.Val(word) != 0 && kind != ic32.Num && kind != ic32.Name
}

// wiring is a variable of the template being laid out.
type wiring struct {
	connection
	input int32 // its place among the inputs, if it is one
}

type connection struct {
	source uint64
	// last is the latest word that uses the variable, plus 1. Until the variable
	// is wired, each such word holds the previous one's.
	last         uint32
	bound        bool // in the template
	mustBeShared bool
}

type placement struct {
	term parse.NodeID
	at   ic32.Loc
}

// layout builds one template.
type layout struct {
	*Code
	Template
	tree    *parse.Tree
	wirings []wiring
	pending []placement
	touched []int32
}

// template lays out a term whose free variables are inputs.
func (c *Code) template(root parse.NodeID, inputs []int32) *Template {
	tree := c.plan.Tree
	l := &layout{Code: c, Template: Template{Words: make([]uint64, 1, 2+len(inputs))}, tree: tree, pending: []placement{{root, 0}}}
	// The wirings go back only once they are clean, which a stopped layout's are not.
	if l.wirings, c.wirings = c.wirings, nil; l.wirings == nil {
		l.wirings = limit.Make[wiring](c.budget, len(tree.Binders))
	}
	l.touched = make([]int32, 0, 2+len(inputs))
	if root == tree.Main && len(tree.Defs) == 0 {
		l.Words = limit.Room(c.budget, l.Words, len(tree.Edges)+len(tree.Binders)/2)
	}
	for len(l.pending) > 0 {
		c.budget.Tick()
		next := l.pending[len(l.pending)-1]
		l.pending = l.pending[:len(l.pending)-1]
		l.place(next.term, next.at)
	}
	for i, binder := range inputs {
		l.wirings[binder].input = int32(i)
	}
	l.Holes = make([]Hole, 0, len(inputs))
	for _, binder := range l.touched {
		l.wire(binder)
		l.wirings[binder].connection = connection{}
	}
	c.wirings = l.wirings
	template := l.Template // so as not to keep the layout alive
	return &template
}

func (l *layout) alloc(size int) ic32.Loc {
	l.Words = append(limit.Room(l.budget, l.Words, size), make([]uint64, size)...)
	return ic32.Loc(len(l.Words) - size)
}

// node allocates a node for children, and gives head its location.
func (l *layout) node(head uint64, children ...parse.NodeID) uint64 {
	if len(children) == 0 {
		return head
	}
	loc := l.alloc(len(children))
	for i := len(children) - 1; i >= 0; i-- {
		l.pending = limit.Push(l.budget, l.pending, placement{children[i], loc + ic32.Loc(i)})
	}
	return head | uint64(loc)
}

func (l *layout) wiringOf(binder int32) *wiring {
	w := &l.wirings[binder]
	if !w.bound && w.last == 0 {
		l.touched = limit.Push(l.budget, l.touched, binder)
	}
	return w
}

func (l *layout) bind(binder int32, source uint64) {
	w := l.wiringOf(binder)
	w.source, w.bound = source, true
	l.name(source, binder)
}

func (l *layout) name(variable uint64, binder int32) {
	if l.stepwise {
		l.Binders = limit.Push(l.budget, l.Binders, NamedCell{variable, binder})
	}
}

func (l *layout) use(binder int32, at ic32.Loc) {
	w := l.wiringOf(binder)
	l.Words[at], w.last = uint64(w.last), uint32(at)+1
}

func (l *layout) lambda(label uint32, binder int32, body parse.NodeID) uint64 {
	lambda := l.node(ic32.MakeExt(ic32.Lam, l.program.LabelShape(label), 0), body)
	l.bind(binder, ic32.Make[uint64](ic32.Var, ic32.Val(lambda)))
	return lambda
}

func (l *layout) place(id parse.NodeID, at ic32.Loc) {
	node, children := &l.tree.Nodes[id], l.tree.Children(id)
	var word uint64
	switch node.Kind {
	case parse.Var:
		l.use(node.Index, at)
		return
	case parse.Lam:
		if l.plan.IsClosure(id) {
			word = l.closure(id)
		} else {
			word = l.lambda(node.Value, node.Index, children[0])
		}
	case parse.Let:
		app := l.alloc(2)
		l.pending = limit.Push(l.budget, l.pending, placement{children[0], app + 1})
		lambda := l.lambda(0, node.Index, children[1])
		l.Words[app], word = lambda, ic32.Make[uint64](ic32.App, app)
	case parse.Dup:
		first := l.node(ic32.MakeLabelled[uint64](ic32.Dup0, node.Value, 0), children[0])
		l.bind(node.Index, first)
		l.bind(node.Index+1, first|ic32.SupBits[uint64]())
		l.pending = limit.Push(l.budget, l.pending, placement{children[1], at})
		return
	case parse.Prim:
		call, force, arguments := l.program.PrimHeads(id)
		loc := l.alloc(2)
		fields := l.node(arguments, children...)
		l.Words[loc], l.Words[loc+1], word = force|uint64(loc+1), fields, call|uint64(loc)
	case parse.Repeat:
		loc := l.alloc(l.program.Size(id))
		word = l.program.LayOutRepeat(id, ic32.Ctr, l.Words[loc:], loc)
		l.pending = limit.Push(l.budget, l.pending, placement{children[0], ic32.Loc(len(l.Words) - 1)})
	case parse.Packed:
		members, lambda := children[:len(children)-1], children[len(children)-1]
		l.bind(node.Index, l.node(ic32.MakeExt(ic32.CtrShared, l.program.Constructor("", len(members)), 0), members...))
		for _, member := range members {
			if variable := &l.tree.Nodes[member]; variable.Kind == parse.Var {
				l.wirings[variable.Index].mustBeShared = true
			}
		}
		word = l.closure(lambda)
	default:
		word = l.node(l.program.Head(id), children...)
	}
	l.Words[at] = word
}

func (l *layout) closure(lambda parse.NodeID) uint64 {
	word, captured := l.program.ClosureHead(lambda)
	if len(captured) == 0 {
		return word
	}
	loc := l.alloc(len(captured))
	for i, binder := range captured {
		l.use(binder, loc+ic32.Loc(i))
	}
	return word | uint64(loc)
}

// wire connects the uses of a variable to its source: directly, through a
// shared cell, or through a chain of dups.
func (l *layout) wire(binder int32) {
	w := l.wirings[binder]
	if w.last == 0 {
		return
	}
	label := l.plan.CopyLabel(binder)
	shared := label == 0 && (w.mustBeShared || l.Words[w.last-1] != 0)
	if shared && w.bound && !ic32.Copyable.Has(ic32.KindOf(w.source)) {
		l.Words = limit.Push(l.budget, l.Words, w.source)
		w.source = ic32.Make[uint64](ic32.Cell, ic32.Loc(len(l.Words)-1))
		l.name(w.source, binder)
	}
	fill := func(at ic32.Loc) {
		if l.Words[at] = w.source; !w.bound {
			l.Holes = limit.Push(l.budget, l.Holes, Hole{at, int(l.wirings[l.plan.Holder(binder)].input), shared, l.plan.Path(binder)})
		}
	}
	var uses []ic32.Loc
	for next := uint64(w.last); next != 0; {
		l.budget.Tick()
		at := ic32.Loc(next - 1)
		if next = l.Words[at]; label == 0 {
			fill(at)
		} else {
			uses = limit.Push(l.budget, uses, at)
		}
	}
	for i, at := range slices.Backward(uses) {
		if i == 0 {
			fill(at)
			break
		}
		cell := l.alloc(1)
		fill(cell)
		l.Words[at] = ic32.MakeLabelled[uint64](ic32.Dup0, label, cell)
		w.source, w.bound = ic32.MakeLabelled[uint64](ic32.Dup1, label, cell), true
		l.name(l.Words[at], binder)
		l.name(w.source, binder)
	}
}
