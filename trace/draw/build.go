package draw

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/stringify"
	"github.com/ic/ic/trace"
)

const elision = "…"

// nodeBytes is what the budget is charged for a node: its own size, its text, and its
// share of the wires and of the garbage that those leave.
const nodeBytes = 384

// builder reads a term from right to left, so that a dup hangs from the last of
// its readers, and the wires of the others run forwards and down to it.
type builder struct {
	*trace.Snapshot
	budget  *limit.Budget
	printer *stringify.Printer
	wires   map[ic32.Loc]*wire // by the binder's cell
	pending []unread
}

// unread is a node that has its place in the tree, and nothing else yet.
type unread struct {
	node *node
	term uint64
}

func (b *builder) build() *node {
	root := &node{form: remark, text: "root"}
	if b.Cut {
		root.text = elision
	}
	b.adopt(root, b.View.Resolve(b.Root))
	for len(b.pending) > 0 {
		next := b.pending[len(b.pending)-1]
		b.pending = b.pending[:len(b.pending)-1]
		b.read(next.node, next.term)
	}
	for _, w := range b.wires {
		if w.binder == nil {
			b.orphan(w)
		}
	}
	return root
}

// orphan makes erasers of the mentions of a variable whose lambda is discarded.
// If the lambda may only be elided, they keep its name.
func (b *builder) orphan(w *wire) {
	for _, n := range w.mentions {
		if n.reads = nil; !w.partial {
			n.form, n.text = eraser, ""
		}
	}
}

func (b *builder) adopt(parent *node, term uint64) *node {
	b.budget.Tick()
	b.budget.Charge(nodeBytes)
	child := &node{parent: parent}
	parent.children = append(parent.children, child)
	b.pending = limit.Push(b.budget, b.pending, unread{child, term})
	return child
}

func (b *builder) read(n *node, t uint64) {
	switch kind := ic32.KindOf(t); {
	case t == ic32.Hole[uint64]():
		n.form, n.text = remark, elision
	case kind == ic32.Era:
		n.form = eraser
	case ic32.Floating.Has(kind):
		b.floater(n, t)
	case ic32.Variables.Has(kind):
		b.mention(n, t).attach(n)
	default:
		b.agent(n, t)
	}
}

func (b *builder) mention(n *node, variable uint64) *wire {
	n.form, n.text = mention, legible(b.variableName(variable))
	return b.wireOf(variable)
}

func (b *builder) wireOf(variable uint64) *wire {
	w := b.wires[ic32.Val(variable)]
	if w == nil {
		w = &wire{partial: b.Elided}
		b.wires[ic32.Val(variable)] = w
	}
	return w
}

func (w *wire) attach(n *node) { n.reads, w.mentions = w, append(w.mentions, n) }

// floater reads a variable of a dup or of a shared value. The first to be read
// gets the binder as its child.
func (b *builder) floater(n *node, variable uint64) {
	w := b.mention(n, variable)
	if w.binder != nil {
		w.binder.binds = w
		w.attach(n)
		return
	}
	b.budget.Charge(nodeBytes)
	binder := &node{parent: n, floats: true}
	if ic32.IsDup(variable) { // a shared value has a side port only if it needs one
		binder.binds = w
	}
	n.children, w.binder = []*node{binder}, binder
	b.describe(binder, variable)
	binder.strict = b.adopt(binder, b.View.Child(variable, 0))
	if ic32.IsDup(b.Redex) && ic32.Val(b.Redex) == ic32.Val(variable) {
		binder.marked, binder.strict.marked = true, true
	}
}

func (b *builder) agent(n *node, t uint64) {
	b.describe(n, t)
	switch ic32.KindOf(t) {
	case ic32.Lam:
		b.bind(n, t)
	case ic32.Bound:
		b.bind(n, b.View.At(ic32.Val(t)+1))
	}
	isRedex := t == b.Redex
	n.marked = n.marked || isRedex
	for i := range b.arity(t) {
		word := ic32.ChildWord(t, i)
		term := b.View.Child(t, word)
		child := b.adopt(n, term)
		child.caption = legible(b.caption(t, word))
		if word == 0 && ic32.Eliminators.Has(ic32.KindOf(t)) {
			n.strict = child
		}
		if isRedex && !b.Rule.Unary() && i == b.Child {
			child.marked = true
		}
	}
}

// bind gives a lambda its wire. One that several results share is drawn in each,
// with a wire of its own.
func (b *builder) bind(lambda *node, variable uint64) {
	if b.wireOf(variable).binder != nil {
		delete(b.wires, ic32.Val(variable))
	}
	lambda.binds = b.wireOf(variable)
	lambda.binds.binder = lambda
}
