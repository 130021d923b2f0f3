package sharing

import (
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/graph"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/parse"
)

// survey is what a program writes, in the part that its main term reaches.
type survey struct {
	tree *parse.Tree
	// roots is the main term, then the body of each definition reached.
	roots []parse.NodeID
	defs  []int32 // those definitions
	// distances counts the references from the main term to each definition, or is 0.
	distances []int32
	// unscopedRoots use a variable out of scope, and deep ones need records.
	unscopedRoots map[parse.NodeID]bool
	deep          []parse.NodeID
	// order is their nodes in preorder, until the tree is changed.
	order []parse.NodeID
	// groups numbers the definitions, alike if they refer to each other.
	groups    []int32
	recursive []bool
	repeated  []int32        // binders
	functions []parse.NodeID // lambdas and matches
	dups      []parse.NodeID
	constants []string
	kinds     uint64 // a bit for each parse.Kind
	large     bool   // a number or a label is too large for IC32
	escapes   bool   // a variable is used out of scope
	labelled  bool   // a function or an application has a label
}

func surveyProgram(tree *parse.Tree) *survey {
	s := &survey{tree: tree, roots: []parse.NodeID{tree.Main}}
	s.order, s.recursive = table[parse.NodeID](tree, len(tree.Nodes))[:0], table[bool](tree, len(tree.Defs))
	s.distances = table[int32](tree, len(tree.Defs))
	references := graph.New(tree.Budget, int32(len(tree.Defs)))
	for i := 0; i < len(s.roots); i++ {
		for id := range tree.Preorder(s.roots[i]) {
			node := &tree.Nodes[id]
			s.note(s.roots[i], id, node)
			if node.Kind != parse.Ref {
				continue
			}
			distance := int32(1)
			if i > 0 {
				owner := s.defs[i-1]
				distance += s.distances[owner]
				references.Add(owner, node.Index)
				s.recursive[owner] = s.recursive[owner] || owner == node.Index
			}
			if s.distances[node.Index] == 0 {
				s.distances[node.Index] = distance
				s.roots, s.defs = append(s.roots, tree.Defs[node.Index].Body), append(s.defs, node.Index)
			}
		}
	}
	if len(s.repeated) > 0 && len(s.functions) > deepLambdas {
		s.deep = s.findDeep()
	}
	s.groups = references.Components()
	members := table[int32](tree, len(tree.Defs))
	for _, group := range s.groups {
		members[group]++
	}
	for def, group := range s.groups {
		s.recursive[def] = s.recursive[def] || members[group] > 1
	}
	return s
}

func (s *survey) note(root, id parse.NodeID, node *parse.Node) {
	s.order = append(s.order, id)
	s.kinds |= 1 << node.Kind
	switch node.Kind {
	case parse.Var:
		if s.tree.Binders[node.Index].Escapes && !s.unscopedRoots[root] {
			s.escapes = true
			store(s.tree, &s.unscopedRoots, root, true)
		}
	case parse.Lam, parse.App:
		s.labelled = s.labelled || node.Value != 0
	case parse.Sup, parse.Dup:
		s.large = s.large || node.Value >= ic32.NarrowLabels
	case parse.Const:
		s.constants = append(s.constants, s.tree.Names[node.Index])
	case parse.Num:
		s.large = s.large || node.Value >= ic32.NarrowVals
	}
	switch node.Kind {
	case parse.Lam, parse.Mat:
		s.functions = limit.Push(s.tree.Budget, s.functions, id)
	case parse.Dup, parse.DynDup:
		s.dups = limit.Push(s.tree.Budget, s.dups, id)
	}
	for binder, end := node.Binds(); binder < end; binder++ {
		if s.tree.Binders[binder].Uses > 1 {
			s.repeated = limit.Push(s.tree.Budget, s.repeated, binder)
		}
	}
}

func (s *survey) has(kinds ...parse.Kind) bool {
	return slices.ContainsFunc(kinds, func(kind parse.Kind) bool { return s.kinds>>kind&1 != 0 })
}

func (s *survey) writesLabels() bool { return s.has(parse.Sup, parse.Dup, parse.DynSup, parse.DynDup) }

// affine says that the main term is all there is to build.
func (s *survey) affine() bool {
	return len(s.repeated) == 0 && !s.has(parse.Ref) && s.kinds>>parse.Prim == 0
}

func (s *survey) narrow() bool {
	// No node takes more than three words.
	return s.affine() && !s.large && !s.labelled && !s.has(parse.Const) &&
		3*len(s.tree.Nodes) < ic32.NarrowVals
}
