package limit_test

import (
	"bytes"
	"context"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/ic/ic/internal/limit"
)

const megabyte = 1 << 20

func run(phase func()) (err error) {
	defer limit.Catch(&err)
	phase()
	return nil
}

func TestTicksMeetAnEndedContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	budget, ticks := limit.New(ctx, megabyte), 0
	err := run(func() {
		for ; ticks < 1_000_000; ticks++ {
			if budget.Tick(); ticks == 5000 {
				cancel()
			}
		}
	})
	require.ErrorIs(t, err, context.Canceled)
	require.InDelta(t, 6000, ticks, 1000)
}

func TestAGrowingSliceStopsAtTheBound(t *testing.T) {
	budget := limit.New(t.Context(), megabyte)
	var text []byte
	err := run(func() {
		for range 2 * megabyte {
			text = limit.Push(budget, text, 1)
		}
	})
	require.ErrorIs(t, err, limit.ErrMemory)
	require.Greater(t, len(text), megabyte/3)
	require.Less(t, cap(text), megabyte)
}

func TestOnlySlicesInUseCount(t *testing.T) {
	budget := limit.New(t.Context(), 3*megabyte)
	kept := limit.Make[uint32](budget, megabyte/4)
	require.NoError(t, run(func() {
		for range 10 {
			limit.Make[byte](budget, megabyte)
		}
	}))
	budget.Sweep()
	require.EqualValues(t, megabyte, budget.Held())
	runtime.KeepAlive(kept)
}

func TestChargesCountUntilReleased(t *testing.T) {
	budget := limit.New(t.Context(), 100)
	require.NoError(t, run(func() { budget.Charge(100) }))
	require.ErrorIs(t, run(func() { budget.Charge(1) }), limit.ErrMemory)
	budget.Release(1)
	require.NoError(t, run(func() { budget.Charge(1) }))
}

func TestANilBudgetHasNoLimits(t *testing.T) {
	var budget *limit.Budget
	require.NoError(t, run(func() {
		budget.Tick()
		budget.Poll()
		budget.Charge(1 << 30)
		require.Len(t, limit.Make[byte](budget, megabyte), megabyte)
	}))
}

func TestOtherPanicsPassThroughCatch(t *testing.T) {
	require.PanicsWithValue(t, "a fault", func() { _ = run(func() { panic("a fault") }) })
}

func TestALazyBudgetAsksOnlyForLargeWork(t *testing.T) {
	asked, bound := 0, int64(megabyte)
	budget := limit.NewLazy(t.Context(), func() int64 { asked++; return bound })
	require.NoError(t, run(func() { budget.Charge(1000) }))
	require.Zero(t, asked)
	require.ErrorIs(t, run(func() { budget.Charge(megabyte) }), limit.ErrMemory)
	require.Equal(t, 1, asked)

	bound *= 2
	budget.Renew(t.Context())
	require.NoError(t, run(func() { budget.Briefly(func() { budget.Charge(megabyte) }) }))
	require.EqualValues(t, 1000, budget.Held())
}

func TestABufferHoldsWhatIsWrittenAndNotTruncated(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var buffer limit.Buffer
		want, size := []byte{}, rapid.SampledFrom([]int{0, 1, 1000, 64<<10 - 1, 64 << 10, 150_000})
		for i := range rapid.IntRange(0, 8).Draw(t, "edits") {
			if n := size.Draw(t, "size"); n <= len(want) && rapid.Bool().Draw(t, "truncate") {
				buffer.Truncate(n)
				want = want[:n]
			} else {
				text := bytes.Repeat([]byte{byte(i)}, n)
				buffer.Write(text)
				want = append(want, text...)
			}
		}
		require.Equal(t, len(want), buffer.Len())
		require.True(t, bytes.Equal(want, bytes.Join(buffer.Pieces(), nil)))
	})
}
