//go:build !linux && !darwin

package main

// holdInput has nothing to do on Windows, whose console edits a line only when it is read.
func holdInput(int) (restore func(), err error) { return func() {}, nil }
