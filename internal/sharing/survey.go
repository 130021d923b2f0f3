package sharing

import (
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/graph"
	"github.com/ic/ic/internal/grow"
	"github.com/ic/ic/parse"
)

// survey is what a program writes, in the part that its main term reaches.
type survey struct {
	tree *parse.Tree
	// roots is the main term, then the body of each definition reached.
	roots []parse.NodeID
	// order is their nodes in preorder, until the tree is changed.
	order []parse.NodeID
	// groups numbers the definitions, alike if they refer to each other.
	groups    []int32
	recursive []bool
	repeated  []int32 // binders
	constants []string
	kinds     uint64 // a bit for each parse.Kind
	large     bool   // a number or a label is too large for IC32
	// The first of each, or parse.None.
	escapes, labelled parse.NodeID
}

func surveyProgram(tree *parse.Tree) *survey {
	s := &survey{tree: tree, roots: []parse.NodeID{tree.Main}, escapes: parse.None, labelled: parse.None}
	s.order, s.recursive = make([]parse.NodeID, 0, len(tree.Nodes)), make([]bool, len(tree.Defs))
	reached, owners := make([]bool, len(tree.Defs)), []int32{-1}
	references := graph.New(len(tree.Defs))
	for i := 0; i < len(s.roots); i++ {
		for id := range tree.Preorder(s.roots[i]) {
			node := &tree.Nodes[id]
			s.note(id, node)
			if node.Kind != parse.Ref {
				continue
			}
			if owner := owners[i]; owner >= 0 {
				references.Add(owner, node.Index)
				s.recursive[owner] = s.recursive[owner] || owner == node.Index
			}
			if !reached[node.Index] {
				reached[node.Index] = true
				s.roots, owners = append(s.roots, tree.Defs[node.Index].Body), append(owners, node.Index)
			}
		}
	}
	s.groups = references.Components()
	members := make([]int32, len(tree.Defs)+1)
	for _, group := range s.groups {
		members[group]++
	}
	for def, group := range s.groups {
		s.recursive[def] = s.recursive[def] || members[group] > 1
	}
	return s
}

func (s *survey) note(id parse.NodeID, node *parse.Node) {
	s.order = append(s.order, id)
	s.kinds |= 1 << node.Kind
	switch node.Kind {
	case parse.Var:
		if s.escapes == parse.None && s.tree.Binders[node.Index].Escapes {
			s.escapes = id
		}
	case parse.Lam, parse.App:
		if s.labelled == parse.None && node.Value != 0 {
			s.labelled = id
		}
	case parse.Sup, parse.Dup:
		s.large = s.large || node.Value >= ic32.NarrowLabels
	case parse.Const:
		s.constants = append(s.constants, s.tree.Names[node.Index])
	case parse.Num:
		s.large = s.large || node.Value >= ic32.NarrowVals
	}
	for binder, end := node.Binds(); binder < end; binder++ {
		if s.tree.Binders[binder].Uses > 1 {
			s.repeated = grow.Push(s.repeated, binder)
		}
	}
}

func (s *survey) has(kinds ...parse.Kind) bool {
	return slices.ContainsFunc(kinds, func(kind parse.Kind) bool { return s.kinds>>kind&1 != 0 })
}

// affine says that the main term is all there is to build.
func (s *survey) affine() bool {
	return len(s.repeated) == 0 && !s.has(parse.Ref) && s.kinds>>parse.Prim == 0
}

func (s *survey) narrow() bool {
	// No node takes more than three words.
	return s.affine() && !s.large && s.labelled == parse.None && !s.has(parse.Const) &&
		3*len(s.tree.Nodes) < ic32.NarrowVals
}
