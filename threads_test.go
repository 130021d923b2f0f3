package ic_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
	"github.com/ic/ic/internal/oracle"
)

const spinning = `
@spin = λn. @spin(n + 1)
@count = λ{0: 0; λn. 1 + @count(n - 1)}
@sum = λ{0: 1; λ&n. @sum(n - 1) + @sum(n - 1)}
@bits = λ{0: []; λ&n. &(n){0, 1} <> @bits(n - 1)}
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
		{name: "branches", main: "@bits(7)", goal: ic.Lines, want: ic.Normal, shared: true},
		{name: "a tree of branches", main: "@bits(6)", goal: ic.Tree, want: ic.Normal, shared: true},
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
			program := compile(t, "threads.hvm4", spinning+"@main = "+c.main)
			options := ic.Options{Goal: c.goal, MaxSteps: 100_000}
			want := plainly.run(program, options, c.first)
			require.Equal(t, c.want, want.Outcome, want.Message)
			for _, threads := range []int{2, 4, 16} {
				got := way{options: sharing(threads, 5)}.run(program, options, c.first)
				got.Work = want.Work
				assert.Equal(t, want, got, "%d threads", threads)
			}
			if !c.shared {
				return
			}
			// A run this short may end before another worker is scheduled.
			assert.Eventually(t, func() bool {
				m := program.NewMachine(options.ShareEagerly(2, 5))
				defer m.Close()
				for range m.Results(context.Background()) {
				}
				return m.Relied()
			}, time.Minute, time.Millisecond)
		})
	}
}

func TestThreadsCountAffineProgramsExactly(t *testing.T) {
	const tower = "(λf.!&0{a,b} = f; !&0{c,d} = λx.(a (b x)); !&0{e,g} = λy.(c (d y)); λz.(e (g z)) λn.+n %d)"
	program := compile(t, "towers.ic", fmt.Sprintf("λt.(t "+tower+tower+tower+")", 1, 67108860, 3))
	want := plainly.run(program, ic.Options{}, 0)
	require.Equal(t, "λa.(((a 9) 67108868) 11)", want.text())
	shared := way{options: sharing(4, 3)}
	assert.Equal(t, want, shared.run(program, ic.Options{MaxSteps: want.Work}, 0))
	for steps := uint64(1); steps < want.Work; steps++ {
		got := shared.run(program, ic.Options{MaxSteps: steps}, 0)
		require.Equal(t, ic.StepLimit, got.Outcome)
		require.Equal(t, steps, got.Work)
	}

	cyclic := compile(t, "cycle.ic", fmt.Sprintf("{"+tower+", !&0{p,q} = (p 1); q}", 1))
	assert.Equal(t, plainly.run(cyclic, ic.Options{}, 0), shared.run(cyclic, ic.Options{}, 0))
}

func TestThreadsObeyLimits(t *testing.T) {
	before := runtime.NumGoroutine()
	growing := compile(t, "grow.hvm4", "@grow = λn. 1 + @grow(n)\n@main = [@grow(0), @grow(1), @grow(2)]")
	m := growing.NewMachine(ic.Options{Threads: 4, MaxMemory: 16 << 20})
	_, err := m.Run(context.Background())
	assert.Equal(t, ic.MemoryLimit, ic.OutcomeOf(err))
	m.Close()

	m = compile(t, "spin.hvm4", spinning+"@main = [@count(200000), @spin(0)]").NewMachine(ic.Options{Threads: 4})
	ctx, cancel := context.WithTimeout(context.Background(), 50*time.Millisecond)
	defer cancel()
	_, err = m.Run(ctx)
	assert.Equal(t, ic.TimeLimit, ic.OutcomeOf(err))
	m.Close()
	assert.Eventually(t, func() bool { return runtime.NumGoroutine() <= before+1 }, time.Minute, time.Millisecond)
}

// Unlike the properties that ask the interpreter, this one passes over nothing
// that ends: clashing labels, global variables and all.
func TestThreadsMatchOneOnRandomPrograms(t *testing.T) {
	forSeeds(t, func(chance *rand.Rand) bool {
		often := func() bool { return chance.IntN(4) == 0 }
		affine := oracle.AffineOptions{Globals: often(), LabelledLambdas: often(), LargeNumbers: often(), Definitions: often()}
		name, source, isAffine := "random.ic", oracle.Affine(chance, affine), !affine.Definitions
		switch chance.IntN(5) {
		case 0:
			name, source, isAffine = "random.hvm4", oracle.AffineHVM4(chance), false
		case 1:
			source, _ = oracle.Superposed(chance)
			isAffine = false
		}
		program := compile(t, name, source)
		options := ic.Options{Goal: []ic.Goal{ic.NormalForm, ic.Lines, ic.Tree}[chance.IntN(3)], MaxSteps: oracleFuel, MaxMemory: 64 << 20}
		want := plainly.run(program, options, 0)
		require.NotEqual(t, ic.MemoryLimit, want.Outcome, "the steps must bound the run: %s", source)
		if want.Outcome == ic.StepLimit || len(source) > *longest {
			return false
		}
		options.MaxSteps = generousSteps
		w := way{options: sharing(2<<chance.IntN(4), 1+chance.Uint64N(4))}
		if often() {
			w.between, w.stride = collect, 1+chance.Uint64N(40)
		}
		got := w.run(program, options, 0)
		if !isAffine {
			got.Work, got.Message = want.Work, want.Message
		}
		require.Equal(t, want, got, "goal %d: %s", options.Goal, source)
		return true
	})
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
		"borrowed work spends the fuel": {
			"@main = &A{&B{@e(100000),&D{@e(20000),7}},&C{@e(20000),&{}}}",
			ic.Options{Goal: ic.Lines, MaxSteps: 125_000},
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
