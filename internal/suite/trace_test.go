package suite

import (
	"context"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

const (
	twoSquared = "!two = λf.λx.(f (f x)); (two two)"
	countdown  = "@down = λn.?n{0:0;+:λp.(@down p);} "
	// mostWatched bounds the steps of a conformance program that are each shown.
	mostWatched = 3000
)

func newStepper(t testing.TB, program *program, options ic.Options) *ic.Stepper {
	s := program.NewStepper(options)
	t.Cleanup(s.Close)
	return s
}

func termOf(s *ic.Stepper) string {
	text, _, _ := s.Text()
	return string(text)
}

// marked is the term with its redex in brackets, and the rule.
func marked(s *ic.Stepper) string {
	text, start, end := s.Text()
	if s.Done() {
		return string(text)
	}
	return fmt.Sprintf("%s«%s»%s %v", text[:start], text[start:end], text[end:], s.Rule())
}

func traceOf(t *testing.T, s *ic.Stepper) (steps []string) {
	t.Helper()
	require.NoError(t, s.Walk(t.Context(), 0, math.MaxUint64, func() error {
		steps = append(steps, marked(s))
		return nil
	}))
	return steps
}

// stepThrough is way.run for a stepper that shows its terms. It fails at a step that
// does not show as one should.
func stepThrough(program *program, options ic.Options, first int) (o outcome, fault error) {
	options.Log = func(line string) { o.Lines = append(o.Lines, line) }
	s := program.NewStepper(options)
	defer s.Close()
	if first > 0 {
		s.SetMaxResults(uint64(first))
	}
	visits := uint64(0)
	err := s.Walk(context.Background(), 0, mostWatched, func() error {
		_, isRule := ic.ParseRule(s.Rule().String())
		if s.Step() != visits || termOf(s) == "" || s.Rule() != (ic.Rule{}) && (!isRule || s.Redex() == "") {
			fault = fmt.Errorf("visit %d is to step %d: %s", visits, s.Step(), marked(s))
		}
		visits++
		return fault
	})
	if err == nil {
		err = s.Seek(context.Background(), math.MaxUint64)
	}
	var result strings.Builder
	if s.PrintResult(&result) == nil && result.Len() > 0 {
		o.Lines = append(o.Lines, result.String())
	}
	o.Outcome, o.Work = ic.OutcomeOf(err), s.Step()
	return o, fault
}

func requireSteppingMatchesRunning(t *testing.T, program *program, options ic.Options, first int, source string) {
	want := plainly.run(program, options, first)
	got, fault := stepThrough(program, options, first)
	require.NoError(t, fault, source)
	require.Equal(t, want.Outcome, got.Outcome, source)
	if want.Outcome == ic.Normal {
		require.Equal(t, want.text(), got.text(), source)
	}
	if program.Sharing().Strategy == ic.Affine && !strings.Contains(source, "@") && want.Outcome != ic.MemoryLimit {
		require.Equal(t, want.Work, got.Work, source)
	}
}

func TestSteppingMatchesRunning(t *testing.T) {
	for name, goals := range map[string][]ic.Goal{
		"normal": {ic.NormalForm, ic.WeakHead}, "collapse": {ic.Tree, ic.Lines}, "lambda": {ic.NormalForm, ic.WeakHead},
	} {
		t.Run(name, func(t *testing.T) {
			for _, c := range loadCases(t, name) {
				for _, goal := range goals {
					requireSteppingMatchesRunning(t, compile(t, "case.ic", c.Source), ic.Options{Goal: goal}, 0, c.Source)
				}
			}
		})
	}
	t.Run("edges", func(t *testing.T) {
		for _, c := range loadCases(t, "edges") {
			compiler, options, first := readFlags(t, c.Flags)
			options.MaxMemory /= 16 // which takes less time to fill
			if c.Exit == 0 {
				options.MaxSteps *= stepsPerCall
			}
			if program, err := compileWith(compiler, "case", c.Source); err == nil {
				t.Run(c.Name, func(t *testing.T) { requireSteppingMatchesRunning(t, program, options, first, c.Source) })
			}
		}
	})
}

// TestWaysMatchEachOther holds compiled code to the stepwise way in turn.
func TestSteppingMatchesRunningOnRandomPrograms(t *testing.T) {
	forSamples(t, anySample, func(s sample) error {
		program := s.compile()
		for _, goal := range []ic.Goal{ic.NormalForm, ic.Lines} {
			options := ic.Options{Goal: goal, MaxSteps: 150}
			want := stepwise.run(program, options, firstResults)
			got, fault := stepThrough(program, options, firstResults)
			if fault != nil {
				return fault
			}
			// A stepper that has not finished gives no lines.
			if got.Outcome != want.Outcome || got.Work != want.Work || want.Outcome == ic.Normal && got.text() != want.text() {
				return fmt.Errorf("goal %d:\nwant %+v\n got %+v", goal, want, got)
			}
		}
		return nil
	})
}

var binders = regexp.MustCompile(`λ([$\w]+)\.|! &\d+\{([$\w]+),([$\w]+)\}|! ([$\w]+) =`)

func boundNames(term string) (names []string) {
	for _, match := range binders.FindAllStringSubmatch(term, -1) {
		names = append(names, slices.DeleteFunc(match[1:], func(name string) bool { return name == "" })...)
	}
	return names
}

func TestEachTermOfATraceParsesBack(t *testing.T) {
	const mostWork = 60
	checked := 0
	for _, c := range loadCases(t, "normal") {
		// A variable whose binder was discarded reads back as an erasure, which reduces.
		if *c.Work > mostWork || strings.Contains(c.Result, "*") {
			continue
		}
		s := newStepper(t, compile(t, "case.ic", c.Source), ic.Options{})
		s.SetMaxNodes(math.MaxInt)
		require.NoError(t, s.Walk(t.Context(), 0, mostWork, func() error {
			term := termOf(s)
			require.Len(t, asSet(boundNames(term)), len(boundNames(term)), term)
			rest := plainly.run(compile(t, "step.ic", term), ic.Options{}, 0)
			require.Equal(t, c.Result, rest.text(), "%s\nat step %d:\n%s", c.Source, s.Step(), term)
			require.EqualValues(t, *c.Work, s.Step()+rest.Work, term)
			checked++
			return nil
		}))
	}
	assert.Greater(t, checked, 1000)
}

func TestOnlyRulesThatCopyBringNewNames(t *testing.T) {
	mostNewNames := map[string]int{"DUP-LAM": 4, "DUP-SUP": 4, "SWI-SUP": 4, "APP-SUP": 2}
	labelled := regexp.MustCompile(`&\d+[λ(]`)
	for _, c := range loadCases(t, "normal") {
		if labelled.MatchString(c.Source) {
			continue // where APP-LAM makes lambdas too
		}
		s := newStepper(t, compile(t, "case.ic", c.Source), ic.Options{})
		s.SetMaxNodes(math.MaxInt)
		var before, rule string
		require.NoError(t, s.Walk(t.Context(), 0, 60, func() error {
			term, known := termOf(s), boundNames(before)
			fresh := slices.DeleteFunc(boundNames(term), func(name string) bool { return slices.Contains(known, name) })
			if s.Step() > 0 {
				require.LessOrEqual(t, len(fresh), mostNewNames[rule], "%s\n%s\n%s", before, rule, term)
			}
			before, rule = term, s.Rule().String()
			return nil
		}))
	}
}

func TestClosuresShowAsTheirLambdas(t *testing.T) {
	checked := 0
	for _, c := range loadCases(t, "lambda") {
		program := compile(t, "case.ic", c.Source)
		if program.Sharing().Strategy != ic.Closures {
			continue
		}
		head := plainly.run(program, ic.Options{Goal: ic.WeakHead}, 0).text()
		require.Equal(t, c.Result, plainly.run(compile(t, "head.ic", head), ic.Options{}, 0).text(), head)

		s := newStepper(t, program, ic.Options{})
		s.SetMaxNodes(1 << 16)
		require.NoError(t, s.Walk(t.Context(), 0, 20, func() error {
			term := termOf(s)
			require.Len(t, asSet(boundNames(term)), len(boundNames(term)), term)
			// A floating let may stand outside the scope of its variables.
			if !strings.Contains(term, "!") {
				require.Equal(t, c.Result, plainly.run(compile(t, "step.ic", term), ic.Options{}, 0).text(), term)
				checked++
			}
			return nil
		}))
	}
	assert.Greater(t, checked, 100)
}

func TestSideOfAClosureShowsAsItsDup(t *testing.T) {
	program := compile(t, "side.ic", "(&1{λk.(k k λa.+a 2),λk.(k λa.+a 5)} λf.λn.?&1{0,1}{0:(f (f n));+:λp.(f (f n));})")
	require.Equal(t, ic.Closures, program.Sharing().Strategy)
	s, sides := newStepper(t, program, ic.Options{}), 0
	require.NoError(t, s.Walk(t.Context(), 0, math.MaxUint64, func() error {
		sides += len(regexp.MustCompile(`! &1\{d\d+,d\d+\} = λv\d+\.\(λf`).FindAllString(termOf(s), -1))
		return nil
	}))
	assert.Positive(t, sides)
	assert.Equal(t, "&1{6,7}", termOf(s))
}

func TestWeakHeadOfClosuresCanBeInspected(t *testing.T) {
	program := compile(t, "two.ic", twoSquared)
	require.Equal(t, ic.Closures, program.Sharing().Strategy)
	m := program.NewMachine(ic.Options{Goal: ic.WeakHead})
	defer m.Close()
	term, err := m.Run(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "λa.(λb.λc.(b (b c)) (λd.λe.(d (d e)) a))", term.String())
	argument := term.Child(0).Child(1)
	assert.Equal(t, ic.Lambda, argument.Child(0).Kind())
	assert.Equal(t, term.Binder(), argument.Child(1).Binder())
}

func TestNames(t *testing.T) {
	for name, c := range map[string]struct {
		file, source string
		want         []string
	}{
		"copies are named after their lambda": {"a.ic", "({λx.x,λy.y} λz.z)", []string{
			"«(&0{λx.x,λy.y} λz.z)» APP-SUP",
			"! &0{d0,d1} = λz.z;\n&0{«(λx.x d0)»,(λy.y d1)} APP-LAM",
			"«! &0{d0,d1} = λz.z;»\n&0{d0,(λy.y d1)} DUP-LAM",
			"«! &0{d2,d3} = &0{z0,z1};»\n&0{λz0.d2,(λy.y λz1.d3)} DUP-SUP",
			"&0{λz0.z0,«(λy.y λz1.z1)»} APP-LAM",
			"&0{λz0.z0,λz1.z1}",
		}},
		"a name outlasts its namesake, and avoids the source's": {"a.ic", "(λx.x λx.λx0.(x x0))", []string{
			"«(λx.x λx1.λx0.(x1 x0))» APP-LAM",
			"λx1.λx0.(x1 x0)",
		}},
		"a closure does not take the name of the one it was in": {"a.ic", "!two = λf.λx.(f (f x)); (two two 1 2)", []string{
			"«(λtwo.(((two two) 1) 2) λf.λx.(f (f x)))» APP-LAM",
			"((«(λf.λx.(f (f x)) λf0.λx0.(f0 (f0 x0)))» 1) 2) APP-LAM",
			"(«(λx.(λf0.λx0.(f0 (f0 x0)) (λf1.λx1.(f1 (f1 x1)) x)) 1)» 2) APP-LAM",
			"(«(λf0.λx0.(f0 (f0 x0)) (λf1.λx1.(f1 (f1 x1)) 1))» 2) APP-LAM",
		}},
		"only one reference is the redex": {"a.ic", "@a = 1 {@a,@a}", []string{
			"&0{«@a»,@a} REF", "&0{1,«@a»} REF", "&0{1,1}",
		}},
		"a dup of HVM4's has one name": {"a.hvm4", "@main = !x&A = 1; #P{x₀,x₁}", []string{
			"«@main» REF", "#P{x₀,x₁};«!x&A=1;» DUP-NUM", "#P{1,1}",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			steps := traceOf(t, newStepper(t, compile(t, c.file, c.source), ic.Options{}))
			assert.Equal(t, c.want, steps[:min(len(steps), len(c.want))])
		})
	}
}

func TestNamesAvoidConstants(t *testing.T) {
	program, err := compileWith(ic.Compiler{Open: true}, "a.ic", "@k = λc.λy.c (@k c)")
	require.NoError(t, err)
	assert.Equal(t, "«(λc0.λy.c0 c)» APP-LAM", traceOf(t, newStepper(t, program, ic.Options{}))[1])
}

func TestNamesSurviveCollectionAndWidening(t *testing.T) {
	t.Run("collection", func(t *testing.T) {
		s := newStepper(t, compile(t, "a.ic", countdown+"λkept.{(@down 3000000),λkept.kept}"), ic.Options{})
		for _, step := range []uint64{0, 4_000_000} {
			require.NoError(t, s.Seek(t.Context(), step))
			assert.Regexp(t, `^λkept\.&0\{.*,λkept0\.kept0\}$`, termOf(s))
		}
		assert.Less(t, s.Stats().PeakWords, int64(4_000_000), "it never collected")
	})
	t.Run("widening", func(t *testing.T) {
		s := newStepper(t, compile(t, "a.ic", "λa.{+67108863,(λb.b λa.a)}"), ic.Options{})
		require.Equal(t, 32, s.Stats().Width)
		assert.Equal(t, "λa.&0{67108864,λa0.a0}", traceOf(t, s)[2])
		assert.Equal(t, 64, s.Stats().Width)
	})
}

func TestLargeTermsAreElidedAroundTheRedex(t *testing.T) {
	const depth = 200_000
	for name, c := range map[string]struct{ source, want string }{
		"spine": {strings.Repeat("+", depth) + "(λx.x 1)", `^… \++«\(λx\.x 1\)» … APP-LAM$`},
		"path":  {"λy." + strings.Repeat("{*,", depth) + "(λx.x y)" + strings.Repeat("}", depth), `^… (&0\{\*,)+«\(λx\.x y\)»\}+ … APP-LAM$`},
		"below": {"(λx.x " + strings.Repeat("+", depth) + "1)", `^«\(λx\.x \++…\)» APP-LAM$`},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStepper(t, compile(t, "deep.ic", c.source), ic.Options{})
			require.NoError(t, s.Seek(t.Context(), 0))
			assert.Regexp(t, c.want, marked(s))
			assert.Less(t, len(termOf(s)), ic.DefaultMaxNodes)
			s.SetMaxNodes(math.MaxInt)
			assert.NotContains(t, termOf(s), "…")
		})
	}
}

func TestAnArgumentHandedOnUnreadStillShows(t *testing.T) {
	s := newStepper(t, compile(t, "a.ic", "@f = λx.(@f x) (@f λy.y)"), ic.Options{})
	require.NoError(t, s.Walk(t.Context(), 0, 200, func() error {
		assert.True(t, strings.HasSuffix(termOf(s), " λy.y)"), termOf(s))
		return nil
	}))
}

func TestGoingBackShowsWhatGoingForwardDid(t *testing.T) {
	for _, source := range []string{twoSquared, "!{f,g} = λx.λy.{x,y}; ((f 1) (g 2))"} {
		s := newStepper(t, compile(t, "a.ic", source), ic.Options{Goal: ic.Lines})
		for step, want := range slices.Backward(traceOf(t, s)) {
			require.NoError(t, s.Seek(t.Context(), uint64(step)))
			assert.Equal(t, want, marked(s))
		}
	}
}

func TestGoingBackLogsNoLineTwice(t *testing.T) {
	var lines []string
	program := compile(t, "a.hvm4", `@main = [%log("a"),%log("b")]`)
	s := newStepper(t, program, ic.Options{Log: func(line string) { lines = append(lines, line) }})
	for _, step := range []uint64{math.MaxUint64, 0, math.MaxUint64} {
		require.NoError(t, s.Seek(t.Context(), step))
	}
	_, err := s.RuleCounts(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "b"}, lines)
}

func TestRuleCountsAreThoseOfTheSteps(t *testing.T) {
	s := newStepper(t, compile(t, "a.ic", "λx.(&0{x,1} &1{2,*})"), ic.Options{Goal: ic.Lines})
	want := map[ic.Rule]uint64{}
	require.NoError(t, s.Seek(t.Context(), 0))
	for !s.Done() {
		want[s.Rule()]++
		require.NoError(t, s.Seek(t.Context(), s.Step()+1))
	}
	got, err := s.RuleCounts(t.Context())
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestStepperGoesOnAfterALimit(t *testing.T) {
	s := newStepper(t, compile(t, "a.ic", countdown+"(@down 100)"), ic.Options{MaxSteps: 5})
	assert.Equal(t, ic.StepLimit, ic.OutcomeOf(s.Seek(t.Context(), math.MaxUint64)))
	assert.Equal(t, "«(λn.?n{0:0;+:λp.(@down p);} 99)» APP-LAM", marked(s))

	s.SetMaxSteps(ic.NoStepLimit)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	assert.Equal(t, ic.Interrupted, ic.OutcomeOf(s.Seek(cancelled, math.MaxUint64)))
	require.NoError(t, s.Seek(t.Context(), math.MaxUint64))
	assert.True(t, s.Done())
}

func TestStepperShowsNothingBeforeItMovesOrAfterItCloses(t *testing.T) {
	s := compile(t, "a.ic", twoSquared).NewStepper(ic.Options{})
	assert.Equal(t, "…", termOf(s))
	require.NoError(t, s.Seek(t.Context(), 1))
	s.Close()
	assert.Empty(t, termOf(s)+s.Redex()+s.Reference())
	assert.Empty(t, slices.Collect(s.Stack()))
	assert.Empty(t, slices.Collect(s.Heap(0)))
	for _, step := range []uint64{1, 2, 0} {
		assert.ErrorIs(t, s.Seek(t.Context(), step), ic.ErrClosed)
	}
}

func TestCheckTellsATermFromMain(t *testing.T) {
	earlier := ic.Source{Name: "earlier", Text: []byte("@main = 1 @f = 2")}
	for text, want := range map[string]bool{"@main": true, "@f": true, "7": true, "@main = 3": false, "@g = 3": false, "": false} {
		for _, syntax := range []ic.Syntax{ic.IC, ic.HVM4} {
			hasTerm, err := ic.Compiler{Syntax: syntax}.Check(earlier, ic.Source{Name: "later", Text: []byte(text)})
			require.NoError(t, err)
			assert.Equal(t, want, hasTerm, text)
		}
	}
}

// BenchmarkBack is the cost of one step back, ten million steps into a run.
func BenchmarkBack(b *testing.B) {
	for _, path := range []string{"workloads/not_tower.ic", "programs/tree_heap.hvm4", "programs/closure_state.hvm4"} {
		b.Run(path, func(b *testing.B) {
			source, err := os.ReadFile("../../bench/" + path)
			require.NoError(b, err)
			s := newStepper(b, compile(b, path, string(source)), ic.Options{})
			require.NoError(b, s.Seek(b.Context(), 10_000_000))
			for b.Loop() {
				require.NoError(b, s.Seek(b.Context(), s.Step()-1))
			}
		})
	}
}
