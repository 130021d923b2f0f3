//go:build unix

package heap

import "golang.org/x/sys/unix"

const canMap = true

// mapBytes returns nil if the system refuses.
func mapBytes(size int) []byte {
	mapping, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil
	}
	return mapping
}

func unmapBytes(mapping []byte) { _ = unix.Munmap(mapping) }
