package heap

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/host"
)

const (
	// sliceBytes is the largest region that is a Go slice. A slice costs a
	// microsecond to make, but Go cannot survive being refused one.
	sliceBytes = 64 << 10
	// hugePage is the size of a huge page, and the unit in which large regions
	// are mapped.
	hugePage = 2 << 20
	// largeBytes is the size from which a region must leave Go's own heap room to grow.
	largeBytes = 16 << 20
)

// WordBytes is the size of a word.
func WordBytes[W ic32.Word]() int {
	if ic32.IsWide[W]() {
		return 8
	}
	return 4
}

// region is a run of words that can change its size.
type region[W ic32.Word] struct {
	words   []W
	mapping []byte // the memory of words, unless it is Go's
}

// resize keeps the first keep words. It reports false, and changes nothing, if
// the system refuses the memory.
func (r *region[W]) resize(size, keep int) bool {
	bytes := size * WordBytes[W]()
	if size == len(r.words) {
		return true
	}
	if bytes > max(largeBytes, len(r.mapping)) && !host.CanGrow(int64(bytes-len(r.mapping))) {
		return false
	}
	if !useMappings || bytes <= sliceBytes {
		words := make([]W, size)
		copy(words, r.words[:keep])
		r.release()
		r.words = words
		return true
	}
	if bytes > hugePage {
		bytes = (bytes + hugePage - 1) &^ (hugePage - 1)
	}
	mapping, moved := remap(r.mapping, bytes)
	if !moved {
		if mapping = mapBytes(bytes); mapping == nil {
			return false
		}
		copy(wordsOf[W](mapping), r.words[:keep])
		r.release()
	}
	if bytes > hugePage {
		preferHugePages(mapping)
	}
	r.words, r.mapping = wordsOf[W](mapping)[:size], mapping
	return true
}

func (r *region[W]) release() {
	if r.mapping != nil {
		unmapBytes(r.mapping)
	}
	*r = region[W]{}
}
