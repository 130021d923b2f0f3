package suite

import (
	"context"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

func newMachine(t *testing.T, name, source string, options ic.Options) *ic.Machine {
	m := compile(t, name, source).NewMachine(options)
	t.Cleanup(m.Close)
	return m
}

// drain takes results until the machine ends or stops.
func drain(ctx context.Context, m *ic.Machine, o *outcome) {
	var err error
	for term, failure := range m.Results(ctx) {
		if err = failure; err == nil {
			o.Lines = append(o.Lines, term.String())
		}
	}
	o.Outcome, o.Work = ic.OutcomeOf(err), m.Stats().Work
}

func finishRun(t *testing.T, m *ic.Machine) (o outcome) {
	drain(t.Context(), m, &o)
	return o
}

func TestStepLimitIsExact(t *testing.T) {
	for name, source := range map[string]string{
		"affine.ic":     tower(2) + "(times λn.+n 0)",
		"labelled.ic":   "(&1λx.x &2(λy.y &3{1,2}))",
		"compiled.ic":   "@double=λn.?n{0:0;+:λp.++(@double p);} (@double 9)",
		"closures.ic":   "(λt.(t t) λf.λx.(f (f x)))",
		"compiled.hvm4": "@sum=λ{[]:0;<>:λ&h,t.h*h+@sum(t)} @sum([1,&A{2,3},4])",
	} {
		for _, goal := range []ic.Goal{ic.NormalForm, ic.Tree, ic.Lines} {
			want := finishRun(t, newMachine(t, name, source, ic.Options{Goal: goal}))
			require.Equal(t, ic.Normal, want.Outcome, name)
			assert.Equal(t, want, finishRun(t, newMachine(t, name, source, ic.Options{Goal: goal, MaxSteps: want.Work})), name)
			for limit := uint64(1); limit < want.Work; limit++ {
				m := newMachine(t, name, source, ic.Options{Goal: goal, MaxSteps: limit})
				got := finishRun(t, m)
				require.Equal(t, ic.StepLimit, got.Outcome, name)
				require.Equal(t, limit, got.Work, name)
				m.SetMaxSteps(ic.NoStepLimit)
				drain(t.Context(), m, &got)
				require.Equal(t, want, got, "%s, resumed after %d", name, limit)
			}
		}
	}
}

// hungry programs keep much of what they make.
var hungry = map[string]string{
	"affine.ic":     tower(18) + "(times λn.+n 0)",
	"compiled.hvm4": "@sum=λ{0:0;λ&n.@sum(n-1)+n} @sum(400000)",
}

func TestRunGoesOnAfterAMemoryLimit(t *testing.T) {
	for name, source := range hungry {
		m := newMachine(t, name, source, ic.Options{MaxMemory: 128 << 10})
		got := finishRun(t, m)
		require.Equal(t, ic.MemoryLimit, got.Outcome, name)
		for limit := int64(128 << 10); got.Outcome == ic.MemoryLimit; drain(t.Context(), m, &got) {
			require.LessOrEqual(t, m.Stats().PeakBytes, limit, name)
			limit *= 2
			m.SetMaxMemory(limit)
		}
		assert.Equal(t, finishRun(t, newMachine(t, name, source, ic.Options{})), got, name)
	}
}

func TestRunGoesOnAfterItsContextEnds(t *testing.T) {
	for name, source := range hungry {
		m := newMachine(t, name, source, ic.Options{})
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		expired, release := context.WithDeadline(t.Context(), time.Time{})
		release()
		for want, ctx := range map[ic.Outcome]context.Context{ic.Interrupted: cancelled, ic.TimeLimit: expired} {
			_, err := m.Step(t.Context(), 1000)
			require.NoError(t, err)
			_, err = m.Run(ctx)
			assert.Equal(t, want, ic.OutcomeOf(err))
			assert.ErrorIs(t, err, ctx.Err())
		}
		assert.Equal(t, finishRun(t, newMachine(t, name, source, ic.Options{})), finishRun(t, m), name)
	}
}

func TestCancellingEndsAnEndlessRun(t *testing.T) {
	for name, source := range map[string]string{"omega.ic": "(λx.(x x) λx.(x x))", "loop.hvm4": "@main=@main"} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := newMachine(t, name, source, ic.Options{Progress: func(ic.Stats) { cancel() }}).Run(ctx)
		cancel()
		assert.Equal(t, ic.Interrupted, ic.OutcomeOf(err), name)
	}
}

func TestCycleIsFinal(t *testing.T) {
	m := newMachine(t, "cycle.ic", "!&0{a,b} = +b; a", ic.Options{})
	assert.Equal(t, ic.Cycle, finishRun(t, m).Outcome)
	assert.Equal(t, ic.Cycle, finishRun(t, m).Outcome)
}

func TestANumberWidensTheRun(t *testing.T) {
	for source, want := range map[string]struct {
		result string
		width  int
	}{"(λx.+x 67108862)": {"67108863", 32}, "(λx.+x 67108863)": {"67108864", 64}} {
		m := newMachine(t, "wide.ic", source, ic.Options{})
		require.Equal(t, 32, m.Stats().Width)
		assert.Equal(t, outcome{Outcome: ic.Normal, Lines: []string{want.result}, Work: 2}, finishRun(t, m))
		assert.Equal(t, want.width, m.Stats().Width)
	}
}

func TestMemoryFollowsTheLiveTerm(t *testing.T) {
	// The nursery is at most 2 MiB, and each loop allocates many times that.
	const allowed = 3 << 20
	for name, source := range map[string]string{
		"spin.ic":     "@spin=λn.?n{0:7;+:@spin;} (@spin 1000000)",
		"stream.hvm4": "@from=λ&n.n<>@from(n+1) @drop=λ{0:λl.7;λn.λ{<>:λ{λh,t.@drop(n-1,t)}}} @drop(1000000,@from(0))",
	} {
		for _, stepwise := range []bool{false, true} {
			m := newMachine(t, name, source, ic.Options{Stepwise: stepwise})
			assert.Equal(t, "7", finishRun(t, m).text())
			assert.Less(t, m.Stats().PeakBytes, int64(allowed), name)
		}
	}
}

func TestSmallMachinesLeakNothing(t *testing.T) {
	program := compile(t, "tiny.hvm4", "@f=λ&x.x+x @f(1)")
	heldAfter := func(machines int) int64 {
		for range machines {
			m := program.NewMachine(ic.Options{})
			require.Equal(t, "2", finishRun(t, m).text())
			m.Close()
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	const machines, bytesEach = 20_000, 16
	before, goroutines := heldAfter(100), runtime.NumGoroutine()
	assert.Less(t, heldAfter(machines)-before, int64(machines*bytesEach))
	assert.LessOrEqual(t, runtime.NumGoroutine(), goroutines)
}
