package suite

import (
	"fmt"
	"os"
	"path/filepath"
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

// helpers serve all of parts, each of which gives a number or a list of them.
const helpers = `
@true    = λt,f. t
@not     = λb,t,f. b(f, t)
@if      = λ{0: λa,b. b; λn,a,b. a}
@twice   = λ&f. λx. f(f(x))
@compose = λf,g,x. f(g(x))
@square  = λ&n. λ&f. @if(n == 0, f, @square(n - 1, @twice(f)))
@power   = λ&n. λ&f. @if(n == 0, λx. x, @if(n % 2, @compose(f, @power(n - 1, f)), @power(n / 2, @compose(f, f))))
@chain   = λ{0: λf. f; λn. λ&f. @chain(n - 1, λx,k. f(x, λy. f(y, k)))}
@written = λ{0: λf. f; λn. λf. !g&W = f; @written(n - 1, λx. g₀(g₁(x)))}
@fix     = λ&f. (λ&x. f(x(x)))(λ&x. f(x(x)))
@fold    = λ&f. λ&z. λ{[]: z; <>: λh,t. @fold(f, f(h, z), t)}
@map     = λ&f. λ{[]: []; <>: λh,t. f(h) <> @map(f, t)}
@range   = λ{0: []; λ&n. n <> @range(n - 1)}
@total   = λn. @fold(λh,z. h + z, 0, @range(n))
@side    = &Fλx{x + 1; x + 2}
`

var parts = []struct {
	name, term, result string
	mostWork           uint64
}{
	{"negations", "@square(60, @not, @true, 1, 0)", "1", 1500},
	{"an odd power", "@power(2000000001, @not, @true, 1, 0)", "0", 1500},
	{"swaps", "@square(60, λp,k. p(λa,b. k(b, a)), λk. k(1, 2), λa,b. a)", "1", 2000},
	{"continuations", "@chain(60, λb,k. k(@not(b)), @true, λb. b(1, 0))", "1", 1500},
	{"fusion by a fixed point", "@fix(λgo. λ{0: λf. f; λn. λ&f. go(n - 1, λx. f(f(x)))})(60, @not, @true, 1, 0)", "1", 1000},
	{"fusion in a closure", "!&g = @square(60, @not); @map(λn. g(@true, n, 0), [1, 2, 3])", "[1,2,3]", 1500},
	{"written fusion", "!&r = @written(60, @not, @true); [r(1, 0), r(2, 3)]", "[1,2]", 1000},
	{"no fusion", "@square(8, λn. n + 1, 0)", "256", 1000},
	{"a fold", "@total(300)", "45150", 1500},
	{"a nested map", "@map(λ&r. @total(r) <> @map(λx. x + r, [1, 2]), [1, 2])", "[[1,2,3],[3,3,4]]", 100},
	{"a tower", "!&two = λ&f. λx. f(f(x)); two(two, two, λn. n + 1, 0)", "16", 100},
	{"work under a choice", "&S{λf. f(1), λf. f(2)}(λx. @total(300) + x)", "&S{45151,45152}", 1500},
	{"a fork", "@side(&F{5, 6})", "&F{6,8}", 20},
	{"a computed label", "!f&(1 + 1) = λ&x. x + x; [f₀(1), f₁(2)]", "[2,4]", 30},
	{"an unscoped function", "!f = λv; [f(1)(2), v]", "[1,2]", 10},
}

func TestPartsKeepTheirResultsAndTheirWorkInPairs(t *testing.T) {
	run := func(main string) outcome {
		return plainly.run(compile(t, "parts.hvm4", helpers+main), ic.Options{MaxSteps: 100_000}, 0)
	}
	work := make([]uint64, len(parts))
	for i, part := range parts {
		alone := run("@main = " + part.term)
		require.Equal(t, part.result, alone.text(), "%s: %s", part.name, alone.Message)
		assert.LessOrEqual(t, alone.Work, part.mostWork, part.name)
		work[i] = alone.Work
	}
	for i, a := range parts {
		for j, b := range parts[:i] {
			both := run(fmt.Sprintf("@a = %s\n@b = %s\n@main = #P{@a, @if(1, @b, 0)}", a.term, b.term))
			assert.Equal(t, "#P{"+a.result+","+b.result+"}", both.text(), "%s, %s: %s", a.name, b.name, both.Message)
			assert.LessOrEqual(t, both.Work, work[i]+work[j]+10, "%s, %s", a.name, b.name)
		}
	}
}

func TestRepeatedVariablesAreTrueCopiesWhateverElseIsWritten(t *testing.T) {
	for name, c := range map[string]struct{ source, results string }{
		"labelled.ic":          {"!two = &1λf.&1λx.&1(f &1(f x)); &1(&1(&1(two two) &1λn.+n) 0)", "4"},
		"unscoped let.ic":      {"!two = λf.λx.(λ$y.λk.k (f x) (f $y)); (two two λn.+n 0)", "4"},
		"entered.ic":           {"!&0{c,d} = λf.λx.(λy.(f (f y)) !&0{p,q} = 0; x); (c c c λn.+n 0)", "16"},
		"held and leaky.ic":    {"!f = λx.&0{7,x}; !&0{a,b} = λy.(f 1); &1{(b 0),(f 2)}", "1\n7\n2"},
		"held and unscoped.ic": {"!a = λ$v.λy.y; !&0{p,q} = λe.(a 3 e); !r = q; &1{(r $v),(λi.λj.i 0 r)}", "3\n0"},
		"guarded.ic":           {"@f = λn.?n{0:&1{2,4};+:@f;} (@f (@f (λ$x.λk.k 0 $x)))", "2\n4"},
	} {
		program := compile(t, name, c.source)
		for _, w := range ways {
			assert.Equal(t, c.results, w.run(program, ic.Options{Goal: ic.Lines, MaxSteps: 100_000}, 0).text(), "%s, %s", name, w.name)
		}
	}
}

func TestSearchesAndParallelBenchmarksAreScoped(t *testing.T) {
	paths, err := filepath.Glob("../../bench/parallel/*")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range append(paths, "../../bench/programs/search_subset.hvm4", "../../examples/20_program_search.hvm4") {
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.True(t, compile(t, path, string(source)).compiled().Scoped(), path)
	}
	for source, scoped := range map[string]bool{
		"@bits = λ{0: []; λ&n. &(n){0, 1} <> @bits(n - 1)} @main = @bits(4)": true,
		"@main = !f&A = &Aλx{x + 1; x + 2}; [f₀(1), f₁(2)]":                  true,
		"@main = !f&A = λx. &B{7, x}; [f₀(1), f₁(2)]":                        true,
		"@main = !f&A = λx. &A{7, x}; [f₀(1), f₁(2)]":                        false,
		"@main = !f&A = λx. !y&A = x; y₀; [f₀(1), f₁(2)]":                    false,
	} {
		assert.Equal(t, scoped, compile(t, "case.hvm4", source).compiled().Scoped(), source)
	}
}

func TestLambdaTermsKeepTheirNormalFormBesideWrittenDups(t *testing.T) {
	for _, c := range loadCases(t, "lambda") {
		for beside, result := range map[string]string{"!&1{a,b} = λx.x; {(a 1),(b 2)}": "&0{1,2}", "(λ$x.λy.y 1 $x)": "1"} {
			program := compile(t, "beside.ic", fmt.Sprintf("@term = %s\n@beside = %s\n&2{@term,@beside}", c.Source, beside))
			require.Equal(t, "&2{"+c.Result+","+result+"}", plainly.run(program, ic.Options{}, 0).text(), c.Source)
		}
	}
}
