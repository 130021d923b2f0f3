// Package compile turns a syntax tree into an immutable program. It decides how
// each repeated variable is copied, and lays terms out as heap words: as
// templates, which the rules then reduce one by one, and as instructions that
// take many of those steps at once.
package compile

import (
	"slices"
	"sync"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/grow"
	"github.com/ic/ic/parse"
)

// The kinds of node that the compiler adds to a tree.
const (
	// unfold is (guard, reference): a reference that waits for its switch. Index is the definition.
	unfold = parse.Kinds + iota
	// packed is (variables..., lambda). Index binds the record of those variables.
	packed
)

// Program is safe for use by many reducers at once.
type Program struct {
	Tree    *parse.Tree
	Sharing Sharing
	// Narrow says that the program fits IC32.
	Narrow bool
	// Escapes says that a variable is used outside its binder's scope.
	Escapes bool
	// Effects says that the program calls host functions.
	Effects bool
	// Ordered says that its result may depend on what has been reduced so far:
	// ~> asks whether a term is stuck yet.
	Ordered bool
	// Affine says that it has no definition and no repeated variable.
	Affine bool
	// Scoped reports whether each variable is sure to stay under its lambda, and no
	// rule looks inside a function or a stuck term. Then the order in which two
	// workers reach a dup cannot show.
	Scoped func() bool
	// Constants are the names that stand for themselves.
	Constants []string
	// Labels is the first label that the program does not use.
	Labels uint32

	copyLabels []uint32       // by binder: the label of its dups, or 0 for a shared cell
	dupsShare  bool           // no written dup can meet a function or a superposition
	fields     *fieldTable    // the binders that stand for a field of a record
	madeLabels []LabelSet     // by node, where closures may meet superpositions
	roots      []parse.NodeID // the terms that the main one reaches
	heights    []int32        // by node; see measure
	spare      []uint32       // by label from firstOwnLabel: one that the program does not write

	stepwise, compiled func() *Code
}

// Compile takes over a tree that has a main term.
func Compile(tree *parse.Tree) *Program {
	p := &Program{Tree: tree}
	p.Labels = p.firstOwnLabel()
	found := surveyProgram(tree)
	p.Narrow, p.Escapes = found.narrow(), found.escapes != parse.None
	p.Effects, p.Ordered, p.Affine = found.has(parse.Prim), found.has(parse.Red), found.affine()
	p.Constants = found.constants
	p.Sharing.Strategy, p.Sharing.Binder = Affine, -1
	p.stepwise = sync.OnceValue(func() *Code { return newCode(p, true) })
	p.compiled = p.stepwise
	if found.affine() {
		p.Scoped = sync.OnceValue(func() bool {
			found := surveyProgram(tree)
			return found.writesPlainDups() && inferTypes(found).staysInScope()
		})
		return p
	}
	scoped := p.planSharing(found)
	p.Scoped = func() bool { return scoped }
	p.findSpareLabels()
	p.compiled = sync.OnceValue(func() *Code {
		p.measure()
		return newCode(p, false)
	})
	return p
}

// Code returns the program's code. Stepwise code only expands definitions, and
// leaves every other step to the rules.
func (p *Program) Code(stepwise bool) *Code {
	if stepwise {
		return p.stepwise()
	}
	return p.compiled()
}

func (p *Program) firstOwnLabel() uint32 { return ic32.WrittenLabels + uint32(len(p.Tree.Labels)) }

// SpareLabel renumbers one of the compiler's labels as one that can be written
// and is not, so that a printed term parses back.
func (p *Program) SpareLabel(label uint32) uint32 {
	if own := label - p.firstOwnLabel(); own < uint32(len(p.spare)) {
		return p.spare[own]
	}
	if label >= p.Labels {
		return ic32.WrittenLabels - 1 - (label-p.Labels)%(ic32.WrittenLabels/2)
	}
	return label
}

func (p *Program) findSpareLabels() {
	if p.Labels == p.firstOwnLabel() {
		return
	}
	written := []uint32{0}
	for _, node := range p.Tree.Nodes {
		if node.Kind == parse.Sup || node.Kind == parse.Dup {
			written = append(written, node.Value)
		}
	}
	slices.Sort(written)
	for label := uint32(0); uint32(len(p.spare)) < p.Labels-p.firstOwnLabel(); label++ {
		if _, taken := slices.BinarySearch(written, label); !taken {
			p.spare = append(p.spare, label)
		}
	}
}

// copyLabel is the label of the dups that copy a variable, or 0 if its readers
// share a cell.
func (p *Program) copyLabel(binder int32) uint32 {
	if int(binder) < len(p.copyLabels) {
		return p.copyLabels[binder]
	}
	return 0
}

// addBinder declares a variable that the source does not have.
func addBinder(tree *parse.Tree, like int32, uses int32) int32 {
	binder := parse.Binder{Name: -1, Uses: uses}
	if like >= 0 {
		binder.Name, binder.Pos = tree.Binders[like].Name, tree.Binders[like].Pos
	}
	tree.Binders = grow.Push(tree.Binders, binder)
	return int32(len(tree.Binders) - 1)
}

// wrap moves a node aside and puts another in its place, whose last child it is.
func wrap(tree *parse.Tree, id parse.NodeID, outer parse.Node, before ...parse.NodeID) {
	tree.Nodes = grow.Push(tree.Nodes, tree.Nodes[id])
	outer.Pos = tree.Nodes[id].Pos
	replace(tree, id, outer, append(before, parse.NodeID(len(tree.Nodes)-1))...)
}

func replace(tree *parse.Tree, id parse.NodeID, node parse.Node, children ...parse.NodeID) {
	added := tree.Add(node, children...)
	tree.Nodes[id] = tree.Nodes[added]
	tree.Nodes = tree.Nodes[:added]
}
