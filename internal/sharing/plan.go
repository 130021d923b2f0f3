// Package sharing decides how each repeated variable is copied: by dups, as a
// closure, or not at all, through a shared cell. Its [Plan] is all that the rest
// of the compiler knows of that decision.
package sharing

import (
	"slices"
	"sync"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/parse"
)

// Plan is a program's tree, and how its values are copied. It never changes.
type Plan struct {
	Tree *parse.Tree
	// Roots are the main term, then the body of each definition that it reaches.
	Roots   []parse.NodeID
	Sharing Decision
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

	copyLabels []uint32    // by binder: the label of its dups, or 0 for a shared cell
	dupsShare  bool        // no written dup can meet a function or a superposition
	fields     *fieldTable // the binders that stand for a field of a record
	madeLabels []LabelSet  // by node, where closures may meet superpositions
	spare      []uint32    // by label from firstOwnLabel: one that the program does not write
}

// Decide takes over a tree that has a main term, and may rewrite it.
func Decide(tree *parse.Tree) *Plan {
	found := surveyProgram(tree)
	p := &Plan{Tree: tree, Roots: found.roots}
	p.Labels = p.firstOwnLabel()
	p.Narrow, p.Escapes = found.narrow(), found.escapes != parse.None
	p.Effects, p.Ordered, p.Affine = found.has(parse.Prim), found.has(parse.Red), found.affine()
	p.Constants = found.constants
	p.Sharing.Strategy, p.Sharing.Binder = Affine, -1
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
	return p
}

// IsClosure reports whether a lambda stays a closure when it is copied. If not,
// a dup makes it a real lambda.
func (p *Plan) IsClosure(lambda parse.NodeID) bool { return p.Sharing.Strategy == Closures }

// SharesCell reports whether the two variables of a written dup may read one
// shared cell, because it can meet no function and no superposition.
func (p *Plan) SharesCell(dup parse.NodeID) bool { return p.dupsShare }

// MadeLabels holds the labels of the superpositions that a closure's code may make.
func (p *Plan) MadeLabels(term parse.NodeID) LabelSet {
	if p.madeLabels == nil {
		return 0
	}
	return p.madeLabels[term]
}

func (p *Plan) firstOwnLabel() uint32 { return ic32.WrittenLabels + uint32(len(p.Tree.Labels)) }

// SpareLabel renumbers one of the compiler's labels as one that can be written
// and is not, so that a printed term parses back.
func (p *Plan) SpareLabel(label uint32) uint32 {
	if own := label - p.firstOwnLabel(); own < uint32(len(p.spare)) {
		return p.spare[own]
	}
	if label >= p.Labels {
		return ic32.WrittenLabels - 1 - (label-p.Labels)%(ic32.WrittenLabels/2)
	}
	return label
}

func (p *Plan) findSpareLabels() {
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

// CopyLabel is the label of the dups that copy a variable, or 0 if its readers
// share a cell.
func (p *Plan) CopyLabel(binder int32) uint32 {
	if int(binder) < len(p.copyLabels) {
		return p.copyLabels[binder]
	}
	return 0
}
