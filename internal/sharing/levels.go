package sharing

import (
	"slices"

	"github.com/ic/ic/internal/graph"
	"github.com/ic/ic/parse"
)

// levels are the conditions under which dups may enter functions. Dups are right
// if the term is stratified, as in elementary affine logic: each node has a depth,
// each class that may hold a function has a level, and
//
//   - a function or constructor is built and taken apart at its class's level;
//   - a class lies at least as deep as the class that it is part of, the node
//     that gives it and the node that takes it;
//   - a node lies at least as deep as the binders of its free variables;
//   - a stuck term's class lies no deeper than its operand's, since reading back
//     copies it through and through;
//   - a function that dups enter lies deeper than whatever copies it.
//
// Each is an edge, from what lies no deeper. Only those of the last kind are
// strict, so there is a solution unless one of them lies on a cycle.
//
// A closure needs no level: calling it is like expanding a definition. But to copy
// it is to copy what it holds. So the graph begins with that of holds, where a
// vertex stands for the depth of whatever copies it.
type levels struct {
	*analysis
	*graph.Graph
}

func (l levels) level(c class) vertex { return l.vertices() + l.find(c) }

func (l levels) depth(id parse.NodeID) vertex { return l.vertices() + l.term(id) }

func (l levels) within(outer vertex, c class) {
	if l.higher[l.find(c)] {
		l.Add(outer, l.level(c))
	}
}

func (l levels) equal(id parse.NodeID, c class) {
	if l.higher[l.find(c)] {
		l.Add(l.depth(id), l.level(c))
		l.Add(l.level(c), l.depth(id))
	}
}

// stratify has all the conditions but the strict ones.
func (a *analysis) stratify() levels {
	l := levels{a, a.holds().Extended(a.term(parse.NodeID(a.nodes)))}
	for c := range a.classes() {
		for p, inner := range a.components.of(c) {
			if l.within(l.level(c), inner); a.opaque[c] && p == result {
				l.within(l.level(inner), c)
			}
		}
	}
	for _, pair := range a.stuckWith {
		if a.opaque[a.find(pair[0])] {
			l.within(l.level(pair[1]), pair[0])
		}
	}
	for _, e := range a.eliminated {
		l.equal(e.node, e.class)
	}
	innermost := a.scopes().innermost
	for _, id := range a.found.order {
		if kind := a.tree.Nodes[id].Kind; kind == parse.Lam || kind == parse.Mat || kind == parse.Ctr {
			l.equal(id, class(id))
		}
		l.within(l.depth(id), class(id))
		for _, child := range a.tree.Children(id) {
			l.within(l.depth(id), class(child))
		}
		// The innermost binder is itself on the way to the others.
		if innermost[id] != parse.None {
			l.Add(l.depth(innermost[id]), l.depth(id))
		}
	}
	return l
}

// copier is a repeated variable or a written dup.
type copier struct {
	node   parse.NodeID
	at     parse.NodeID // the node at whose depth it copies
	copied class
}

func (a *analysis) repeatedCopiers() (copiers []copier) {
	for _, binder := range a.found.repeated {
		node := a.scopes().binder[binder]
		copiers = append(copiers, copier{node, node, a.ofBinder(binder)})
	}
	return copiers
}

// writtenCopiers lists the dups. They float, so that of a variable copies where
// the variable is bound.
func (a *analysis) writtenCopiers() (copiers []copier) {
	tree, boundAt := a.tree, slices.Clone(a.scopes().binder)
	for _, id := range a.found.dups {
		node, at := &tree.Nodes[id], id
		if value := &tree.Nodes[tree.Children(id)[0]]; node.Kind == parse.Dup && value.Kind == parse.Var {
			at = boundAt[value.Index]
			boundAt[node.Index], boundAt[node.Index+1] = at, at
		}
		copiers = append(copiers, copier{id, at, a.copiedBy(id)})
	}
	return copiers
}

// withoutLevels marks those of some classes that dups might copy wrongly, were they
// to enter the functions of all.
func (a *analysis) withoutLevels(entered []bool) []bool {
	l := a.stratify()
	for _, c := range slices.Concat(a.repeatedCopiers(), a.writtenCopiers()) {
		l.Add(l.depth(c.at), c.copied)
	}
	for c := range a.classes() {
		if entered[c] {
			l.Add(c, l.level(c))
		}
	}
	cycles, clashes := l.Components(), table[bool](a.tree, a.classes())
	for c := range a.classes() {
		clashes[c] = entered[c] && cycles[c] == cycles[l.level(c)]
	}
	return clashes
}

// labelsHaveLevels reports whether the whole program is stratified, with all the
// written dups of one label at one depth. Then none meets another's superposition.
func (a *analysis) labelsHaveLevels() bool {
	l, written := a.stratify(), a.writtenCopiers()
	entering := map[uint32]parse.NodeID{} // for each label that may copy a function, where it does
	for _, c := range written {
		if a.higher[c.copied] {
			store(a.tree, &entering, a.tree.Nodes[c.node].Value, c.at)
		}
	}
	for _, c := range written {
		if other, enters := entering[a.tree.Nodes[c.node].Value]; enters {
			l.Add(l.depth(c.at), l.depth(other))
			l.Add(l.depth(other), l.depth(c.at))
		}
	}
	copiers := slices.DeleteFunc(append(written, a.repeatedCopiers()...), func(c copier) bool { return !a.higher[c.copied] })
	for _, c := range copiers {
		l.Add(l.depth(c.at), l.level(c.copied))
	}
	cycles := l.Components()
	return !slices.ContainsFunc(copiers, func(c copier) bool { return cycles[l.depth(c.at)] == cycles[l.level(c.copied)] })
}
