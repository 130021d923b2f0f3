package heap

import "golang.org/x/sys/unix"

// remap resizes a mapping by moving its pages, without copying them.
func remap(mapping []byte, size int) ([]byte, bool) {
	if mapping == nil {
		return nil, false
	}
	moved, err := unix.Mremap(mapping, size, unix.MREMAP_MAYMOVE)
	return moved, err == nil
}

// The rest is advice, which an older kernel may refuse at no cost but speed.

func preferHugePages(mapping []byte) { _ = unix.Madvise(mapping, unix.MADV_HUGEPAGE) }

func populate(pages []byte) { _ = unix.Madvise(pages, unix.MADV_POPULATE_WRITE) }
