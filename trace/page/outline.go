package page

import (
	"strings"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/stringify"
	"github.com/ic/ic/trace"
)

// letters name the other children of a node. One with more is outlined by its kind.
const letters = "cdeghi"

// outline is the node that takes part in a rule, with a constant for each child.
// The first constant stands for the child that meets it.
type outline struct {
	snapshot *trace.Snapshot
	kind     string
	words    []uint64 // a heap, whose first word is the node
	others   []string
	hasInner bool
}

func outlineOf(s *trace.Snapshot) *outline {
	node, inner := s.Redex, int(s.Child)
	if ic32.IsDup(node) {
		node, inner = s.View.Child(node, 0), -1
	}
	o := &outline{snapshot: s, kind: ic32.NodeName(node), words: []uint64{0}, hasInner: inner >= 0}
	if root, fits := o.copy(node, inner); fits && len(o.words) > 1 {
		o.words[0] = root
	} else if o.words = nil; !fits {
		o.others = []string{"c"}
	}
	return o
}

// copy adds a node to the outline. It also looks into a match that is applied, since
// the rules share out its cases.
func (o *outline) copy(node uint64, inner int) (copied uint64, fits bool) {
	view := &o.snapshot.View
	arity, at := stringify.Arity(node, view.Shapes), ic32.Loc(len(o.words))
	if arity == 0 {
		return node, true
	}
	if int(arity) > len(letters)-len(o.others) {
		return 0, false
	}
	o.words = append(o.words, make([]uint64, view.Size(node))...)
	for i := range arity {
		word := ic32.ChildWord(node, i)
		switch child := view.Child(node, word); {
		case int(i) == inner:
			copied = ic32.Make[uint64](ic32.Name, 0)
		case ic32.KindOf(child) == ic32.Mat && ic32.Eliminators.Has(ic32.KindOf(node)) && inner >= 0:
			if copied, fits = o.copy(child, -1); !fits {
				return 0, false
			}
		case len(o.others) == len(letters):
			return 0, false
		default:
			o.others = append(o.others, letters[len(o.others):][:1])
			copied = ic32.Make[uint64](ic32.Name, ic32.Loc(len(o.others)))
		}
		o.words[at+word] = copied
	}
	return ic32.Head(node) | uint64(at), true
}

// with writes the node, with inner for the child that meets it, and a subscript on
// each of the others.
func (o *outline) with(inner, subscript string) string {
	names := []string{inner}
	for _, other := range o.others {
		names = append(names, other+subscript)
	}
	if o.words == nil {
		return o.kind + "[" + strings.Join(names[ic32.Truth(!o.hasInner):], ",") + "]"
	}
	printer := stringify.NewPrinter(stringify.Style{HVM4: o.snapshot.Style.HVM4, Names: names})
	printer.BinderName, printer.NameCells = func(uint64) string { return "x" }, true
	return string(printer.Append(nil, &heap.View{Wide: o.words, Shapes: o.snapshot.View.Shapes}, o.words[0]))
}
