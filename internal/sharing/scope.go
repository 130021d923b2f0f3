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
	return !c.unproven && c.staysInScope(func(lambda parse.NodeID) labelSet { return c.copying(lambda).enters })
}

// staysInScope is given the labels that enter each lambda. A dup whose label leaks
// takes a variable out, and then it matters whether that is read before or after
// it is substituted.
func (a *analysis) staysInScope(enters func(lambda parse.NodeID) labelSet) bool {
	found := a.found
	if found.escapes || found.labelled || len(a.inspected) > 0 {
		return false
	}
	if !found.writesLabels() || !found.has(parse.DynSup, parse.DynDup) && found.supsAreResults() && a.labelsHaveLevels() {
		return true
	}
	return !slices.ContainsFunc(a.functions, func(id parse.NodeID) bool {
		entering := a.dupped(a.ofNode(id)) & enters(id)
		return a.tree.Nodes[id].Kind == parse.Lam && entering != 0 && entering&a.leaks()[a.term(id)] != 0
	})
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
