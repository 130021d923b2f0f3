//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakResident is the most memory, in bytes, that a finished process held.
func peakResident(state *os.ProcessState) int64 {
	usage, ok := state.SysUsage().(*syscall.Rusage)
	if !ok {
		return 0
	}
	if runtime.GOOS == "darwin" {
		return int64(usage.Maxrss)
	}
	return int64(usage.Maxrss) << 10
}
