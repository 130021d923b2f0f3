// Package host says how much of the machine this process may use.
package host

import (
	"math"
	"runtime"
)

// unknownMemory stands in where the system does not say. It is all that
// WebAssembly can address.
const unknownMemory = 4 << 30

// Memory is the least of what the machine, the container and the resource
// limits allow, in bytes.
func Memory() int64 { return int64(min(allowedMemory(), math.MaxInt)) }

// Cores is the number of physical cores that this process may use. GOMAXPROCS
// heeds a container's quota of processor time.
func Cores() int { return max(1, min(runtime.GOMAXPROCS(0), physicalCores())) }
