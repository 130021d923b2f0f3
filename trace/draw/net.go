// Package draw pictures a term as an interaction net, in SVG or in Graphviz's DOT.
//
// A term is drawn as its tree, and each variable as a wire back to its binder.
// Every subtree has a strip of the page to itself, and every wire runs down
// empty columns and beneath all that lies between them, so nodes never overlap
// and no wire passes through one. Nothing recurses, and n nodes take n log n.
package draw

import (
	"fmt"
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/stringify"
	"github.com/ic/ic/trace"
)

// form is how a node is drawn.
type form uint8

const (
	box     form = iota
	eraser       // a circle
	mention      // a variable's name, written on its wire
	remark       // text that is no node: the root, or an elided part
)

// node is a place in the tree.
type node struct {
	form    form
	text    string
	caption string // its role in its parent, such as a case's pattern
	fill    string // its label's colour, if it has a label
	marked  bool   // it is part of the redex

	parent   *node
	children []*node
	// strict is the child at the principal port. If nil, that port is on top.
	strict *node
	// binds is the wire at the side port, and reads is that of a mention.
	binds, reads *wire
	// floats says that it is a dup or a shared value, hung from its last reader.
	floats bool

	place
}

// wire joins a binder to the mentions of its variable.
type wire struct {
	binder   *node
	mentions []*node
	// partial says that it may have other mentions, in a part that is left out.
	partial bool

	route
	ends []int // the indices of the nodes at its ends, as far as the layout has met them
}

// unused reports whether n binds a variable that nothing in the picture reads.
func (n *node) unused() bool { return n.binds != nil && len(n.binds.mentions) == 0 }

// wired reports whether a wire leaves n's side port.
func (n *node) wired() bool { return n.binds != nil && len(n.binds.mentions) > 0 }

// Net is the graph of one snapshot, laid out.
type Net struct {
	budget   *limit.Budget
	snapshot *trace.Snapshot
	// nodes has parents before their children, and those from left to right.
	nodes         []*node
	maxNodes      int
	width, height int
}

// New reads the net of a snapshot, which was elided if it had more than maxNodes
// words. Whoever makes or writes a net must defer [limit.Catch].
func New(budget *limit.Budget, snapshot *trace.Snapshot, maxNodes int) *Net {
	b := builder{budget: budget, Snapshot: snapshot, printer: stringify.NewPrinter(snapshot.Style), wires: map[ic32.Loc]*wire{}}
	net := &Net{budget: budget, snapshot: snapshot, maxNodes: maxNodes}
	root := b.build()
	net.walk(root, func(n *node) {
		n.index, net.nodes = len(net.nodes), limit.Push(net.budget, net.nodes, n)
	}, func(n *node) { n.end = len(net.nodes) })
	net.layOut()
	return net
}

// forwards yields the nodes in order, and backwards in reverse, within the budget.
func (net *Net) forwards(yield func(*node) bool) {
	for i := 0; i < len(net.nodes) && yield(net.nodes[i]); i++ {
		net.budget.Tick()
	}
}

func (net *Net) backwards(yield func(*node) bool) {
	for i := len(net.nodes) - 1; i >= 0 && yield(net.nodes[i]); i-- {
		net.budget.Tick()
	}
}

// Omission says what is left out of the picture, if anything is.
func (net *Net) Omission() string {
	if !net.snapshot.Elided {
		return ""
	}
	return fmt.Sprintf("over the limit of %d nodes: … is a part left out", net.maxNodes)
}

// walk visits a tree from left to right.
func (net *Net) walk(root *node, enter, leave func(*node)) {
	type visit struct {
		node    *node
		leaving bool
	}
	for stack := []visit{{node: root}}; len(stack) > 0; {
		net.budget.Tick()
		top := &stack[len(stack)-1]
		n := top.node
		if top.leaving {
			stack = stack[:len(stack)-1]
			leave(n)
			continue
		}
		top.leaving = true
		enter(n)
		for _, child := range slices.Backward(n.children) {
			stack = limit.Push(net.budget, stack, visit{node: child})
		}
	}
}
