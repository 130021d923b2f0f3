package sharing

import (
	"slices"
	"sync"

	"github.com/ic/ic/internal/graph"
	"github.com/ic/ic/parse"
)

// vertex is a class or a term, in the graphs of the analysis. The classes come
// first, so that a class is its own vertex.
type vertex = int32

// analysis is what is known of a typed program. Most programs need little of it,
// so each part is worked out when it is first asked for. The slices are by vertex.
type analysis struct {
	*typing
	tree      *parse.Tree
	functions []parse.NodeID // the lambdas and matches

	scopes func() *scopes
	// holds leads from a value to those inside it, and holders back. parts leads to those
	// that it takes, gives or has as fields. runs is holds, and also leads to the code
	// that it may run.
	holds, holders, parts, runs func() *graph.Graph
	// held says that a value may have many readers.
	held         func() []bool
	flows        func() *flows
	makes        func() []labelSet // the labels that a term's own code makes or dups
	leaks        func() []labelSet // those by which a dup may take its variable out of it
	stuck        func() []bool     // the classes that may be stuck: the opaque ones, and those that a stray variable makes so
	compositions func() *compositions
}

func analyse(types *typing) *analysis {
	a := &analysis{typing: types, tree: types.found.tree, functions: types.found.functions}
	a.scopes = sync.OnceValue(func() *scopes { return findScopes(a.found) })
	a.holds, a.parts, a.runs = sync.OnceValue(a.findHolds), sync.OnceValue(a.findParts), sync.OnceValue(a.findRuns)
	a.holders = sync.OnceValue(func() *graph.Graph { return a.holds().Reversed() })
	a.held, a.flows, a.compositions = sync.OnceValue(a.findHeld), sync.OnceValue(a.findFlows), sync.OnceValue(a.findCompositions)
	a.stuck = sync.OnceValue(a.findStuck)
	a.makes, a.leaks = sync.OnceValue(a.findMakes), sync.OnceValue(a.findLeaks)
	return a
}

func (a *analysis) classes() int32 { return int32(len(a.parent)) }

func (a *analysis) term(id parse.NodeID) vertex { return a.classes() + int32(id) }

// vertices also counts the spans of holds.go, one for each function.
func (a *analysis) vertices() int32 { return a.classes() + int32(a.nodes+len(a.functions)) }

// refine rewrites a program where that lets it share more, and analyses the result.
func (a *analysis) refine() *analysis {
	if !a.copiesFunctions() {
		return a
	}
	mayEnter := a.mayEnter()
	if hoisted := a.hoist(); mayEnter && instantiate(a.found) || hoisted {
		return analyse(inferTypes(surveyProgram(a.tree)))
	}
	return a
}

// copiesFunctions reports whether any function may be copied, in any way.
func (a *analysis) copiesFunctions() bool {
	return a.found.writesLabels() || a.found.has(parse.Red) ||
		slices.ContainsFunc(a.found.repeated, func(binder int32) bool { return a.higher[a.ofBinder(binder)] })
}

// mayEnter reports whether dups may be wanted for any function. Only then does it
// matter that the callers of a definition are in one class.
func (a *analysis) mayEnter() bool {
	return slices.ContainsFunc(a.functions, func(id parse.NodeID) bool {
		c := a.ofNode(id)
		return a.held()[c] && a.compositions().calls[c] == manyCalls || a.dupped(c) != 0
	})
}

// manual is [Plan.Manual].
func (a *analysis) manual() bool {
	found := a.found
	return found.escapes || found.labelled || found.has(parse.DynDup) || len(found.dups) > 0 && found.has(parse.Sup, parse.DynSup) ||
		slices.ContainsFunc(found.dups, func(id parse.NodeID) bool { return a.higher[a.copiedBy(id)] })
}

// holdsStuck reports whether a stuck term may have many readers.
func (a *analysis) holdsStuck() bool {
	if !a.copiesFunctions() {
		return false
	}
	for c, opaque := range a.opaque {
		if opaque && a.held()[c] {
			return true
		}
	}
	return false
}

// copiedBy is the class of the value of a written dup.
func (a *analysis) copiedBy(dup parse.NodeID) class {
	children := a.tree.Children(dup)
	return a.ofNode(children[len(children)-2])
}

// dupsThatShare finds the written dups whose value is data that cannot be stuck,
// and that meet no superposition with their label.
func (a *analysis) dupsThatShare() (cells map[parse.NodeID]bool) {
	if len(a.found.dups) == 0 {
		return nil
	}
	// Stuck terms count as having every label.
	met := slices.Clone(a.flows().superposed)
	for c := range met {
		if a.stuck()[c] || a.higher[c] {
			met[c] = allLabels
		}
	}
	graph.Gather(a.fieldsOf, met)
	for _, id := range a.found.dups {
		if node := &a.tree.Nodes[id]; node.Kind == parse.Dup && met[a.copiedBy(id)]&labelsOf(node) == 0 {
			store(a.tree, &cells, id, true)
		}
	}
	return cells
}
