// Package sharing decides how the values that a program uses more than once are
// copied. Its [Plan] is all that the rest of the compiler knows of that.
//
// The readers of a repeated variable share one cell, and a function is a closure,
// which they share as they do a constructor. That is always a true copy. A dup that
// enters a function makes two real lambdas with one body. They share work, but are
// told apart only by a label. So the analysis finds, class by class, where dups
// may enter and where they should:
//
//	types.go    classes: the terms between which values may flow
//	holds.go    what else is copied when a value is
//	flows.go    which dups may meet a class
//	escapes.go  which of them may take a variable out of its function
//	fusion.go   which classes gain from dups
//	levels.go   for which of them dups are right
//	choice.go   the decision
package sharing

import (
	"sync"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/parse"
)

// Plan is a program's tree, and how its values are copied. It never changes.
type Plan struct {
	Tree *parse.Tree
	// Roots are the main term, then the body of each definition that it reaches.
	Roots []parse.NodeID
	// Verdicts say how each repeated function is copied, in the order of the source.
	Verdicts []Verdict

	// Affine says that the program has no definition, repeated variable or host call,
	// and no node that only HVM4's language has.
	Affine bool
	// Repeats says that it has a repeated variable.
	Repeats bool
	// Manual says that it writes labelled functions, variables out of scope, or dups
	// that may meet a function or a superposition.
	Manual bool
	// Freezes says that a stuck term may have many readers. To give each a copy,
	// the variables of the result must be made atoms.
	Freezes bool
	// Narrow says that the program fits IC32.
	Narrow bool
	// Escapes says that a variable is written outside its binder's scope.
	Escapes bool
	// Ordered says that its result may depend on what has been reduced so far:
	// ~> asks whether a term is stuck yet, and so does a superposed guard.
	Ordered bool
	// Scoped reports whether each variable is sure to stay under its lambda, and no
	// rule looks inside a function or a stuck term. Then the order in which two
	// workers reach a dup cannot show.
	Scoped func() bool
	// Constants are the names that stand for themselves.
	Constants []string
	// Labels is the first label that the program does not use.
	Labels uint32

	shares     bool                      // a value may have many readers
	functions  map[parse.NodeID]function // the lambdas that are not plain closures
	copyLabels map[int32]uint32          // by binder
	cells      map[parse.NodeID]bool     // the written dups that may share a cell
	fields     *fieldTable               // the binders that stand for a field of a record
	written    func() []uint32           // the labels that the program writes, sorted
}

// function is what the plan says of a lambda.
type function struct {
	Copying
	real     bool // it need never be a closure
	unscoped bool // it must not be: it binds a variable that is used outside it
}

// Decide takes over a tree that has a main term, and may rewrite it. With
// onlyClosures, no repeated variable is copied by dups.
func Decide(tree *parse.Tree, onlyClosures bool) *Plan {
	found := surveyProgram(tree)
	p := &Plan{
		Tree: tree, Roots: found.roots, Constants: found.constants,
		Affine: found.affine(), Repeats: len(found.repeated) > 0, Narrow: found.narrow(),
		Escapes: found.escapes, Ordered: found.has(parse.Red),
	}
	p.Labels, p.written = p.firstOwnLabel(), sync.OnceValue(func() []uint32 { return writtenLabels(tree) })
	if p.Affine {
		p.Scoped = sync.OnceValue(func() bool { return analyse(inferTypes(surveyProgram(tree))).scopedByRules() })
		return p
	}

	a := analyse(inferTypes(found))
	var scoped bool
	if p.shares = p.Repeats || found.has(parse.Red); p.shares {
		a = a.refine()
		chosen := a.choose(onlyClosures)
		p.Roots, p.Verdicts, scoped = a.found.roots, chosen.verdicts(), chosen.scoped()
		p.follow(chosen)
	} else {
		scoped = a.scopedByRules()
	}
	p.Manual, p.cells = a.manual(), a.dupsThatShare()
	p.Freezes = p.Repeats && (!p.Manual || a.holdsStuck())

	// The rewrites that follow add nodes which the analysis does not know.
	mayClash := a.found.guardsMayClash() || a.guardsMeetOwnLabel()
	p.Ordered = a.guardRecursion() && mayClash || p.Ordered
	scoped = scoped && !p.Ordered
	p.Scoped = func() bool { return scoped }
	if p.Repeats {
		p.packRecords(a.found)
	}
	return p
}

// IsClosure reports whether a lambda must be laid out as a closure, because its
// value may have many readers. Any other may be a closure or a real lambda, unless
// it [Plan.IsUnscoped].
func (p *Plan) IsClosure(lambda parse.NodeID) bool { return p.shares && !p.functions[lambda].real }

// IsUnscoped reports whether a lambda binds, at any depth, a variable that is used
// outside it, while a closure may lie around both.
func (p *Plan) IsUnscoped(lambda parse.NodeID) bool { return p.functions[lambda].unscoped }

// Copying says what a dup does with a lambda's closure.
func (p *Plan) Copying(lambda parse.NodeID) Copying {
	if !p.shares {
		return byRules
	}
	return p.functions[lambda].Copying
}

// CopyLabel is the label of the dups that copy a variable, or 0 if its readers
// share a cell.
func (p *Plan) CopyLabel(binder int32) uint32 { return p.copyLabels[binder] }

// SharesCell reports whether the two variables of a written dup may read one
// shared cell, because nothing could tell the difference.
func (p *Plan) SharesCell(dup parse.NodeID) bool { return p.cells[dup] }

// IsOwnLabel reports whether a label is the compiler's, and not the program's.
func (p *Plan) IsOwnLabel(label uint32) bool { return label >= p.firstOwnLabel() }

func (p *Plan) firstOwnLabel() uint32 { return ic32.WrittenLabels + uint32(len(p.Tree.Labels)) }

// table makes a slice that counts against a tree's budget.
func table[T any, N int | int32](tree *parse.Tree, size N) []T {
	return limit.Make[T](tree.Budget, int(size))
}

// store adds an entry to a map, which counts against a tree's budget.
func store[K comparable, V any](tree *parse.Tree, entries *map[K]V, key K, value V) {
	const entryBytes = 64
	if tree.Budget.Charge(entryBytes); *entries == nil {
		*entries = map[K]V{}
	}
	(*entries)[key] = value
}
