package suite

import (
	"fmt"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

// heldBytes is the memory in Go's heap, and in the mappings that are not Go's.
func heldBytes(t *testing.T) (inGo, mapped int64) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	statm, err := os.ReadFile("/proc/self/statm")
	require.NoError(t, err)
	var pages, unused int64
	// The sixth field counts writable pages, and so leaves out what Go has only reserved.
	_, err = fmt.Sscan(string(statm), &unused, &unused, &unused, &unused, &unused, &pages)
	require.NoError(t, err)
	return int64(stats.HeapAlloc), pages*int64(os.Getpagesize()) - int64(stats.Sys)
}

func TestMachinesLeakNothing(t *testing.T) {
	// Both its heap and its stack grow too large to be Go's slices.
	const machines, leastMapped = 50, 1 << 20
	program := compile(t, "deep.hvm4", "@to=λ{0:[];λ&n.n<>@to(n-1)} @sum=λ{[]:0;<>:λh,t.@sum(t)+h} !&l=@to(30000); [@sum(l),@sum(l)]")
	for name, c := range map[string]struct {
		options ic.Options
		closed  bool
	}{
		"closed":            {ic.Options{}, true},
		"closed at a limit": {ic.Options{MaxSteps: 50_000}, true},
		"with threads":      {ic.Options{Threads: 2}, true},
		"left to Go":        {ic.Options{}, false},
	} {
		t.Run(name, func(t *testing.T) {
			run := func(machines int) {
				for range machines {
					m := program.NewMachine(c.options)
					require.Contains(t, []ic.Outcome{ic.Normal, ic.StepLimit}, finishRun(t, m).Outcome)
					require.Greater(t, m.Stats().PeakBytes, int64(leastMapped))
					if c.closed {
						m.Close()
					}
				}
			}
			run(10)
			goroutines := runtime.NumGoroutine()
			inGoBefore, mappedBefore := heldBytes(t)
			run(machines)
			// Workers end, and Go runs its cleanups, a little later.
			for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
				inGo, mapped := heldBytes(t)
				leaks := inGo-inGoBefore > machines<<11 || mapped-mappedBefore > machines*leastMapped/4 || runtime.NumGoroutine() > goroutines
				if !leaks || time.Now().After(deadline) {
					assert.False(t, leaks, "%d bytes in Go, %d mapped, %d goroutines",
						inGo-inGoBefore, mapped-mappedBefore, runtime.NumGoroutine()-goroutines)
					return
				}
			}
		})
	}
}
