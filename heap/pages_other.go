//go:build !linux

package heap

func remap([]byte, int) ([]byte, bool) { return nil, false }

func preferHugePages([]byte) {}

func populate([]byte) {}
