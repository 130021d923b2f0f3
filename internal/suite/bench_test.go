package suite

import (
	"fmt"
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

// atTwoSizes lets a reader see that ten times the input takes ten times as long.
func atTwoSizes(b *testing.B, programs []scalable, largest int, measure func(b *testing.B, name, source string)) {
	for _, p := range programs {
		for _, n := range []int{largest / 10, largest} {
			b.Run(fmt.Sprintf("%s/%d", p.name, n), func(b *testing.B) { measure(b, p.name, p.source(n)) })
		}
	}
}

// finish runs a program to its end, prints its results, and returns its work.
func finish(b *testing.B, program *program, options ic.Options) uint64 {
	m := program.NewMachine(options)
	defer m.Close()
	for term, err := range m.Results(b.Context()) {
		if err == nil {
			err = term.Print(io.Discard)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	return m.Stats().Work
}

func repeatRun(b *testing.B, program *program, options ic.Options) {
	var work uint64
	for b.Loop() {
		work += finish(b, program, options)
	}
	b.ReportMetric(float64(work)/1e6/b.Elapsed().Seconds(), "MIPS")
}

func BenchmarkParse(b *testing.B) {
	atTwoSizes(b, deepSources, 1_000_000, func(b *testing.B, name, text string) {
		source := ic.Source{Name: name, Text: []byte(text)}
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			_, err := ic.Compiler{}.Check(source)
			require.NoError(b, err)
		}
	})
}

// compileAndRun runs too, since code is generated when it is first needed.
func compileAndRun(b *testing.B, name, source string) {
	b.ReportAllocs()
	for b.Loop() {
		finish(b, compile(b, name, source), ic.Options{})
	}
}

func BenchmarkCompileDeep(b *testing.B) { atTwoSizes(b, deepSources, 1_000_000, compileAndRun) }
func BenchmarkCompileWide(b *testing.B) { atTwoSizes(b, wideSources, 100_000, compileAndRun) }

func BenchmarkPrint(b *testing.B) {
	atTwoSizes(b, deepResults, 1_000_000, func(b *testing.B, name, source string) {
		m := compile(b, name, source).NewMachine(ic.Options{})
		defer m.Close()
		term, err := m.Run(b.Context())
		require.NoError(b, err)
		b.SetBytes(int64(len(term.String())))
		for b.Loop() {
			require.NoError(b, term.Print(io.Discard))
		}
	})
}

func BenchmarkCollapse(b *testing.B) {
	programs := []scalable{
		scales("chain.ic", "@l=λn.?n{0:1;+:λp.&1{p,(@l p)};} (@l ⁿ)", ""),
		scales("stuck spine.ic", "λf.!&1{a,b}=(f« ¹» &2{1,2});&3{a,b}", ""),
		scales("floating dups.ic", "λb0.λf.«!&1{a¹,b²}=b¹;»(f« a¹»)", ""),
	}
	for name, goal := range map[string]ic.Goal{"tree": ic.Tree, "lines": ic.Lines} {
		b.Run(name, func(b *testing.B) {
			atTwoSizes(b, programs, 1_000_000, func(b *testing.B, name, source string) {
				repeatRun(b, compile(b, name, source), ic.Options{Goal: goal})
			})
		})
	}
}

func compileFile(t testing.TB, path string) *program {
	t.Helper()
	source, err := os.ReadFile(path)
	require.NoError(t, err)
	return compile(t, path, string(source))
}

func BenchmarkWidth(b *testing.B) {
	program := compileFile(b, "../../bench/workloads/not_tower.ic")
	for name, w := range map[string]way{"32": plainly, "64": {wide: true}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				require.Equal(b, ic.Normal, w.run(program, ic.Options{}, 0).Outcome)
			}
		})
	}
}

func BenchmarkLabelledLambdas(b *testing.B) {
	repeatRun(b, compile(b, "labelled.ic", tower(20)+"(times λn.&1(&1λx.+x n) 0)"), ic.Options{})
}

func BenchmarkClosures(b *testing.B) {
	program := compile(b, "closures.ic",
		"!t=λf.λx.(f (f x)); !big=(t t t t); (t t t λn.(big λm.+m n) 0)")
	require.Equal(b, ic.Closures, program.Sharing().Strategy)
	repeatRun(b, program, ic.Options{})
}

func BenchmarkTinyMachine(b *testing.B) {
	for name, source := range map[string]string{"affine.ic": "(λx.x 1)", "compiled.hvm4": "@f=λ&x.x+x @f(1)"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			repeatRun(b, compile(b, name, source), ic.Options{})
		})
	}
}
