package compile

import (
	"slices"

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
	for _, root := range surveyProgram(tree).roots {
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
