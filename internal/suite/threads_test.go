package suite

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
	"github.com/ic/ic/internal/oracle"
	"github.com/ic/ic/parse"
)

const spinning = `
@spin = λn. @spin(n + 1)
@count = λ{0: 0; λn. 1 + @count(n - 1)}
@sum = λ{0: 1; λ&n. @sum(n - 1) + @sum(n - 1)}
@bits = λ{0: []; λ&n. &(n){0, 1} <> @bits(n - 1)}
@fan = λ{0: @count(9); λ&n. &A{@fan(n - 1), @fan(n - 1)}}
@tree = λ{0: #T{@count(9)}; λ&n. #B{@tree(n - 1), @tree(n - 1)}}
@size = λ{#T: λn. n; #B: λl. λr. @size(l) + @size(r)}
@list = λ{0: []; λ&n. @count(n % 7) <> @list(n - 1)}
@from = λ{0: &{}; λ&n. &A{@count(20 + n), @from(n - 1)}}
@drop = λ{λn. &{}}
@then = λ{[]: λk. k}
`

func TestThreadsGiveWhatOneGives(t *testing.T) {
	for _, c := range []struct {
		name, main string
		goal       ic.Goal
		first      int
		want       ic.Outcome
		shared     bool // some other worker's result must be used
	}{
		{name: "fields", main: "#T{@count(300), @count(200), λf. f(@count(100), @count(50))}", want: ic.Normal, shared: true},
		{name: "operands", main: "@sum(9)", want: ic.Normal, shared: true},
		{name: "a shared tree", main: "!&t = @tree(5); #P{@size(t), @size(t), t}", want: ic.Normal, shared: true},
		{name: "a list", main: "@list(200)", want: ic.Normal, shared: true},
		{name: "a chain of branches", main: "@from(30)", goal: ic.Lines, want: ic.Normal, shared: true},
		{name: "a shared value begun by dropped work", main: "!&x = @sum(7); #P{@drop(@count(50)) + (x + @spin(0)), x}", want: ic.Normal},
		{name: "an error in a shared value", main: "!&x = λ{#A: 1}(@count(99)); [@count(50) + x, x + λ{#B: 1}(0)]", want: ic.Failed},
		{name: "a limit met in a shared value", main: "!&x = @spin(0); [@count(50) + x, x]", want: ic.StepLimit},
		{name: "branches", main: "@fan(7)", goal: ic.Lines, want: ic.Normal, shared: true},
		{name: "a tree of branches", main: "@fan(6)", goal: ic.Tree, want: ic.Normal, shared: true},
		{name: "branches that share dups", main: "@bits(7)", goal: ic.Lines, want: ic.Normal, shared: true},
		{name: "a discarded operand", main: "λ{λn. &{}}(@count(300)) + @spin(0)", want: ic.Normal},
		{name: "an erased result's fields", main: "[@count(300), &{}, @spin(0)]", goal: ic.Lines, want: ic.Normal},
		{name: "a branch past the first", main: "&A{&B{@count(99), 2}, &C{@count(99), @spin(0)}}", goal: ic.Lines, first: 3, want: ic.Normal},
		{name: "an error never reached", main: "λ{λn. &{}}(@count(300)) + λ{#A: 1}(@count(3))", want: ic.Normal},
		{name: "the first of two errors", main: "[λ{#A: 1}(@count(300)), λ{#B: 1}(@count(3))]", want: ic.Failed},
		{name: "an error in a later branch", main: "λ{#NO: 1}(&A{&B{#NO, #NO}, &C{#NO, @count(99)}})", goal: ic.Lines, want: ic.Failed},
		{name: "logs in order", main: `[@count(99) + @then(%log("a"), 1), @then(%log("b"), @count(9)), %log("c")]`, want: ic.Normal},
		{name: "a limit met while waiting", main: "[@count(300), @spin(0)]", want: ic.StepLimit},
		{name: "a limit met in a branch", main: "&A{&B{@count(99), 2}, &C{@count(99), @spin(0)}}", goal: ic.Lines, want: ic.StepLimit},
	} {
		t.Run(c.name, func(t *testing.T) {
			// Code is compiled when first needed, which workers must agree on too.
			fresh := func() *program { return compile(t, "threads.hvm4", spinning+"@main = "+c.main) }
			program := fresh()
			options := ic.Options{Goal: c.goal, MaxSteps: 100_000}
			want := plainly.run(program, options, c.first)
			require.Equal(t, c.want, want.Outcome, want.Message)
			for _, threads := range []int{2, 4, 16} {
				for _, turn := range []uint64{5, 40} {
					got, shared := way{threads: threads, turn: turn}.runShared(fresh(), options, c.first)
					got.Work = want.Work
					assert.Equal(t, want, got, "%d threads, turns of %d", threads, turn)
					if c.shared {
						assert.NotZero(t, shared, "%d threads, turns of %d", threads, turn)
					}
				}
			}
		})
	}
}

// runShared is run, and also returns how much of the work other workers did.
func (w way) runShared(p *program, options ic.Options, first int) (o outcome, shared uint64) {
	options.Stepwise = w.stepwise
	options.Log = func(line string) { o.Lines = append(o.Lines, line) }
	run := w.startEngine(p, options)
	defer run.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	w.finish(ctx, run, first, &o)
	return o, run.Shared()
}

// The helper that runs ahead along the list is the first to need the code of x * k.
func TestThreadsAgreeOnNewCode(t *testing.T) {
	const source = spinning + `
		@peek = λ{[]: 0; <>: λf. λt. f(1)}
		@windows = λ{[]: []; <>: λf. λ&t. λ{0: 0; λw. @count(w) + @peek(t)}(f(0)) <> @windows(t)}
		@cheap = λ{0: λt. (λx. 300) <> t; λn. λt. (λx. 0) <> @cheap(n - 1, t)}
		@last = λn. @cheap(40, λ{0: []; λ&k. (λx. x * k) <> []}(n))
		@main = #P{@windows(@cheap(9, @last(1))), @count(10000)}`
	want := plainly.run(compile(t, "new.hvm4", source), ic.Options{}, 0)
	for turn := uint64(5); turn < 400; turn += 7 {
		got := way{threads: 4, turn: turn}.run(compile(t, "new.hvm4", source), ic.Options{}, 0)
		require.Equal(t, want.Lines, got.Lines, "turns of %d", turn)
	}
}

func TestThreadsCountAffineProgramsExactly(t *testing.T) {
	const eight = "λf.!&0{a,b} = f; !&0{c,d} = λx.(a (b x)); !&0{e,g} = λy.(c (d y)); λz.(e (g z))"
	const tower = "(" + eight + " λn.+n %d)"
	for name, c := range map[string]struct {
		source string
		goal   ic.Goal
		want   string
	}{
		"apart": {source: "λt.(t " + tower + tower + tower + ")", want: "λa.(((a 9) 11) 67108868)"},
		"sharing dups": {
			source: "!&1{p,o} = " + eight + "; !&1{q,r} = o; λt.(t (p λn.+n %d) (q λn.+n %d) (r λn.+n %d))",
			want:   "λa.(((a 9) 11) 67108868)",
		},
		"collapsed": {source: "&1{" + tower + ",&1{" + tower + "," + tower + "}}", goal: ic.Lines, want: "9\n11\n67108868"},
	} {
		t.Run(name, func(t *testing.T) {
			program := compile(t, "towers.ic", fmt.Sprintf(c.source, 1, 3, 67108860))
			want := plainly.run(program, ic.Options{Goal: c.goal}, 0)
			require.Equal(t, c.want, want.text())
			_, shared := way{threads: 4, turn: 3}.runShared(program, ic.Options{Goal: c.goal}, 0)
			require.NotZero(t, shared)
			for steps := uint64(1); steps <= want.Work; steps++ {
				options := ic.Options{Goal: c.goal, MaxSteps: steps}
				require.Equal(t, plainly.run(program, options, 0), way{threads: 4, turn: 3}.run(program, options, 0))
			}
		})
	}
}

func TestThreadsMeetACycleInItsTurn(t *testing.T) {
	const two = "λf.λx.!&0{a,b} = f; (a (b x))"
	program := compile(t, "cycle.ic", "{++++++++0, ("+two+" "+two+" λn.+n 0)}")
	want := plainly.run(program, ic.Options{}, 0)
	require.Equal(t, ic.Cycle, want.Outcome)
	eachWay(t, func(t *testing.T, w way) { assert.Equal(t, want, w.run(program, ic.Options{}, 0)) })
}

// If the second child ran first, x would be substituted in time to spare the first
// its sum. So workers must not share these dups.
func TestThreadsKeepTheOrderOfClashingDups(t *testing.T) {
	program := compile(t, "stray.ic", "!&0{f,g} = λx.!&0{p,q} = x; &0{(q ++++0), p}; λt.(t (+++++++0 (f 1)) (g λy.0))")
	require.False(t, program.compiled().Scoped())
	want := plainly.run(program, ic.Options{}, 0)
	eachWay(t, func(t *testing.T, w way) { assert.Equal(t, want, w.run(program, ic.Options{}, 0)) })
}

// The second child gives x a function that discards @loop. A remote task would give it
// only to a copy of x.
func TestThreadsNoticeAVariablePartedFromItsLambda(t *testing.T) {
	program := compile(t, "parted.ic", `
		@loop = @loop
		!&0{f,g} = λx.!&0{p,q} = x; &0{q,p};
		!&1{r,s} = (f 1);
		!&2{m,n} = ++++++++0;
		λt.(t r m (g λy.0) (s @loop) n)`)
	for _, w := range ways {
		assert.Equal(t, "λa.(((((a λb.0) 8) 1) 0) 8)", w.run(program, ic.Options{Stepwise: true}, 0).text(), w.name)
	}
}

// The collapse gives up waiting for h, and makes it an atom, before it reaches λh.
func TestThreadsKeepALambdaWithItsAtom(t *testing.T) {
	program := compile(t, "atom.ic", "(!&4{a,b} = λc.!&2{d,e} = c; e; !&2{f,g} = a; ((f 0) ?$h{0:b;+:0;}) λ$h.1)")
	eachWay(t, func(t *testing.T, w way) {
		assert.Equal(t, "((* ?a{0:λb.b;+:0;}) λa.1)", w.run(program, ic.Options{Goal: ic.Tree}, 0).text())
	})
}

func TestScopedProgramsKeepVariablesInScope(t *testing.T) {
	scoped := 0
	dupsOnly := func(chance *rand.Rand) sample {
		return sample{parse.IC, oracle.Affine(chance, oracle.AffineOptions{DupsOnly: true, Definitions: chance.IntN(4) == 0})}
	}
	forSamples(t, dupsOnly, func(s sample) error {
		normal, err := s.reference().Normal(oracleFuel)
		lines, linesErr := s.reference().Lines(firstResults, oracleFuel)
		if errors.Is(err, oracle.ErrFuel) || errors.Is(linesErr, oracle.ErrFuel) {
			return passOver("the oracle needs more steps")
		}
		if !s.compile().compiled().Scoped() {
			return nil
		}
		// With no superposition written, one in the result has come out of a lambda.
		if scoped++; err != nil || normal.Late || lines.Unscoped || len(lines.Lines) != 1 || strings.ContainsAny(lines.Text, "*&") {
			return fmt.Errorf("it is called scoped, but gives %q, %v", lines.Text, err)
		}
		return nil
	})
	assert.Greater(t, scoped, int(*programCount/20))
}

func TestThreadsObeyLimits(t *testing.T) {
	before := runtime.NumGoroutine()
	growing := compile(t, "grow.hvm4", "@grow = λn. 1 + @grow(n)\n@main = [@grow(0), @grow(1), @grow(2)]")
	spins := compile(t, "spin.hvm4", spinning+"@main = [@spin(0), @spin(0)]")
	w := way{threads: 4, turn: 10_000}
	assert.Equal(t, ic.MemoryLimit, w.run(growing, ic.Options{MaxMemory: 16 << 20}, 0).Outcome)

	m := w.startEngine(spins, ic.Options{})
	ctx, cancel := context.WithTimeout(context.Background(), 50*time.Millisecond)
	defer cancel()
	_, err := m.step(ctx, ic.NoStepLimit)
	assert.Equal(t, ic.TimeLimit, ic.OutcomeOf(err))
	m.Close()
	assert.Eventually(t, func() bool { return runtime.NumGoroutine() <= before+1 }, time.Minute, time.Millisecond)
}

// The count of an affine program is one thread's, so the runs must agree even at a
// step limit. TestWaysMatchEachOther compares the results of all other programs.
func TestThreadsCountRandomAffineProgramsExactly(t *testing.T) {
	runs, sharedRuns := 0, 0
	affine := func(chance *rand.Rand) sample {
		often := func() bool { return chance.IntN(4) == 0 }
		options := oracle.AffineOptions{Globals: often(), LabelledLambdas: often(), LargeNumbers: often(), DupsOnly: !often()}
		// Most random terms reduce to one node, which leaves nothing to share.
		first, second := oracle.Affine(chance, options), renamed(oracle.Affine(chance, options))
		return sample{parse.IC, fmt.Sprintf("λwhole.(whole (%s) (%s))", first, second)}
	}
	forSamples(t, affine, func(s sample) error {
		program := s.compile()
		if !program.compiled().Affine {
			return passOver("it is not affine")
		}
		for i, goal := range []ic.Goal{ic.NormalForm, ic.Tree, ic.Lines} {
			options := ic.Options{Goal: goal, MaxSteps: 1000}
			want := plainly.run(program, options, 0)
			got, shared := way{threads: 2 << i, turn: 1 + uint64(len(s.source)%5)}.runShared(program, options, 0)
			if runs++; shared > 0 {
				sharedRuns++
			}
			if err := got.differs(want); err != nil || got.Work != want.Work {
				return fmt.Errorf("goal %d: work %d, want %d: %v", goal, got.Work, want.Work, err)
			}
		}
		return nil
	})
	t.Logf("%d of %d runs shared work", sharedRuns, runs)
	assert.Greater(t, sharedRuns, runs/4)
}

// renamed gives a generated term variables that no other has.
func renamed(source string) string {
	return regexp.MustCompile(`[a-z]+`).ReplaceAllString(source, "${0}2")
}

// Pausing at every few steps must neither begin the search again nor stop it sharing.
func TestThreadsStepThroughASearchOnce(t *testing.T) {
	calls := 0
	tick := ic.Func{Arity: 1, Call: func(arguments []ic.Value) (ic.Value, error) {
		calls++
		return arguments[0], nil
	}}
	program, err := compileWith(ic.Compiler{Funcs: map[string]ic.Func{"tick": tick}}, "search.hvm4",
		spinning+"@main = %tick(1) + @fan(8)")
	require.NoError(t, err)
	want := plainly.run(program, ic.Options{Goal: ic.Lines}, 0)
	require.Equal(t, 1, calls)

	run := way{threads: 4, turn: 16}.startEngine(program, ic.Options{Goal: ic.Lines})
	defer run.Close()
	var lines []string
	for state := ic.Paused; state != ic.Ended; {
		before := run.Work()
		state, err = run.step(context.Background(), 50)
		require.NoError(t, err)
		if state == ic.Paused {
			require.Equal(t, before+50, run.Work())
		} else if state == ic.Found {
			lines = append(lines, run.result())
		}
	}
	assert.Equal(t, want.Lines, lines)
	assert.Equal(t, 2, calls)
	assert.NotZero(t, run.Shared())
}

func TestThreadsCallAFailingHostOnce(t *testing.T) {
	calls, inner := 0, compile(t, "grow.hvm4", "@grow = λn. 1 + @grow(n) @main = @grow(0)")
	runInner := ic.Func{Arity: 1, Call: func([]ic.Value) (ic.Value, error) {
		calls++
		m := inner.NewMachine(ic.Options{MaxMemory: 1 << 20})
		defer m.Close()
		_, err := m.Run(context.Background())
		return ic.Value{}, err
	}}
	program, err := compileWith(ic.Compiler{Funcs: map[string]ic.Func{"run": runInner}}, "outer.hvm4", spinning+"@main = %run(@count(50))")
	require.NoError(t, err)
	way{threads: 4, turn: 5}.run(program, ic.Options{}, 0)
	assert.Equal(t, 1, calls)
}

func TestThreadsNearLimits(t *testing.T) {
	const prelude = "@s = λ{0: 0; λ&n. @s(n - 1)} @e = λ{0: &{}; λ&n. @e(n - 1)} @l = λ{0: []; λ&n. n <> @l(n - 1)}\n"
	for name, c := range map[string]struct {
		source  string
		options ic.Options
	}{
		"a result too large to take": {
			"@big = !&a=@l(2000); !&b=#P{a,a,a,a}; !&c=#P{b,b,b,b}; #P{c,c,c,c}\n" +
				"@main = &A{&B{@s(400000),@s(400000)},&C{2,@big}}",
			ic.Options{Goal: ic.Lines, MaxMemory: 8 << 20},
		},
		"work done ahead spends the fuel": {
			"@main = &A{&B{@e(100000),&D{@e(20000),7}},&C{@e(20000),&{}}}",
			ic.Options{Goal: ic.Lines, MaxSteps: 125_000},
		},
		"dropped work fills the shared heap": {
			"@g = λn. 1 + @g(n) @main = !&x = @s(9); #P{@e(3000000) + @g(x), x}", ic.Options{MaxMemory: 8 << 20},
		},
		"dropped work builds a shared list": {
			"@from = λ&n. n <> @from(n + 1) @last = λ{[]: 0; <>: λh, t. !!x = h; @last(t)} @head = λ{<>: λh, t. h}\n" +
				"@main = !&l = @from(0); #P{@e(9000000) + @last(l), @head(l)}", ic.Options{MaxMemory: 16 << 20},
		},
		"a chain of operands that ends in a choice": {
			"@n = λ{0: &A{0, 1}; λn. @s(20) + @n(n - 1)} @main = @n(200000)", ic.Options{},
		},
		"a weak head form": {
			"@main = !&x = @s(100000); λ{0: #P{x}; λn.n}(@s(200000) + x)", ic.Options{Goal: ic.WeakHead},
		},
	} {
		t.Run(name, func(t *testing.T) {
			program := compile(t, "limits.hvm4", prelude+c.source)
			want := plainly.run(program, c.options, 0)
			c.options.Threads = 2
			got := plainly.run(program, c.options, 0)
			assert.Equal(t, want.Outcome, got.Outcome)
			assert.Equal(t, want.Lines, got.Lines)
		})
	}
}

func TestThreadsHoldFewResults(t *testing.T) {
	program := compile(t, "many.hvm4", `
		@l = λ{0: []; λ&n. n <> @l(n - 1)}
		@t = λ{0: 1; λ&n. &(n){@t(n - 1), @t(n - 1)}}
		@main = #P{@l(1000), @t(13)}`)
	m := program.NewMachine(ic.Options{Goal: ic.Lines, Threads: 4, MaxMemory: 20 << 20})
	defer m.Close()
	results, most := 0, uint64(0)
	var before, now runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	for _, err := range m.Results(context.Background()) {
		require.NoError(t, err)
		if results++; results%1024 == 0 {
			runtime.GC()
			runtime.ReadMemStats(&now)
			most = max(most, now.HeapAlloc)
		}
	}
	assert.Equal(t, 1<<13, results)
	assert.Less(t, most, before.HeapAlloc+30<<20)
}

// The dups clash, so the name that === gives x gets out, with its number.
func TestThreadsNumberStrayNamesAsOneDoes(t *testing.T) {
	program := compile(t, "names.hvm4", spinning+`
		@main = !f&A = λx. !p&A = x; &A{p₁, p₀};
			#T{@count(50), (λa. a) === (λb. b), f₀ === (λy. y), f₁(0)}`)
	for _, goal := range []ic.Goal{ic.NormalForm, ic.Lines} {
		want := plainly.run(program, ic.Options{Goal: goal}, 0)
		require.Contains(t, want.text(), "_2")
		eachWay(t, func(t *testing.T, w way) {
			assert.Equal(t, want.Lines, w.run(program, ic.Options{Goal: goal}, 0).Lines)
		})
	}
}
