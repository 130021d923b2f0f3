package parse

import (
	"slices"
	"strings"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
)

// HVM4 reads a label's name as a number in base 64, of which four digits fit.
const (
	labelDigits    = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789$"
	labelBase      = uint32(len(labelDigits))
	shortLabelSize = 4
)

// LabelName is HVM4's spelling of a label's number: 27 is "A".
func LabelName(label uint32) string {
	name := []byte{labelDigits[label%labelBase]}
	for label /= labelBase; label > 0; label /= labelBase {
		name = append(name, labelDigits[label%labelBase])
	}
	slices.Reverse(name)
	return string(name)
}

func (p *parser) namedLabel(name string) (label uint32) {
	if len(name) <= shortLabelSize {
		for i := range len(name) {
			label = label*labelBase + uint32(strings.IndexByte(labelDigits, name[i]))
		}
		return label
	}
	label, known := p.longLabels[name]
	if !known {
		p.tree.Budget.Charge(mapEntrySize)
		label = p.newLabel(name)
		p.longLabels[name] = label
	}
	return label
}

// newLabel makes a label unlike any other. A source within MaxSourceSize cannot ask
// for so many that one reaches ic32.WideLabels.
func (p *parser) newLabel(name string) uint32 {
	p.tree.Labels = limit.Push(p.tree.Budget, p.tree.Labels, name)
	return ic32.WrittenLabels + uint32(len(p.tree.Labels)-1)
}
