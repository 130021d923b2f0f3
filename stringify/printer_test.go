package stringify_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/stringify"
)

func TestMarks(t *testing.T) {
	b := newBuilder()
	dup0, dup1 := b.dup(0, x)
	redex := b.app(f, dup0)
	cell := b.node(ic32.Cell, redex)
	root := b.app(cell, num(1))
	for _, test := range []struct {
		mark       uint64
		nameCells  bool
		ic, inHVM4 string
	}{
		{redex, false, "! &0{a,b} = x;\n(«(f a)» 1)", "«f(A₀)»(1);!A&0=x;"},
		{cell, false, "! &0{a,b} = x;\n(«(f a)» 1)", "«f(A₀)»(1);!A&0=x;"},
		{root, false, "! &0{a,b} = x;\n«((f a) 1)»", "«f(A₀,1)»;!A&0=x;"},
		{num(1), false, "! &0{a,b} = x;\n((f a) «1»)", "f(A₀,«1»);!A&0=x;"},
		{dup1, false, "«! &0{a,b} = x;»\n((f a) 1)", "f(A₀,1);«!A&0=x;»"},
		{cell, true, "«! a = (f b);»\n! &0{b,c} = x;\n(a 1)", "A(1);«!A=f(B₀);»!B&0=x;"},
	} {
		for inHVM4, want := range map[bool]string{false: test.ic, true: test.inHVM4} {
			printer := stringify.NewPrinter(stringify.Style{HVM4: inHVM4, Names: names})
			printer.Mark, printer.MarkStart, printer.MarkEnd = test.mark, "«", "»"
			printer.NameCells = test.nameCells
			assert.Equal(t, want, string(printer.Append(nil, &b.View, root)))
		}
	}
}

func TestLabelsThatARunMadeAreNumberedAsTheyAppear(t *testing.T) {
	b, printer := newBuilder(), stringify.NewPrinter(stringify.Style{FirstMadeLabel: 100})
	for _, made := range [][2]uint32{{100, 101}, {5000, 103}} {
		root := b.sup(made[0], b.sup(99, era, era), b.sup(made[1], era, b.sup(made[0], era, era)))
		assert.Equal(t, "&100{&99{*,*},&101{*,&100{*,*}}}", string(printer.Append(nil, &b.View, root)))
	}
}

func TestMarkInTreeOfResults(t *testing.T) {
	b := newBuilder()
	printer := stringify.NewPrinter(stringify.Style{Collapsed: true})
	printer.Mark, printer.MarkStart, printer.MarkEnd = b.sup(1, num(1), num(2)), "«", "»"
	assert.Equal(t, "&0{*,«&1{1,2}»}", string(printer.Append(nil, &b.View, b.sup(0, era, printer.Mark))))
}

func TestBinderName(t *testing.T) {
	b := newBuilder()
	v, atom := b.variable(), b.node(ic32.Atom, 0)
	dup0, dup1 := b.dup(2, v)
	cell := b.node(ic32.Cell, dup1)
	root := b.bind(v, b.node(ic32.Bound, b.app(atom, cell, cell), atom))
	given := map[uint64]string{v: "v", atom: "t", dup0: "l", dup1: "r", cell: "c"}
	for inHVM4, want := range map[bool]string{
		false: "! c = r;\n! &2{l,r} = v;\nλv.λt.((t c) c)",
		true:  "λv.λt.t(c,c);!c=l₁;!l&2=v;",
	} {
		printer := stringify.NewPrinter(stringify.Style{HVM4: inHVM4})
		printer.NameCells = true
		printer.BinderName = func(variable uint64) string { return given[variable] }
		assert.Equal(t, want, string(printer.Append(nil, &b.View, root)))
	}
}

// largeTerms are the shapes that could cost a printer its stack or its linearity.
// Each has n copies of a piece of text.
var largeTerms = []struct {
	name  string
	style stringify.Style
	piece string
	build func(b *builder, n int) uint64
}{
	{"numeral", stringify.Style{}, ")", func(b *builder, n int) uint64 {
		atom := b.node(ic32.Atom, 0)
		return b.node(ic32.Bound, nest(n, atom, func(t uint64) uint64 { return b.app(atom, t) }), atom)
	}},
	{"spine", stringify.Style{}, " x)", leftSpine},
	{"binders", stringify.Style{}, "λ", binders},
	{"dups", stringify.Style{}, ";\n", dupChain},
	{"results", stringify.Style{Collapsed: true}, "&1{λ", func(b *builder, n int) uint64 {
		return nest(n, era, func(t uint64) uint64 { return b.sup(1, b.identity(), t) })
	}},
	{"hvm4/spine", hvm4, "x", leftSpine},
	{"hvm4/binders", stringify.Style{HVM4: true, Collapsed: true}, "λ", binders},
	{"hvm4/dups", hvm4, "&K=", dupChain},
	{"hvm4/list", hvm4, "1234", func(b *builder, n int) uint64 {
		return b.list(empty, slices.Repeat([]uint64{num(1234)}, n)...)
	}},
	{"hvm4/string", hvm4, "s", func(b *builder, n int) uint64 { return b.text(empty, strings.Repeat("s", n)) }},
	{"hvm4/improper", hvm4, "'s'<>", func(b *builder, n int) uint64 { return b.text(x, strings.Repeat("s", n)) }},
	{"hvm4/near-string", hvm4, "'s',", func(b *builder, n int) uint64 {
		return b.text(b.list(empty, x), strings.Repeat("s", n))
	}},
}

func leftSpine(b *builder, n int) uint64 { return b.app(f, slices.Repeat([]uint64{x}, n)...) }

func binders(b *builder, n int) uint64 {
	return nest(n, era, func(t uint64) uint64 {
		v := b.variable()
		return b.bind(v, b.app(v, t))
	})
}

func dupChain(b *builder, n int) uint64 {
	return nest(n, x, func(t uint64) uint64 { return b.app(b.dup(0, t)) })
}

// chunks records what is written, and fails once it has limit writes.
type chunks struct {
	bytes.Buffer
	writes, limit, largest int
}

func (c *chunks) Write(chunk []byte) (int, error) {
	c.writes++
	if c.writes == c.limit {
		return 0, io.ErrClosedPipe
	}
	c.largest = max(c.largest, len(chunk))
	return c.Buffer.Write(chunk)
}

func printerFor(style stringify.Style) *stringify.Printer {
	style.Names = names
	return stringify.NewPrinter(style)
}

func TestLargeTermsStream(t *testing.T) {
	const n = 200_000
	for _, term := range largeTerms {
		t.Run(term.name, func(t *testing.T) {
			b, printer := newBuilder(), printerFor(term.style)
			root := term.build(b, n)

			broken := chunks{limit: 2}
			require.ErrorIs(t, printer.Write(&broken, &b.View, root), io.ErrClosedPipe)
			assert.Equal(t, 2, broken.writes)

			var out chunks
			require.NoError(t, printer.Write(&out, &b.View, root))
			assert.Equal(t, n, strings.Count(out.String(), term.piece))
			assert.Less(t, out.largest, 65<<10)
			assert.True(t, bytes.Equal(out.Bytes(), printer.Append(nil, &b.View, root)))
		})
	}
}

func TestDepthOfFourMillion(t *testing.T) {
	const n = 2_000_000
	b := newBuilder()
	root := nest(n, leftSpine(b, n), func(t uint64) uint64 { return b.app(f, t) })
	want := strings.Repeat("(f ", n) + strings.Repeat("(", n) + "f" + strings.Repeat(" x)", n) + strings.Repeat(")", n)
	assert.True(t, want == string(printerFor(stringify.Style{}).Append(nil, &b.View, root)))
}

func TestExponentialTextStartsAtOnce(t *testing.T) {
	b := newBuilder()
	root := nest(100, x, func(t uint64) uint64 { return b.substituted(ic32.Cell, b.app(t, t)) })
	assert.ErrorIs(t, printerFor(stringify.Style{}).Write(&chunks{limit: 1}, &b.View, root), io.ErrClosedPipe)
}

func TestReuseAllocatesNothing(t *testing.T) {
	b := newBuilder()
	root := b.sup(0, b.list(empty, b.identity()), dupChain(b, 2))
	for _, style := range []stringify.Style{{Constants: names}, {HVM4: true, Collapsed: true}} {
		printer := printerFor(style)
		assert.Zero(t, testing.AllocsPerRun(10, func() { _ = printer.Write(io.Discard, &b.View, root) }))
	}
}

func BenchmarkWrite(bench *testing.B) {
	measure := func(name string, style stringify.Style, build func(*builder, int) uint64, n int) {
		bench.Run(fmt.Sprintf("%s/%d", name, n), func(bench *testing.B) {
			b, printer := newBuilder(), printerFor(style)
			root := build(b, n)
			bench.SetBytes(int64(len(printer.Append(nil, &b.View, root))))
			for bench.Loop() {
				if err := printer.Write(io.Discard, &b.View, root); err != nil {
					bench.Fatal(err)
				}
			}
		})
	}
	measure("tiny", stringify.Style{Collapsed: true}, binders, 2)
	for _, term := range largeTerms {
		measure(term.name, term.style, term.build, 100_000)
		measure(term.name, term.style, term.build, 1_000_000)
	}
}
