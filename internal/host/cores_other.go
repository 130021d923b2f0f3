//go:build !linux

package host

import (
	"runtime"

	"github.com/klauspost/cpuid/v2"
)

func physicalCores() int { return runtime.NumCPU() / max(cpuid.CPU.ThreadsPerCore, 1) }
