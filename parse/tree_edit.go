package parse

import (
	"iter"
	"slices"

	"github.com/ic/ic/internal/limit"
)

// Preorder visits the nodes of terms, parents first and from left to right.
func (t *Tree) Preorder(roots ...NodeID) iter.Seq[NodeID] {
	return func(yield func(NodeID) bool) {
		var pending []NodeID
		for _, id := range roots {
			for yield(id) {
				t.Budget.Tick()
				children := t.Children(id)
				for i := len(children) - 1; i >= 0; i-- {
					pending = limit.Push(t.Budget, pending, children[i])
				}
				if len(pending) == 0 {
					goto next
				}
				id, pending = pending[len(pending)-1], pending[:len(pending)-1]
			}
			return
		next:
		}
	}
}

// Flatten lists the nodes of a program's terms in preorder.
func (t *Tree) Flatten(roots []NodeID) []NodeID {
	return slices.AppendSeq(limit.Make[NodeID](t.Budget, len(t.Nodes))[:0], t.Preorder(roots...))
}

// Binds is the range of binders that a node declares.
func (node *Node) Binds() (first, end int32) {
	switch node.Kind {
	case Lam, Let, Packed:
		return node.Index, node.Index + 1
	case Dup:
		return node.Index, node.Index + 2
	}
	return 0, 0
}

// AddBinder declares a variable that the source does not have. It takes the
// name and position of like, unless that is negative.
func (t *Tree) AddBinder(like int32, uses int32) int32 {
	binder := Binder{Name: -1, Uses: uses}
	if like >= 0 {
		binder.Name, binder.Pos = t.Binders[like].Name, t.Binders[like].Pos
	}
	t.Binders = limit.Push(t.Budget, t.Binders, binder)
	return int32(len(t.Binders) - 1)
}

// Wrap moves a node aside and puts another in its place, whose last child it is.
func (t *Tree) Wrap(id NodeID, outer Node, before ...NodeID) {
	t.Nodes = limit.Push(t.Budget, t.Nodes, t.Nodes[id])
	outer.Pos = t.Nodes[id].Pos
	t.Replace(id, outer, append(before, NodeID(len(t.Nodes)-1))...)
}

// Replace puts a new node in the place of an old one.
func (t *Tree) Replace(id NodeID, node Node, children ...NodeID) {
	added := t.Add(node, children...)
	t.Nodes[id] = t.Nodes[added]
	t.Nodes = t.Nodes[:added]
}
