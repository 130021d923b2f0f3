package stringify_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/stringify"
)

// builder lays terms out in a wide heap.
type builder struct{ heap.View }

func newBuilder() *builder {
	return &builder{heap.View{Wide: []uint64{0}, Shapes: ic32.BuiltinShapes()}}
}

var (
	era   = ic32.Make[uint64](ic32.Era, 0)
	zero  = ic32.MakeExt(ic32.Ctr, ic32.ShapeZer, 0)
	empty = ic32.MakeExt(ic32.Ctr, ic32.ShapeNil, 0)
	// The constants f and x.
	names = []string{"f", "x"}
	f, x  = ic32.Make[uint64](ic32.Name, 0), ic32.Make[uint64](ic32.Name, 1)
)

func num(n uint32) uint64 { return ic32.Make[uint64](ic32.Num, ic32.Loc(n)) }

func (b *builder) alloc(words ...uint64) ic32.Loc {
	b.Wide = append(b.Wide, words...)
	return ic32.Loc(len(b.Wide) - len(words))
}

func (b *builder) ext(kind ic32.Kind, ext uint32, words ...uint64) uint64 {
	return ic32.MakeExt(kind, ext, b.alloc(words...))
}

func (b *builder) node(kind ic32.Kind, words ...uint64) uint64 { return b.ext(kind, 0, words...) }

func (b *builder) shaped(kind ic32.Kind, shape ic32.Shape, words ...uint64) uint64 {
	shape.Size = uint32(len(words))
	b.Shapes = append(b.Shapes, shape)
	return b.ext(kind, uint32(len(b.Shapes)-1), words...)
}

func (b *builder) labelled(kind ic32.Kind, label uint32, words ...uint64) uint64 {
	return b.shaped(kind, ic32.Shape{Label: label}, words...)
}

func (b *builder) named(kind ic32.Kind, name string, words ...uint64) uint64 {
	return b.shaped(kind, ic32.Shape{Name: name}, words...)
}

func (b *builder) match(patterns []ic32.Pattern, words ...uint64) uint64 {
	return b.shaped(ic32.Mat, ic32.Shape{Patterns: patterns}, words...)
}

// variable is that of a lambda which bind may complete later.
func (b *builder) variable() uint64 { return b.node(ic32.Var, era) }

func (b *builder) bind(variable, body uint64) uint64 {
	b.Wide[ic32.Val(variable)] = body
	return ic32.Make[uint64](ic32.Lam, ic32.Val(variable))
}

func (b *builder) identity() uint64 {
	v := b.variable()
	return b.bind(v, v)
}

func (b *builder) substituted(kind ic32.Kind, value uint64) uint64 {
	return b.node(kind, value|ic32.SubBit[uint64]())
}

func (b *builder) app(function uint64, arguments ...uint64) uint64 {
	for _, argument := range arguments {
		function = b.node(ic32.App, function, argument)
	}
	return function
}

func (b *builder) sup(label uint32, left, right uint64) uint64 {
	return ic32.MakeLabelled[uint64](ic32.Sup, label, b.alloc(left, right))
}

func (b *builder) dup(label uint32, value uint64) (uint64, uint64) {
	loc := b.alloc(value)
	return ic32.MakeLabelled[uint64](ic32.Dup0, label, loc), ic32.MakeLabelled[uint64](ic32.Dup1, label, loc)
}

func (b *builder) char(code uint32) uint64 { return b.ext(ic32.Ctr, ic32.ShapeChr, num(code)) }

func (b *builder) list(end uint64, elements ...uint64) uint64 {
	for _, element := range slices.Backward(elements) {
		end = b.ext(ic32.Ctr, ic32.ShapeCon, element, end)
	}
	return end
}

func (b *builder) text(end uint64, text string) uint64 {
	var chars []uint64
	for _, char := range text {
		chars = append(chars, b.char(uint32(char)))
	}
	return b.list(end, chars...)
}

// nest wraps a term n times.
func nest(n int, t uint64, wrap func(uint64) uint64) uint64 {
	for range n {
		t = wrap(t)
	}
	return t
}

// example is a term and its text.
type example struct {
	root uint64
	want string
}

// check prints every example with one printer, which must leave the heap alone.
func (b *builder) check(t *testing.T, style stringify.Style, examples []example) {
	t.Helper()
	style.Names = names
	printer, before := stringify.NewPrinter(style), slices.Clone(b.Wide)
	for _, example := range examples {
		assert.Equal(t, example.want, string(printer.Append(nil, &b.View, example.root)))
	}
	assert.Equal(t, before, b.Wide)
}
