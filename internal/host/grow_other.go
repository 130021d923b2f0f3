//go:build !unix && !windows

package host

// CanGrow reports whether the system would give Go's heap that many more bytes.
// Here there is no way to ask.
func CanGrow(int64) bool { return true }
