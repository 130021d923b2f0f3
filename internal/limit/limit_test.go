package limit_test

import (
	"context"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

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
	var bytes []byte
	err := run(func() {
		for range 2 * megabyte {
			bytes = limit.Push(budget, bytes, 1)
		}
	})
	require.ErrorIs(t, err, limit.ErrMemory)
	require.Greater(t, len(bytes), megabyte/3)
	require.Less(t, cap(bytes), megabyte)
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
