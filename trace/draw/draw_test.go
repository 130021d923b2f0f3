package draw_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
	"github.com/ic/ic/internal/oracle"
)

func start(t testing.TB, name, source string, goal ic.Goal, step uint64) *ic.Stepper {
	t.Helper()
	program, err := ic.Compile(name, source)
	require.NoError(t, err)
	stepper := program.NewStepper(ic.Options{Goal: goal})
	t.Cleanup(stepper.Close)
	require.NoError(t, stepper.Seek(t.Context(), step))
	return stepper
}

// checkRun looks at the first steps of a run, and at ever fewer of the later ones.
func checkRun(t *testing.T, program *ic.Program, goal ic.Goal, source string) {
	stepper := program.NewStepper(ic.Options{Goal: goal})
	defer stepper.Close()
	for step := uint64(0); step < 300 && !stepper.Done() && stepper.Seek(t.Context(), step) == nil; step = 2*step + 1 {
		p, about := pictureOf(t, stepper), fmt.Sprintf("step %d of %s", step, source)
		p.requireTidy(t, about)
		marks, want := len(having("redex", slices.Concat(p.Boxes, p.Rounds))), 2
		switch rule := stepper.Rule(); {
		case rule.Outer == "":
			want = 0
		case rule.Inner == "":
			want = 1
		case rule.Inner == "VAR", rule.Inner == "VAL", rule.Outer == "REF": // the inner node may be no box
			want = min(max(marks, 1), 2)
		}
		require.Equal(t, want, marks, "the marks of %s at %s", stepper.Rule(), about)
	}
}

func TestConformanceProgramsAreTidy(t *testing.T) {
	for name, goal := range map[string]ic.Goal{"normal": ic.NormalForm, "lambda": ic.NormalForm, "collapse": ic.Lines, "edges": ic.Tree} {
		t.Run(name, func(t *testing.T) {
			cases, err := oracle.LoadCases("../../internal/suite/testdata/conformance/" + name + ".jsonl")
			require.NoError(t, err)
			for _, c := range cases {
				if c.Exit != 0 {
					continue
				}
				compiler := ic.Compiler{Open: slices.Contains(c.Flags, "--open")}
				if slices.Contains(c.Flags, "hvm4") {
					compiler.Syntax = ic.HVM4
				}
				program, err := compiler.Compile(ic.Source{Text: []byte(c.Source)})
				require.NoError(t, err, c.Source)
				checkRun(t, program, goal, c.Source)
			}
		})
	}
}

func TestExamplesAreTidy(t *testing.T) {
	paths, err := filepath.Glob("../../examples/[0-9]*")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		program, err := ic.Compile(path, string(source))
		require.NoError(t, err)
		checkRun(t, program, ic.Lines, path)
	}
}

func TestNodes(t *testing.T) {
	for _, c := range []struct {
		name, source   string
		goal           ic.Goal
		step           uint64
		titles, marked string
		erasers        int
	}{
		{name: "redex.ic", source: "(λx.λy.x *)", titles: "app, λx, λy", marked: "app, λx", erasers: 2},
		{name: "done.ic", source: "(λx.x 7)", step: 9, titles: "7"},
		{name: "dup.ic", source: "!&1{a,b} = &2{3,4}; a", titles: "dup &1, sup &2, 3, 4", marked: "dup &1, sup &2", erasers: 1},
		{name: "discarded.ic", source: "{x,(* λx.1)}", step: 1, titles: "sup &0", erasers: 2},
		{name: "labelled.ic", source: "&3(&3λx.x ?0{0:1;+:2;})", titles: "app &3, λx &3, switch, 0, 1, 2", marked: "app &3, λx &3"},
		{name: "references.ic", source: "@f = 1\n{@f,@f}", step: 1, titles: "sup &0, 1, @f", marked: "@f"},
		{name: "lift.ic", source: "λf.(f {1,2})", goal: ic.Tree, titles: "λf, app, sup &0, 1, 2", marked: "app, sup &0"},
		{name: "operands.hvm4", source: "@main = (1 - &A{2,3})", step: 1, titles: "-, 1, sup &A, 2, 3", marked: "-, sup &A"},
		{name: "match.hvm4", source: `@main = λ{[]: 0n; λx.x}("<")`, step: 1, titles: "app, match, 0n, λx, <>, '<', []", marked: "app, <>"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := pictureOf(t, start(t, c.name, c.source, c.goal, c.step))
			assert.Equal(t, c.titles, strings.Join(p.titles(), ", "))
			assert.Equal(t, c.marked, strings.Join(p.marked(), ", "))
			assert.Len(t, p.erasers(), c.erasers)
		})
	}
}

func TestLabelsHaveColours(t *testing.T) {
	sups := having("node", pictureOf(t, start(t, "a.ic", "&1{&2{*,*},&1{*,*}}", ic.NormalForm, 0)).Boxes)
	require.Len(t, sups, 3)
	assert.Equal(t, sups[0].Fill, sups[2].Fill)
	assert.NotEqual(t, sups[0].Fill, sups[1].Fill)
}

func TestWiresSeldomCross(t *testing.T) {
	for source, crossings := range map[string]int{
		"λx.λy.(x y)":                           0,
		"λx.λy.(y x)":                           0,
		"λa.λb.λc.λd.(d b a c)":                 0,
		"{x,(λx.λy.y λk.k)}":                    0,
		"!{a,b} = {λx.x,λy.y}; (a b)":           0,
		"λf.λx.!{f0,f1}=f;(f0 (f1 x))":          0,
		"λb.λt.λf.((b f) t)":                    1,
		"λb.λt.λf.((f b) t)":                    0,
		"!{a,b} = 1; !{c,d} = 2; {{a,c},{b,d}}": 1,
	} {
		assert.Equal(t, crossings, pictureOf(t, start(t, "a.ic", source, ic.NormalForm, 0)).crossings(t), source)
	}
}

// numeral is a term of n applications, and as many dups.
func numeral(n int) string {
	var dups, body strings.Builder
	for i := range n {
		fmt.Fprintf(&dups, "!{a%d,f%d} = f%[1]d;", i, i+1)
		fmt.Fprintf(&body, "(a%d ", i)
	}
	return "λf0.λx." + dups.String() + body.String() + "(λy.y x)" + strings.Repeat(")", n)
}

func TestLargeTermIsElidedAroundItsRedex(t *testing.T) {
	p := pictureOf(t, start(t, "a.ic", numeral(5000), ic.NormalForm, 0))
	assert.Contains(t, p.Notes, "over the limit of 400 nodes: … is a part left out")
	assert.Less(t, len(p.Boxes), ic.DefaultMaxNodes)
	assert.Equal(t, []string{"app", "λy"}, p.marked())
	assert.Empty(t, p.erasers(), "a variable's use may only be out of sight")
	p.requireTidy(t, "an elided numeral")
}

func TestDeepTermIsDrawnWhole(t *testing.T) {
	const depth = 50_000
	stepper := start(t, "a.ic", numeral(depth), ic.NormalForm, 0)
	stepper.SetMaxNodes(10 * depth)
	var dot strings.Builder
	require.NoError(t, stepper.WriteDOT(&dot))
	assert.Equal(t, depth, strings.Count(dot.String(), `label="dup &amp;0"`))
}

func TestTextStaysText(t *testing.T) {
	stepper := start(t, "a.hvm4", `@main = #AConstructorWithAVeryLongName{'<','&','"','\\'}`, ic.NormalForm, 1)
	assert.Equal(t, []string{"#AConstructorWithAVeryL…", `'<'`, `'&'`, `'"'`, `'\\'`}, pictureOf(t, stepper).titles())
	var dot strings.Builder
	require.NoError(t, stepper.WriteDOT(&dot))
	for _, label := range []string{`"'<'"`, `"'&amp;'"`, `"'\"'"`, `"'\\\\'"`} {
		assert.Contains(t, dot.String(), "[label="+label+"]")
	}
}

func BenchmarkSVG(b *testing.B) {
	for _, nodes := range []int{100, 10_000, 100_000} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			stepper := start(b, "a.ic", numeral(nodes/2), ic.NormalForm, 0)
			stepper.SetMaxNodes(10 * nodes)
			for b.Loop() {
				require.NoError(b, stepper.WriteSVG(io.Discard))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(nodes), "ns/node")
		})
	}
}
