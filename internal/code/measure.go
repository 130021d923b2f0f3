package code

import (
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/grow"
	"github.com/ic/ic/parse"
)

const (
	// ground is the height of data without variables, however large.
	ground = 0
	// tall is the height from which a term is built from a template: generating
	// instructions recurses, and is quadratic in the height at worst.
	tall = 600
)

// measure finds the height of every term. One that instructions cannot express
// counts as tall: it has labelled lambdas, escaping variables or records.
func (c *Code) measure() {
	tree := c.tree
	c.heights = make([]int32, len(tree.Nodes))
	roots := c.plan.Roots
	for rest, i := tree.Flatten(roots), len(roots)-1; i >= 0; i-- {
		first, special := len(rest)-1, false
		for ; ; first-- {
			id := rest[first]
			node, height := &tree.Nodes[id], int32(ground)
			for _, child := range tree.Children(id) {
				height = max(height, c.heights[child])
			}
			if height > ground || node.Kind != parse.Ctr && node.Kind != parse.Num {
				height++
			}
			c.heights[id] = height
			special = special || node.Kind == parse.Packed ||
				node.Kind == parse.Var && tree.Binders[node.Index].Escapes ||
				(node.Kind == parse.Lam || node.Kind == parse.App) && node.Value != 0
			if id == roots[i] {
				break
			}
		}
		if special {
			for _, id := range rest[first:] {
				c.heights[id] = tall
			}
		}
		rest = rest[:first]
	}
}

func (c *Code) needsTemplate(id parse.NodeID) bool {
	return c.stepwise || c.heights[id] >= tall
}

// isData reports whether a term is a constructor with fields, but no variables.
func (c *Code) isData(id parse.NodeID) bool {
	return c.heights[id] == ground && c.tree.Nodes[id].Count > 0
}

// constant is the word for data that has been laid out.
func (c *Code) constant(id parse.NodeID) uint64 {
	return ic32.MakeExt(ic32.CtrShared, ic32.Ext(c.head(id)), ic32.Loc(c.notes[id].built))
}

// layOutConstants builds all data without variables once, with the start of the
// program. Using it, or copying it, is then just a word.
func (c *Code) layOutConstants() {
	words := c.Start.Words
	// Children come after their parents in preorder, so are built before them.
	for _, id := range slices.Backward(c.tree.Flatten(c.plan.Roots)) {
		if !c.isData(id) {
			continue
		}
		loc := len(words)
		for _, child := range c.tree.Children(id) {
			if c.isData(child) {
				words = grow.Push(words, c.constant(child))
			} else {
				words = grow.Push(words, c.head(child))
			}
		}
		c.notes[id].built = uint32(loc)
	}
	c.Start.Words, c.Constants = words, ic32.Loc(len(words)-1)
}
