// Package host says how much of the machine this process may use.
package host

import (
	"math"
	"runtime"

	"github.com/klauspost/cpuid/v2"
)

// Memory is the least of what the machine, the container and the resource
// limits allow, in bytes.
func Memory() int64 { return min(allowedMemory(), math.MaxInt) }

// Cores is the number of physical cores that the container lets us use.
func Cores() int {
	allowed := runtime.GOMAXPROCS(0)
	if threads := cpuid.CPU.ThreadsPerCore; threads > 1 {
		return max(1, min(allowed, runtime.NumCPU()/threads))
	}
	return allowed
}
