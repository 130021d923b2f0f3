//go:build unix

package host

import (
	"math"

	"golang.org/x/sys/unix"
)

// arenaSlack is the address space that Go may reserve beyond what it needs: it
// takes arenas of 64 MiB, and asks for one more in order to align them.
const arenaSlack = 128 << 20

// CanGrow reports whether the system would give Go's heap that many more bytes.
func CanGrow(bytes int64) bool {
	return bytes < math.MaxInt-arenaSlack &&
		canMap(int(bytes)+arenaSlack, unix.PROT_NONE) && canMap(int(bytes), unix.PROT_READ|unix.PROT_WRITE)
}

func canMap(bytes, protection int) bool {
	mapping, err := unix.Mmap(-1, 0, bytes, protection, unix.MAP_PRIVATE|unix.MAP_ANON)
	return err == nil && unix.Munmap(mapping) == nil
}
