package sharing

import (
	"math"

	"github.com/ic/ic/internal/graph"
	"github.com/ic/ic/parse"
)

// LabelSet is a set of labels, and perhaps of others that are equal modulo 32.
type LabelSet uint32

const allLabels LabelSet = math.MaxUint32

func only(label uint32) LabelSet { return 1 << (label % 32) }

// MayHave reports whether the set may hold label.
func (set LabelSet) MayHave(label uint32) bool { return set&only(label) != 0 }

// findMadeLabels finds the labels of the superpositions that each term writes or
// refers to. A dup with any other label can copy the term's closure word by word.
func (p *Plan) findMadeLabels(found *survey) {
	tree := p.Tree
	order := tree.Flatten(found.roots)
	p.madeLabels = make([]LabelSet, len(tree.Nodes))
	within, written := graph.New(len(tree.Nodes)), LabelSet(0)
	for _, id := range order {
		switch node := &tree.Nodes[id]; node.Kind {
		case parse.Sup:
			p.madeLabels[id] = only(node.Value)
		case parse.DynSup:
			p.madeLabels[id] = allLabels
		case parse.Ref:
			within.Add(int32(tree.Defs[node.Index].Body), int32(id))
		}
		written |= p.madeLabels[id]
		for _, child := range tree.Children(id) {
			within.Add(int32(child), int32(id))
		}
	}
	makes := make([]bool, len(tree.Nodes))
	for label := range uint32(32) {
		if !written.MayHave(label) {
			continue
		}
		for id, set := range p.madeLabels {
			makes[id] = set.MayHave(label)
		}
		within.Spread(makes)
		for id := range makes {
			// A record of variables must stay where the code expects it.
			if makes[id] || p.fields != nil {
				p.madeLabels[id] |= only(label)
			}
		}
	}
}
