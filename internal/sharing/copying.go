package sharing

import "github.com/ic/ic/parse"

// Way is what a dup does with a closure.
type Way uint8

const (
	// Whole copies the closure like a constructor, with dups on what it captures.
	// That is right if its code neither makes nor dups the label.
	Whole Way = iota
	// Enter is DUP-LAM on λx.(c x). The copies are real lambdas with one body.
	Enter
	// Project gives two closures, each of which calls c and keeps its own side:
	//
	//	λx. ! &L{r,_} = (c &L{x,*}); r
	//
	// That is right only if c never reads the *, as λx.&L{7,x} does. It is for the
	// classes without levels, whose real lambdas could not be copied in turn.
	Project
)

// Copying gives the [Way] for each label.
type Copying struct {
	enters, projects labelSet
	fuses            bool // the compiler's own dups enter it too
}

// byRules is for a function that every dup enters.
var byRules = Copying{enters: allLabels, fuses: true}

// Join is for a closure that has the code of two lambdas.
func (c Copying) Join(other Copying) Copying {
	return Copying{c.enters | other.enters, c.projects | other.projects, c.fuses || other.fuses}
}

// Way is what a dup with a label does with a closure.
func (p *Plan) Way(c Copying, label uint32) Way {
	switch own := p.IsOwnLabel(label); {
	case own && c.fuses, !own && c.enters&only(label) != 0:
		return Enter
	case !own && c.projects&only(label) != 0:
		return Project
	}
	return Whole
}

// AnyLabel is the key of [Plan.Sides] for the labels that are computed.
const AnyLabel = 1<<32 - 1

// addSides writes the lambdas of [Project], for each label that may need them.
func (p *Plan) addSides(found *survey) {
	var projected labelSet
	for _, f := range p.functions {
		projected |= f.projects
	}
	if projected == 0 {
		return
	}
	var labels []uint32
	for _, label := range writtenLabels(p.Tree) {
		if projected&only(label) != 0 {
			labels = append(labels, label)
		}
	}
	if found.has(parse.DynSup, parse.DynDup) {
		labels = append(labels, AnyLabel)
	}
	for _, label := range labels {
		sides := [2]parse.NodeID{addSide(p.Tree, label, 0), addSide(p.Tree, label, 1)}
		for _, side := range sides {
			store(p.Tree, &p.functions, side, function{Copying: Copying{projects: only(label)}})
			if label == AnyLabel {
				p.functions[side] = function{Copying: Copying{projects: allLabels}}
			}
		}
		store(p.Tree, &p.Sides, label, sides)
		p.Roots = append(p.Roots, sides[:]...)
	}
}

func addSide(tree *parse.Tree, label uint32, side int32) parse.NodeID {
	node := func(kind parse.Kind, binder int32, children ...parse.NodeID) parse.NodeID {
		return tree.Add(parse.Node{Kind: kind, Index: binder}, children...)
	}
	closure, computed, x := tree.AddBinder(-1, 1), tree.AddBinder(-1, 2), tree.AddBinder(-1, 1)
	results := tree.AddBinder(-1, 1-side)
	tree.AddBinder(-1, side)
	pair := [2]parse.NodeID{node(parse.Era, 0), node(parse.Era, 0)}
	pair[side] = node(parse.Var, x)
	kept := node(parse.Var, results+side)
	if label == AnyLabel {
		call := node(parse.App, 0, node(parse.Var, closure), node(parse.DynSup, 0, node(parse.Var, computed), pair[0], pair[1]))
		body := node(parse.Lam, results, node(parse.Lam, results+1, kept))
		return node(parse.Lam, x, node(parse.DynDup, 0, node(parse.Var, computed), call, body))
	}
	call := node(parse.App, 0, node(parse.Var, closure), tree.Add(parse.Node{Kind: parse.Sup, Value: label}, pair[:]...))
	return node(parse.Lam, x, tree.Add(parse.Node{Kind: parse.Dup, Value: label, Index: results}, call, kept))
}
