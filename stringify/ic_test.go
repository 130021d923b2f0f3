package stringify_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/stringify"
)

func TestICNodes(t *testing.T) {
	b := newBuilder()
	dup0, _ := b.dup(0, x)
	b.check(t, stringify.Style{}, []example{
		{era, "*"},
		{num(4294967295), "4294967295"},
		{b.app(f, x, num(1)), "((f x) 1)"},
		{b.node(ic32.App, b.node(ic32.Dry, f, x), x), "((f x) x)"},
		{b.labelled(ic32.App, 3, b.labelled(ic32.Lam, 12, era), x), "&3(&12λa.* x)"},
		{b.sup(0, b.sup(9, f, x), era), "&0{&9{f,x},*}"},
		{b.node(ic32.Swi, b.node(ic32.Suc, x), num(1), b.identity()), "?+x{0:1;+:λa.a;}"},
		{b.named(ic32.Call, "go"), "@go"},
		{b.named(ic32.Call, "go", b.app(f, x), num(2), x), "(((@go (f x)) 2) x)"},
		{b.named(ic32.Call, "", dup0), "…"},
		{b.named(ic32.Clo, "", dup0), "…"},
		{b.named(ic32.Unfold, "loop", dup0), "@loop"},
		{b.named(ic32.Prim, "log", x), "(%log x)"},
		{ic32.MakeExt(ic32.Name, ic32.Fresh, 7), "_7"},
		{b.app(f, ic32.Hole[uint64]()), "(f …)"},
		{b.named(ic32.Ctr, "Pair", b.app(f, x), era), "#Pair{(f x),*}"},
		{b.app(b.substituted(ic32.Var, f), b.node(ic32.Tmp, x, 0, 0)), "(f x)"},
	})
}

func TestICScope(t *testing.T) {
	b := newBuilder()
	early, late, discarded := b.variable(), b.variable(), b.variable()
	shared := b.node(ic32.Cell, b.identity())
	outer := b.variable()
	use := b.node(ic32.Cell, b.app(f, outer))
	b.check(t, stringify.Style{}, []example{
		{b.app(early, b.identity(), b.bind(early, era)), "((a λb.b) λa.*)"},
		{b.app(b.bind(late, era), late), "((λa.*) a)"},
		{late, "*"},
		{b.app(discarded, b.identity()), "(* λa.a)"},
		{b.app(shared, shared), "(λa.a λb.b)"},
		{b.bind(outer, b.app(use, use)), "λa.((f a) (f a))"},
	})
}

func TestICEnclosesALambdaThatWouldReachItsVariable(t *testing.T) {
	b := newBuilder()
	v, atom := b.variable(), b.node(ic32.Atom, 0)
	lambda, bound := b.bind(v, num(1)), b.node(ic32.Bound, num(1), atom)
	copied := b.node(ic32.Bound, atom, atom)
	dup0, _ := b.dup(0, v)
	b.check(t, stringify.Style{}, []example{
		{b.app(lambda, b.sup(0, era, v)), "((λa.1) &0{*,a})"},
		{b.labelled(ic32.App, 2, b.node(ic32.Suc, b.node(ic32.Lam, lambda)), v), "&2((+λa.λb.1) b)"},
		{b.app(b.node(ic32.Suc, bound), b.sup(0, era, atom)), "((+λa.1) &0{*,a})"},
		{b.app(b.identity(), b.app(lambda, v)), "(λa.a ((λb.1) b))"},
		{b.app(lambda, era, v), "((λa.1 *) a)"},
		{b.app(b.identity(), lambda, v), "((λa.a λb.1) b)"},
		{b.app(v, lambda), "(a λa.1)"},
		{b.app(b.sup(0, era, lambda), v), "(&0{*,λa.1} a)"},
		{b.app(lambda, dup0), "! &0{a,b} = c;\n(λc.1 a)"},
		{b.app(copied, copied), "(λa.a λb.b)"},
	})
}

func TestICFloatingDups(t *testing.T) {
	b := newBuilder()
	function, argument := b.variable(), b.variable()
	g, h := b.dup(0, function)
	two := b.bind(function, b.bind(argument, b.app(g, b.app(h, argument))))

	_, inner := b.dup(3, x)
	left, _ := b.dup(1, inner)
	_, right := b.dup(2, b.identity())

	cycle0, cycle1 := b.dup(5, era)
	b.Wide[ic32.Val(cycle0)] = b.app(f, cycle1)

	b.check(t, stringify.Style{Constants: []string{"f"}}, []example{
		{two, "! &0{a,b} = c;\nλc.λd.(a (b d))"},
		{b.app(left, right), "! &1{a,b} = c;\n! &2{d,e} = λg.g;\n! &3{h,c} = x;\n(a e)"},
		{cycle0, "! &5{a,b} = (f b);\na"},
	})
}

func TestICCollapsed(t *testing.T) {
	b := newBuilder()
	atom := b.node(ic32.Atom, 0)
	done := b.node(ic32.Done, b.node(ic32.Bound, b.app(atom, atom), atom))
	b.check(t, stringify.Style{Collapsed: true}, []example{
		{b.sup(0, b.node(ic32.Bound, num(1), atom), b.node(ic32.Bound, num(2), atom)), "&0{λa.1,λb.2}"},
		{b.sup(0, b.sup(1, done, atom), b.sup(1, era, done)), "&0{&1{λa.(a a),*},&1{*,λb.(b b)}}"},
		{b.sup(0, atom, done), "&0{*,λa.(a a)}"},
		{b.labelled(ic32.Bound, 4, atom, atom), "&4λa.a"},
	})
}

func TestNamesSkipConstants(t *testing.T) {
	b := newBuilder()
	root := nest(704, era, func(body uint64) uint64 { return b.node(ic32.Lam, body) })
	binders := func(constants ...string) []string {
		text := stringify.NewPrinter(stringify.Style{Constants: constants}).Append(nil, &b.View, root)
		return strings.FieldsFunc(string(text), func(r rune) bool { return strings.ContainsRune("λ.*", r) })
	}
	all := binders()
	assert.Equal(t, []string{"z", "aa", "ab"}, all[25:28])
	assert.Equal(t, []string{"zz", "aaa", "aab"}, all[701:])

	free := binders("aa", "b", "a", "z", "b", "d", "C", "c1e", "unreachable")
	assert.Equal(t, []string{"c", "e"}, free[:2])
	assert.Equal(t, []string{"y", "ab"}, free[21:23])
}

func TestNarrowHeap(t *testing.T) {
	view := heap.View{Narrow: []uint32{
		1: ic32.MakeLabelled[uint32](ic32.Sup, 7, 2),
		2: ic32.MakeLabelled[uint32](ic32.Dup1, 2, 4),
		3: ic32.Make[uint32](ic32.Var, 5),
		4: ic32.Make[uint32](ic32.Var, 1),
		5: ic32.Make[uint32](ic32.Num, 9) | ic32.SubBit[uint32](),
	}}
	text := stringify.NewPrinter(stringify.Style{}).Append([]byte("> "), &view, ic32.Make[uint64](ic32.Lam, 1))
	assert.Equal(t, "> ! &2{a,b} = c;\nλc.&7{b,9}", string(text))
}
