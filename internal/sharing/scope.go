package sharing

import "github.com/ic/ic/parse"

// staysInScope reports whether a program on dups is sure to keep each variable
// under its lambda. Dups whose labels clash take one out, and then it matters
// whether it is read before or after it is substituted.
func (t *typing) staysInScope() bool {
	return t.found.writesPlainDups() && !t.inspected && t.findClash() < 0
}

// writesPlainDups reports whether the only labels that can meet are those of dups,
// and are known.
func (s *survey) writesPlainDups() bool {
	return s.escapes == parse.None && s.labelled == parse.None && !s.has(parse.DynSup, parse.DynDup) && s.supsAreResults()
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
