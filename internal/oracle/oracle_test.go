package oracle

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic/parse"
)

const fuel = 20_000

func load(t *testing.T, name string) []Case {
	t.Helper()
	cases, err := LoadCases("../suite/testdata/conformance/" + name + ".jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, cases)
	return cases
}

func program(t *testing.T, syntax parse.Syntax, source string) *Program {
	t.Helper()
	p, err := FromSource(parse.Options{Syntax: syntax}, source)
	require.NoError(t, err, source)
	return p
}

func set(lines []string) []string { return slices.Compact(slices.Sorted(slices.Values(lines))) }

func TestNormalCases(t *testing.T) {
	for _, c := range load(t, "normal") {
		result, err := program(t, parse.IC, c.Source).Normal(fuel)
		require.NoError(t, err, c.Source)
		assert.Equal(t, c.Result, result.Text, c.Source)
		assert.Equal(t, *c.Work, result.Work, c.Source)
	}
}

func TestCollapseCases(t *testing.T) {
	for _, c := range load(t, "collapse") {
		result, err := program(t, parse.IC, c.Source).Lines(0, fuel)
		require.NoError(t, err, c.Source)
		assert.Equal(t, set(c.Results), set(result.Lines), c.Source)
	}
}

func TestLambdaCases(t *testing.T) {
	for _, c := range load(t, "lambda") {
		answer, err := program(t, parse.IC, c.Source).Lambda(fuel)
		require.NoError(t, err, c.Source)
		assert.Equal(t, c.Result, answer, c.Source)
	}
}

func TestCoreEdges(t *testing.T) {
	for _, c := range load(t, "edges") {
		if c.Area != "core" || c.Exit != 0 {
			continue
		}
		p, err := FromSource(parse.Options{Open: slices.Contains(c.Flags, "--open")}, c.Source)
		require.NoError(t, err, c.Name)
		run := p.Normal
		switch {
		case slices.Contains(c.Flags, "--whnf"):
			run = p.Whnf
		case slices.Contains(c.Flags, "-C"):
			run = p.Tree
		case slices.Contains(c.Flags, "--lines"):
			run = func(fuel int) (Result, error) { return p.Lines(0, fuel) }
		}
		result, err := run(fuel)
		require.NoError(t, err, c.Name)
		assert.Equal(t, c.Stdout, result.Text, c.Name)
		if c.Work != nil {
			assert.Equal(t, *c.Work, result.Work, c.Name)
		}
	}
}

func TestPlainEdges(t *testing.T) {
	for _, c := range load(t, "edges") {
		syntax := parse.IC
		if c.Area == "hvm4" {
			syntax = parse.HVM4
		} else if c.Area != "sharing" || len(c.Flags) > 0 {
			continue
		}
		if c.Exit == 0 && c.Name != "logs in sequence" {
			answer, err := program(t, syntax, c.Source).Lambda(fuel)
			require.NoError(t, err, c.Name)
			assert.Equal(t, c.Stdout, answer, c.Name)
		}
	}
}

func TestLines(t *testing.T) {
	for _, c := range []struct {
		syntax       parse.Syntax
		source, want string
	}{
		{parse.IC, "@from = λn.!&1{a,b} = n; &0{a,(@from +b)} (@from 5)", "5\n6\n7\n8"},
		{parse.IC, "@down = λn.?n{0:0;+:@down;} @down", "λa.?a{0:0;+:@down;}"},
		{parse.IC, "λf.(f &0{&1{1,2},*} λx.!&1{a,b} = x; (a b))", "λa.((a 1) λb.(b b))\nλa.((a 2) λb.(b b))"},
		{parse.IC, "&0{x,λx.1}", "*\nλa.1"},
		{parse.IC, "λf.(f &0{1,2} &1{λx.&0{x,3},*})", "λa.((a 1) λb.b)\nλa.((a 2) λb.3)"},
		{parse.HVM4, "@main = &A{&B{&C{1,2},&{}},↑&B{↑&C{3,4},&{}}}", "3\n4\n1\n2"},
		{parse.HVM4, "@main = &A{&B{1,2},#P{↑&B{3,4}}}", "#P{3}\n#P{4}\n1\n2"},
		{parse.HVM4, "@main = !x&(27) = &A{1,2}; [x₁,x₀]", "[2,1]"},
		{parse.HVM4, "@main = λx. (^f ~> λa. λ{0: a})(1, x)", "λa.f(1,a)"},
		{parse.HVM4, `@main = #P{"a\n", 'b', 2n, 1 <> 2, 3(4), [1,*] === [1,2]}`, `#P{"a\n",'b',2n,1<>2,3(4),1}`},
	} {
		result, err := program(t, c.syntax, c.source).Lines(4, fuel)
		require.NoError(t, err, c.source)
		assert.Equal(t, c.want, result.Text, c.source)
	}
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		syntax parse.Syntax
		source string
		want   error
	}{
		{parse.IC, "!&0{a,b} = (a 1); b", ErrCycle},
		{parse.IC, "@loop = @loop @loop", ErrFuel},
		{parse.IC, "λx.(x x)", ErrUnsupported},
		{parse.HVM4, "@main = λ{#A: 1}(#B)", ErrRuntime},
		{parse.HVM4, "@main = &(16777216){1,2}", ErrRuntime},
	} {
		_, err := program(t, c.syntax, c.source).Lines(0, fuel)
		assert.ErrorIs(t, err, c.want, c.source)
	}
	_, err := program(t, parse.IC, "(λx.(x x) λx.(x x))").Lambda(fuel)
	assert.ErrorIs(t, err, ErrFuel)
	_, err = program(t, parse.IC, "{1,2}").Lambda(fuel)
	assert.ErrorIs(t, err, ErrUnsupported)
}
