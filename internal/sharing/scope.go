package sharing

import (
	"slices"

	"github.com/ic/ic/parse"
)

// scopedByRules is [Plan.Scoped] for a program whose dups enter every function.
func (a *analysis) scopedByRules() bool {
	return a.staysInScope(func(parse.NodeID) labelSet { return allLabels })
}

// scoped is [Plan.Scoped].
func (c *choice) scoped() bool {
	return c.staysInScope(func(lambda parse.NodeID) labelSet { return c.copying(lambda).enters })
}

// staysInScope is given the labels that enter each lambda. A dup whose label leaks
// takes a variable out, and then it matters whether that is read before or after
// it is substituted.
func (a *analysis) staysInScope(enters func(lambda parse.NodeID) labelSet) bool {
	found := a.found
	if found.escapes || found.labelled || len(a.inspected) > 0 {
		return false
	}
	return !slices.ContainsFunc(a.functions, func(id parse.NodeID) bool { return a.leaking(id)&enters(id) != 0 }) || a.labelsKeepApart()
}

// labelsKeepApart reports whether levels show that no label leaks after all.
func (a *analysis) labelsKeepApart() bool {
	found := a.found
	return !found.escapes && !found.labelled && !found.has(parse.DynSup, parse.DynDup) && found.supsAreResults() && a.labelsHaveLevels()
}

// findStuck adds to the opaque classes those that a variable may leave stuck, if it
// is read outside its function.
func (a *analysis) findStuck() []bool {
	stuck := table[bool](a.tree, a.implies.Size())
	for _, id := range a.functions {
		if a.leaking(id) != 0 {
			stuck[a.ofBinder(a.tree.Nodes[id].Index)] = true
		}
	}
	if slices.Contains(stuck, true) && a.labelsKeepApart() {
		clear(stuck)
	}
	for _, id := range a.found.order {
		if node := &a.tree.Nodes[id]; node.Kind == parse.Var && a.tree.Binders[node.Index].Escapes {
			stuck[a.ofNode(id)] = true
		}
	}
	a.implies.Spread(stuck)
	for c, opaque := range a.opaque {
		stuck[c] = stuck[c] || opaque
	}
	return stuck
}

// supsAreResults reports whether every superposition is written where it will be
// in the result, as in a pair {a,b}. Then no rule meets it.
func (s *survey) supsAreResults() bool {
	if !s.has(parse.Sup) {
		return true
	}
	tree, main, sups := s.tree, s.tree.Main, 0
	for _, id := range s.order {
		if tree.Nodes[id].Kind == parse.Sup {
			sups++
		}
	}
	if node := &tree.Nodes[main]; node.Kind == parse.Ref && !s.recursive[node.Index] {
		main = tree.Defs[node.Index].Body
	}
	for results := []parse.NodeID{main}; len(results) > 0; {
		id := results[len(results)-1]
		results = results[:len(results)-1]
		switch children := tree.Children(id); tree.Nodes[id].Kind {
		case parse.Sup:
			sups--
			fallthrough
		case parse.Ctr, parse.Repeat, parse.Lam:
			results = append(results, children...)
		case parse.Let, parse.Dup:
			results = append(results, children[1])
		}
	}
	return sups == 0
}
