package sharing

import (
	"math"
	"slices"
	"sort"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/parse"
)

// labelSet is a set of written labels, and perhaps of others that are equal modulo 64.
type labelSet uint64

const allLabels labelSet = math.MaxUint64

func only(label uint32) labelSet { return 1 << (label % 64) }

// labelsOf is the label of a superposition or a dup. Other nodes have none.
func labelsOf(node *parse.Node) labelSet {
	switch node.Kind {
	case parse.Sup, parse.Dup:
		return only(node.Value)
	case parse.DynSup, parse.DynDup:
		return allLabels
	}
	return 0
}

// writtenLabels lists the labels of a tree's superpositions and dups, and 0.
func writtenLabels(tree *parse.Tree) []uint32 {
	written := []uint32{0}
	for _, node := range tree.Nodes {
		if node.Kind == parse.Sup || node.Kind == parse.Dup {
			written = append(written, node.Value)
		}
	}
	slices.Sort(written)
	return slices.Compact(written)
}

// SpareLabel renumbers one of the compiler's labels as one that can be written
// and is not, so that a printed term parses back.
func (p *Plan) SpareLabel(label uint32) uint32 {
	if !p.IsOwnLabel(label) {
		return label
	}
	nth, written := (label-p.firstOwnLabel())%(ic32.WrittenLabels/2), p.written()
	// Below written[i] there are written[i] − i labels to spare.
	return nth + uint32(sort.Search(len(written), func(i int) bool { return written[i]-uint32(i) > nth }))
}
