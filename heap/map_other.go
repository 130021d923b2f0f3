//go:build !unix

package heap

const canMap = false

func mapBytes(int) []byte { return nil }

func unmapBytes([]byte) {}
