//go:build !linux && !darwin

package host

// allowedMemory is all that WebAssembly can address, and modest elsewhere.
func allowedMemory() int64 { return 4 << 30 }
