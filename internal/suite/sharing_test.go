package suite

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

func TestStrategies(t *testing.T) {
	for _, c := range []struct {
		name, source string
		strategy     ic.Strategy
		cause        string
	}{
		{"no repeat.ic", "(λx.x 1)", ic.Affine, ""},
		{"written dups.ic", "!{a,b}=λx.x;(a b)", ic.Affine, ""},
		{"unreached repeat.ic", "@unused=λx.(x x) 1", ic.Affine, ""},
		{"data.hvm4", "(λ&x.x+x)(1)", ic.Closures, ""},
		{"superposed data.hvm4", "(λ&x.x+x)(&A{1,2})", ic.Closures, ""},
		{"not composed.ic", "!f=λx.+x;(f (f 1))", ic.Closures, "'f' is a closure: it is no composition"},
		{"grows.ic", "@twice=λf.λx.(f (f x)) (@twice (@twice λn.+n) 1)", ic.Closures, "'f' is a closure"},
		{"composition.ic", "!f=λx.x;!g=λx.(f (f x));(g (g 1))", ic.Closures, "'f' is a closure"},
		{"dups and repeats.ic", "!{a,b}=λx.x;!f=λy.y;(f a (f b))", ic.Manual, ""},
		{"labelled lambda.ic", "!f=&1λx.x;(f f)", ic.Manual, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			sharing := compile(t, c.name, c.source).Sharing()
			assert.Equal(t, c.strategy, sharing.Strategy, sharing.Summary)
			if c.cause != "" {
				assert.ErrorContains(t, sharing.Cause, c.cause)
			} else {
				assert.Nil(t, sharing.Cause)
			}
		})
	}
}

func TestFunctionsFuse(t *testing.T) {
	const (
		not    = "@not=λp.λy.λn.(p n y) "
		repeat = "@repeat=λn.λf.?n{0:f;+:λp.(@repeat p λx.(f (f x)));} "
		yes    = "λa.λb.a"
	)
	// Each negates a boolean 2^1000 times, or in the tower 2^256.
	for name, c := range map[string]struct{ source, results string }{
		"written out.ic":      {not + sized("!f0=@not;«!f²=λx.(f¹ (f¹ x));»(fⁿ λa.λb.a)")(1000), yes},
		"by a numeral.ic":     {not + "@twice=λf.λx.(f (f x)) " + sized("(«(@twice »@not«)» λa.λb.a)")(1000), yes},
		"tower.ic":            {not + "@two=λf.λx.(f (f x)) (@two (@two @two @two) @two @not λa.λb.a)", yes},
		"recursive.ic":        {not + repeat + "(@repeat 1000 @not λa.λb.a)", yes},
		"repeated counter.ic": {not + "@repeat=λn.λf.?n{0:f;+:λq.?n{0:f;+:λp.(@repeat p λx.(f (f x)));};} (@repeat 1000 @not λa.λb.a)", yes},
		"superposed.ic":       {not + repeat + "(@repeat 1000 @not &1{λa.λb.a,λa.λb.b})", yes + "\nλa.λb.b"},
		"superposed count.ic": {not + repeat + "(@repeat &1{0,1000} @not λa.λb.a)", "λa.λb.b\n" + yes},
		"recursive.hvm4":      {"@repeat=λ{0:λf.f;λn,&f.@repeat(n-1,λx.f(f(x)))} @repeat(1000,λp,y,n.p(n,y),λa,b.a)", yes},
		"counter.hvm4":        {"@repeat=λ&n,&f.λ{0:f;λc.@repeat(n-1,λx.f(f(x)))}(n>0) @repeat(1000,λp,y,n.p(n,y),λa,b.a)", yes},
	} {
		t.Run(name, func(t *testing.T) {
			program := compile(t, name, c.source)
			require.Equal(t, ic.Dups, program.Sharing().Strategy, program.Sharing().Cause)
			for _, w := range []way{plainly, stepwise} {
				got := w.run(program, ic.Options{Goal: ic.Lines, MaxSteps: 100_000}, 0)
				assert.Equal(t, c.results, got.text(), "%s: %s", w.name, got.Message)
			}
		})
	}
}
