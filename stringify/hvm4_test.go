package stringify_test

import (
	"testing"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/stringify"
)

var hvm4 = stringify.Style{HVM4: true, Label: func(label uint32) string { return string(rune('K' + label)) }}

func TestHVM4Nodes(t *testing.T) {
	b := newBuilder()
	one, two := num(1), num(2)
	match := b.match([]ic32.Pattern{{Number: 0}}, one)
	b.check(t, hvm4, []example{
		{b.sup(1, era, ic32.Make[uint64](ic32.Any, 0)), "&L{&{},*}"},
		{b.app(b.node(ic32.Dry, b.node(ic32.App, f, x), one), b.app(f, two)), "f(x,1,f(2))"},
		{b.app(b.identity(), one, two), "(λa.a)(1,2)"},
		{b.app(b.node(ic32.Cell, b.app(f, one)), two), "f(1,2)"},
		{b.app(b.node(ic32.Case, x, match), two), "λ{0:1}(x,2)"},
		{b.app(b.named(ic32.Call, "go"), x), "@go(x)"},
		{b.named(ic32.Call, "go", one, two), "@go(1,2)"},
		{b.app(b.named(ic32.Call, "go", one, two), x), "@go(1,2,x)"},
		{b.app(b.named(ic32.Ctr, "A"), one), "#A{}(1)"},
		{b.named(ic32.Prim, "log", x), "%log(x)"},
		{b.ext(ic32.Op, uint32(ic32.Sub), x, one), "(x - 1)"},
		{b.ext(ic32.Op, uint32(ic32.Equal)|ic32.Swapped, x, one), "(1 === x)"},
		{b.node(ic32.DynSup, x, one, two), "&(x){1,2}"},
		{b.node(ic32.DynDup, x, one, f), "!(x)=1;f"},
		{b.node(ic32.Inc, b.node(ic32.Red, f, one)), "↑f ~> 1"},
		{b.app(b.node(ic32.RedApp, x, f, one), two), "(f ~> x)(1,2)"},
		{b.ext(ic32.RedApp, ic32.Swapped, x, f, match), "(f ~> λ{0:1})(x)"},
	})
}

func TestHVM4Constructors(t *testing.T) {
	b := newBuilder()
	successor := func(n uint64) uint64 { return b.ext(ic32.CtrShared, ic32.ShapeSuc, n) }
	b.check(t, hvm4, []example{
		{b.named(ic32.Ctr, "Branch", num(1), b.named(ic32.Ctr, "Leaf", x), f), "#Branch{1,#Leaf{x},f}"},
		{zero, "0n"},
		{nest(3, zero, successor), "3n"},
		{nest(2, b.app(f, x), successor), "2n+f(x)"},
		{empty, "[]"},
		{b.list(empty, b.list(empty, num(1)), empty, b.list(empty, b.list(empty, x))), "[[1],[],[[x]]]"},
		{b.list(x, num(1), num(2)), "1<>2<>x"},
		{b.text(x, "ab"), "'a'<>'b'<>x"},
		{b.text(empty, "λ\"'\\\n\t\r\x00"), `"λ\"'\\\n\t\r\0"`},
		{b.text(empty, "'\"\x7f"), `['\'','"',#CHR{127}]`},
		{b.list(empty, b.char(0x9f), b.char(0xd800), b.char(1<<31)), "[#CHR{159},#CHR{55296},#CHR{2147483648}]"},
		{b.ext(ic32.Ctr, ic32.ShapeChr, x), "#CHR{x}"},
	})
}

func TestHVM4Matches(t *testing.T) {
	b := newBuilder()
	on := func(constructors ...string) (patterns []ic32.Pattern) {
		for _, name := range constructors {
			patterns = append(patterns, ic32.Pattern{Constructor: name})
		}
		return patterns
	}
	b.check(t, hvm4, []example{
		{b.match(on("ZER", "SUC", "NIL", "CON"), f, x, f, x), "λ{0n:f;1n+:x;[]:f;<>:x}"},
		{b.match([]ic32.Pattern{{Number: 1 << 31}}, x, b.identity()), "λ{2147483648:x;λa.a}"},
		{b.match(nil, f), "λ{f}"},
		{b.match(nil), "λ{}"},
		{b.match(on("A"), x, num(0)), "λ{#A:x}"},
		{b.match(on("A"), x, b.match(on("B"), f, num(7))), "λ{#A:x;#B:f;7}"},
		{b.match(on("A"), x, b.match(nil, f)), "λ{#A:x;f}"},
	})
}

func TestHVM4Naming(t *testing.T) {
	b := newBuilder()
	v, escaped := b.variable(), b.variable()
	inner0, inner1 := b.dup(1, v)
	outer0, outer1 := b.dup(0, b.app(inner1, inner0))
	siblings := b.list(empty, b.identity(), b.node(ic32.Lam, b.identity()))
	b.check(t, hvm4, []example{
		{b.bind(v, b.app(outer1, outer0)), "λa.A₁(A₀);!A&K=B₁(B₀);!B&L=a;"},
		{siblings, "[λa.a,λb.λc.c]"},
	})

	collapsed := hvm4
	collapsed.Collapsed = true
	shared := b.node(ic32.Done, b.identity())
	b.check(t, collapsed, []example{
		{siblings, "[λa.a,λa.λb.b]"},
		{b.list(empty, shared, b.node(ic32.Lam, shared)), "[λa.a,λa.λb.b]"},
		{b.sup(0, shared, shared), "&K{λa.a,λa.a}"},
		{b.list(empty, escaped, b.bind(escaped, num(1))), "[_,λa.1]"},
	})
}
