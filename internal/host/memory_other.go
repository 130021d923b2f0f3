//go:build !linux && !darwin && !windows

package host

func allowedMemory() uint64 { return unknownMemory }
