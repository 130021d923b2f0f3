package draw

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/stringify"
)

// longestText is the most characters in a node.
const longestText = 24

// titles name the nodes whose kind's name, in lower case, would not do.
var titles = [64]string{
	ic32.Dry: "app", ic32.Case: "app", ic32.RedApp: "app ~>", ic32.Suc: "+1", ic32.Swi: "switch",
	ic32.Mat: "match", ic32.DynSup: "sup &( )", ic32.DynDup: "dup &( )", ic32.Inc: "↑", ic32.Red: "~>",
	ic32.Cell: "shared",
}

// describe gives a node its text and its colour.
func (b *builder) describe(n *node, t uint64) {
	text := titles[ic32.KindOf(t)]
	switch kind := ic32.KindOf(t); kind {
	case ic32.Lam:
		text = "λ" + b.Name(ic32.Make[uint64](ic32.Var, ic32.Val(t)))
	case ic32.Bound:
		text = "λ" + b.Name(b.View.At(ic32.Val(t)+1))
	case ic32.Op:
		text = ic32.OperatorOf(t).String()
	case ic32.Prim:
		text = "%" + b.shape(t).Name
	case ic32.Call, ic32.Ctr:
		if b.arity(t) > 0 && kind == ic32.Call {
			text = "@" + b.shape(t).Name
		} else if b.arity(t) > 0 {
			text = constructorName(b.shape(t).Name)
		}
	}
	if text == "" && (b.arity(t) > 0 || ic32.IsDup(t)) {
		text = strings.ToLower(ic32.KindOf(t).String())
	} else if text == "" {
		text = string(b.printer.Append(nil, &b.View, t))
	}
	n.text = legible(text)
	if label, spelling := b.label(t); spelling != "" {
		n.text, n.fill = n.text+" &"+legible(spelling), labelColours[label%uint32(len(labelColours))]
	}
}

// label is that of a superposition or a dup, or else one that is not 0.
func (b *builder) label(t uint64) (label uint32, spelling string) {
	switch ic32.KindOf(t) {
	case ic32.Sup, ic32.Dup0, ic32.Dup1:
		if label = ic32.Label(t); b.Style.Label != nil {
			return label, b.Style.Label(label)
		}
	case ic32.Lam, ic32.Bound, ic32.App:
		if label = ic32.FunctionLabel(t, b.View.Shapes); label == 0 {
			return 0, ""
		}
	default:
		return 0, ""
	}
	return label, strconv.FormatUint(uint64(label), 10)
}

func (b *builder) variableName(variable uint64) string {
	if b.Style.HVM4 && ic32.IsDup(variable) {
		return b.Name(variable) + [...]string{"₀", "₁"}[ic32.Side(variable)]
	}
	return b.Name(variable)
}

func (b *builder) shape(t uint64) *ic32.Shape { return &b.View.Shapes[ic32.Ext(t)] }

// arity is the number of children that are drawn. A character is drawn as one node.
func (b *builder) arity(t uint64) ic32.Loc {
	if ic32.Head(t) == ic32.MakeExt(ic32.Ctr, ic32.ShapeChr, 0) && ic32.KindOf(b.View.Child(t, 0)) == ic32.Num {
		return 0
	}
	return stringify.Arity(t, b.View.Shapes)
}

// caption says when a branch of a switch or a match is taken.
func (b *builder) caption(t uint64, word ic32.Loc) string {
	switch ic32.KindOf(t) {
	case ic32.Swi:
		return [...]string{"", "0:", "+:"}[word]
	case ic32.Mat:
		switch patterns := b.shape(t).Patterns; {
		case len(patterns) == 0:
			return ""
		case int(word) == len(patterns):
			return "else:"
		case patterns[word].Constructor == "":
			return strconv.FormatUint(uint64(patterns[word].Number), 10) + ":"
		default:
			return constructorName(patterns[word].Constructor) + ":"
		}
	}
	return ""
}

func constructorName(name string) string {
	switch name {
	case "ZER":
		return "0n"
	case "SUC":
		return "1n+"
	case "NIL":
		return "[]"
	case "CON":
		return "<>"
	}
	return "#" + name
}

// legible shortens text from the source, and replaces what XML cannot hold.
func legible(text string) string {
	count := 0
	return strings.Map(func(char rune) rune {
		switch count++; {
		case count > longestText:
			return -1
		case count == longestText:
			return '…'
		case !unicode.IsGraphic(char):
			return unicode.ReplacementChar
		}
		return char
	}, text)
}
