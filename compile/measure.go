package compile

import (
	"slices"

	"github.com/ic/ic/ic32"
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
func (p *Program) measure() {
	tree := p.Tree
	p.heights = make([]int32, len(tree.Nodes))
	p.roots = surveyProgram(tree).roots
	for _, root := range p.roots {
		order, special := slices.Collect(preorder(tree, root)), false
		for _, id := range slices.Backward(order) {
			node, height := &tree.Nodes[id], int32(ground)
			for _, child := range tree.Children(id) {
				height = max(height, p.heights[child])
			}
			if height > ground || node.Kind != parse.Ctr && node.Kind != parse.Num {
				height++
			}
			p.heights[id] = height
			special = special || node.Kind == packed ||
				node.Kind == parse.Var && tree.Binders[node.Index].Escapes ||
				(node.Kind == parse.Lam || node.Kind == parse.App) && node.Value != 0
		}
		if special {
			for _, id := range order {
				p.heights[id] = tall
			}
		}
	}
}

func (c *Code) needsTemplate(id parse.NodeID) bool {
	return c.stepwise || c.program.heights[id] >= tall
}

// layOutConstants builds all data without variables once, with the start of the
// program. Using it, or copying it, is then just a word.
func (c *Code) layOutConstants() {
	c.constants = map[parse.NodeID]uint64{}
	isData := func(id parse.NodeID) bool { return c.program.heights[id] == ground && c.tree.Nodes[id].Count > 0 }
	words := c.Start.Words
	// Children come after their parents in preorder, so are built before them.
	for _, id := range slices.Backward(slices.Collect(preorder(c.tree, c.program.roots...))) {
		if !isData(id) {
			continue
		}
		shape, loc := ic32.Ext(c.head(id)), ic32.Loc(len(words))
		for _, child := range c.tree.Children(id) {
			if isData(child) {
				words = append(words, c.constants[child])
				delete(c.constants, child)
			} else {
				words = append(words, c.head(child))
			}
		}
		c.constants[id] = ic32.MakeExt(ic32.CtrShared, shape, loc)
	}
	c.Start.Words, c.Constants = words, ic32.Loc(len(words)-1)
}
