package engine

import (
	"strconv"

	"github.com/ic/ic/compile"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/parse"
	"github.com/ic/ic/stringify"
)

// Style is how to print the terms of a program.
func Style(program *compile.Program, collapsed bool) stringify.Style {
	tree := program.Tree
	style := stringify.Style{HVM4: tree.Syntax == parse.HVM4, Names: tree.Names, Collapsed: collapsed, FirstMadeLabel: program.Labels}
	if style.HVM4 {
		style.Label = func(label uint32) string {
			if i := int(label) - ic32.WrittenLabels; i >= 0 && i < len(tree.Labels) && tree.Labels[i] != "" {
				return tree.Labels[i]
			}
			return parse.LabelName(label)
		}
		return style
	}
	if !program.Affine {
		style.Label = func(label uint32) string { return strconv.Itoa(int(program.SpareLabel(label))) }
	}
	style.Constants = program.Constants
	return style
}
