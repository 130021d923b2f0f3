package suite

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

// scalable is a program that can be written at any size, with its normal form.
type scalable struct {
	name           string
	source, result func(n int) string
}

// sized writes a text of size n. In it, «part» stands for n parts, in which ¹
// is a count from 0 and ² the next; and ⁿ stands for n.
func sized(pattern string) func(n int) string {
	return func(n int) string {
		var text strings.Builder
		for rest := strings.ReplaceAll(pattern, "ⁿ", strconv.Itoa(n)); rest != ""; {
			var once, part string
			once, rest, _ = strings.Cut(rest, "«")
			part, rest, _ = strings.Cut(rest, "»")
			text.WriteString(once)
			format := strings.NewReplacer("¹", "%[1]d", "²", "%[2]d").Replace(part)
			if format == part {
				text.WriteString(strings.Repeat(part, n))
				continue
			}
			for i := range n {
				fmt.Fprintf(&text, format, i, i+1)
			}
		}
		return text.String()
	}
}

func scales(name, source, result string) scalable {
	return scalable{name, sized(source), sized(result)}
}

// deepSources nest one construct n deep.
var deepSources = []scalable{
	scales("lambdas.ic", "(«λx.»7« 0»)", "7"),
	scales("arguments.ic", "«(λx.x »7«)»", "7"),
	scales("spine.ic", "λf.«(»f« 1)»", "λa.«(»a« 1)»"),
	scales("superpositions.ic", "«{1,»2«}»", "«&0{1,»2«}»"),
	scales("successors.ic", "«+»0", "ⁿ"),
	scales("switches.ic", "«?0{0:»7«;+:*;}»", "7"),
	scales("lets.ic", "!x=0;«!x=+x;»x", "ⁿ"),
	scales("dups.ic", "!x=7;«!{x,y}=x;»x", "7"),
	scales("repeated variable.ic", "λf.λx.«(f »x«)»", "λa.λb.«(a »b«)»"),
	scales("repeated closure.ic", "!t=λf.(f (f 0));(«λx.»t« 0» λy.+y)", "2"),
	scales("references.ic", "@f=λx.+x «(@f »0«)»", "ⁿ"),
	scales("calls.hvm4", "λ&f,x.«f(»x«)»", "λa.λb.«a(»b«)»"),
	scales("groups.hvm4", "«(»7«)»", "7"),
	scales("constructors.hvm4", "«#A{»7«}»", "«#A{»7«}»"),
	scales("lists.hvm4", "«[»7«]»", "«[»7«]»"),
	scales("superpositions.hvm4", "«&A{1,»2«}»", "«&A{1,»2«}»"),
	scales("matches.hvm4", "«λ{0:»7«}(0)»", "7"),
	scales("right operands.hvm4", "«(1+»0«)»", "ⁿ"),
	scales("left operands.hvm4", "0«+1»", "ⁿ"),
	scales("conses.hvm4", "«1<>»[2]", "[«1,»2]"),
	scales("strict lets.hvm4", "!x=0;«!!x=x+1;»x", "ⁿ"),
	scales("list.hvm4", "[«¹,»ⁿ]", "[«¹,»ⁿ]"),
	scales("string.hvm4", `"«a»"`, `"«a»"`),
	scales("natural.hvm4", "ⁿn", "ⁿn"),
}

// wideSources have n definitions, binders, cases or fields.
var wideSources = []scalable{
	scales("definitions.ic", "«@d¹=λf.λx.(@d² f (f x))\n»@dⁿ=λf.λx.x (@d0 λx.+x 0)", "ⁿ"),
	scales("definitions.hvm4", "«@d¹=λ{#A¹:λx.@d²(#A²{x+1})}\n»@dⁿ=λ{#Aⁿ:λx.x} @d0(#A0{0})", "ⁿ"),
	scales("run of lambdas.hvm4", "@f=«λx¹.»[«x¹,»ⁿ] @f(«¹,»)", "[«¹,»ⁿ]"),
	scales("run of lambdas compared.hvm4", "@f=«λx¹.»#A{«x¹,»} @f===@f", "1"),
	scales("nested lambdas.ic", "!k=λg.(g 1);«(k λx¹.»λf.(f« x¹»)«)»", "λa.«(»a« 1)»"),
	scales("let chain.ic", "!x0=0;«!x²=?x¹{0:+x¹;+:λp.++p;};»xⁿ", "ⁿ"),
	scales("let chain of functions.ic", "!x0=λx.7;«!x²=λy.?y{0:(x¹ 0);+:x¹;};»(xⁿ 3)", "7"),
	scales("let chain.hvm4", "!&x0=0;«!&x²=x¹+1;»[«x¹,»xⁿ]", "[«¹,»ⁿ]"),
	scales("match chain.hvm4", "@f=«λ{#P:λx¹.»[«x¹,»ⁿ]«}» @f(«#P{¹},»)", "[«¹,»ⁿ]"),
	scales("default chain.hvm4", "@f=λ&x.«λ{0:1;_:λy.»x«}(x)» @f(7)", "7"),
	scales("number cases.hvm4", "@f=λ{«¹:²;»} [@f(0),@f(ⁿ-1)]", "[1,ⁿ]"),
	scales("constructor cases.hvm4", "@f=λ{«#C¹:λx.#C²{x+¹};»} [@f(#C0{1}),@f(#C1{2})]", "[#C1{1},#C2{3}]"),
	scales("fields.hvm4", "@f=λ&x.#A{«@g(x+¹),»x} @g=λx.x @f(0)", "#A{«¹,»0}"),
	scales("dups of a stuck term.ic", "(λa0.«!&1{a²,b¹}=+a¹;»aⁿ 0)", "ⁿ"),
}

// deepResults are small, and give a result n deep.
var deepResults = []scalable{
	scales("arguments.ic", "@l=λn.λf.?n{0:1;+:λp.(f (@l p f));} (@l ⁿ)", "λa.«(a »1«)»"),
	scales("spine.ic", "@l=λn.λf.?n{0:f;+:λp.(@l p f p);} (@l ⁿ)", "λa.«(»a« ¹)»"),
	scales("list.hvm4", "@l=λ{0:[2];λn.1<>@l(n-1)} @l(ⁿ)", "[«1,»2]"),
	scales("string.hvm4", "@l=λ{0:[];λn.'a'<>@l(n-1)} @l(ⁿ)", `"«a»"`),
	scales("natural.hvm4", "@l=λ{0:0n;λn.1n+@l(n-1)} @l(ⁿ)", "ⁿn"),
	scales("spine.hvm4", "@l=λ{0:^f(0);λn.@l(n-1)(1)} @l(ⁿ)", "f(0«,1»)"),
}

func TestLargePrograms(t *testing.T) {
	// The size is past every depth at which the parser or compiler changes its way.
	const size = 10_000
	for group, programs := range map[string][]scalable{"deep": deepSources, "wide": wideSources, "result": deepResults} {
		for _, p := range programs {
			t.Run(group+"/"+p.name, func(t *testing.T) {
				program, err := compileWith(ic.Compiler{}, p.name, p.source(size))
				require.NoError(t, err)
				for _, w := range []way{plainly, stepwise} {
					got := w.run(program, ic.Options{}, 0)
					require.True(t, got.text() == p.result(size), "%s: %s %.200s", w.name, got.Message, got.text())
				}
			})
		}
	}
}

func TestDeepResultsCollapse(t *testing.T) {
	const size = 100_000
	for _, p := range deepResults {
		for _, goal := range []ic.Goal{ic.Tree, ic.Lines} {
			got := plainly.run(compile(t, p.name, p.source(size)), ic.Options{Goal: goal}, 0)
			require.True(t, got.text() == p.result(size), "%s: %s %.200s", p.name, got.Message, got.text())
		}
	}
}

func TestFloatingDupsParseBack(t *testing.T) {
	const size = 10_000
	source := sized("λb0.λf.«!&1{a¹,b²}=b¹;»(f« a¹»)")(size)
	printed := plainly.run(compile(t, "dups.ic", source), ic.Options{}, 0).text()
	require.Equal(t, size, strings.Count(printed, "\n"))
	require.True(t, printed == plainly.run(compile(t, "dups.ic", printed), ic.Options{}, 0).text())
}

// tower binds times to the Church numeral 2^(n+1), written with dups.
func tower(n int) string {
	return sized("!times=λf.!&0{a0,b0}=f;«!&0{a²,b²}=λx¹.(a¹ (b¹ x¹));»λx.(aⁿ (bⁿ x));")(n)
}

// None of these would end if its cost were exponential or quadratic in its size.
func TestNestedBranchesAndLongSpines(t *testing.T) {
	const depth = 60
	switches := "@f = λn." + strings.Repeat("(?n{0:λk.k;+:λp.λk.k;} ", depth) + "7" + strings.Repeat(")", depth) + " (@f 1)"
	assert.Equal(t, "7", plainly.run(compile(t, "switches.ic", switches), ic.Options{}, 0).text())

	matches := "@f = λ&x. " + strings.Repeat("λ{#A: λa. ", depth) + "7" + strings.Repeat("}(x)", depth) +
		" @main = [@f(#A{1}), #A{1,2}]"
	assert.Equal(t, "[7,#A{1,2}]", plainly.run(compile(t, "matches.hvm4", matches), ic.Options{}, 0).text())

	spine := "^f(" + strings.Repeat("1,", 100_000) + ")"
	assert.Equal(t, "1", plainly.run(compile(t, "spines.hvm4", "@main = "+spine+" === "+spine), ic.Options{}, 0).text())
}

// Each part waits for the variable of a lambda inside the next. Quadratic time would
// pass the harness's deadline.
func TestPartsThatWaitForEachOtherCollapse(t *testing.T) {
	const size = 100_000
	for _, pattern := range []string{"λt.(t« ($x² λ$x¹.0)» λ$xⁿ.$x0)", "λt.(t« ($x¹ λ$x².0)» λ$x0.$xⁿ)"} {
		program := compile(t, "waiting.ic", sized(pattern)(size))
		want := plainly.run(program, ic.Options{}, 0)
		require.Equal(t, size+2, strings.Count(want.text(), "λ"))
		for _, goal := range []ic.Goal{ic.Tree, ic.Lines} {
			require.True(t, want.text() == plainly.run(program, ic.Options{Goal: goal}, 0).text(), pattern)
		}
	}
}

func TestWalkingThatSpendsNoFuelCanBeCancelled(t *testing.T) {
	// Each pass over the term reduces one part, which frees the part before.
	const size = 50_000
	source := sized("λt.(t« ($x² λ$x¹.0 λy.y)» (λ$xⁿ.0 λy.y))")(size)
	for _, goal := range []ic.Goal{ic.NormalForm, ic.Lines} {
		ctx, cancel := context.WithCancel(t.Context())
		m := newMachine(t, "passes.ic", source, ic.Options{Goal: goal, Progress: func(ic.Stats) { cancel() }})
		_, err := m.Run(ctx)
		cancel()
		assert.Equal(t, ic.Interrupted, ic.OutcomeOf(err))
		assert.Less(t, m.Stats().Work, uint64(size/100))
	}
}
