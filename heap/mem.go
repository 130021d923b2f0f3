//go:build !checked && !race

package heap

import (
	"sync/atomic"
	"unsafe"

	"github.com/ic/ic/ic32"
)

// Mem addresses words without checking bounds. The build tag "checked" swaps
// in a twin that does check.
type Mem[W ic32.Word] struct{ base unsafe.Pointer }

// MemOf addresses words.
func MemOf[W ic32.Word](words []W) Mem[W] { return Mem[W]{unsafe.Pointer(unsafe.SliceData(words))} }

// At reads a word.
func (m Mem[W]) At(loc ic32.Loc) W {
	return *(*W)(unsafe.Add(m.base, uintptr(loc)*unsafe.Sizeof(W(0))))
}

// Set writes a word.
func (m Mem[W]) Set(loc ic32.Loc, word W) {
	*(*W)(unsafe.Add(m.base, uintptr(loc)*unsafe.Sizeof(word))) = word
}

// Load reads a cell, which in a shared heap another worker may write.
func (m Mem[W]) Load(loc ic32.Loc, shared bool) W {
	switch cell := unsafe.Add(m.base, uintptr(loc)*unsafe.Sizeof(W(0))); {
	case !shared:
		return *(*W)(cell)
	case unsafe.Sizeof(W(0)) == 4:
		return W(atomic.LoadUint32((*uint32)(cell)))
	default:
		return W(atomic.LoadUint64((*uint64)(cell)))
	}
}

// Claim swaps the term that was seen in a cell for the hole. In a shared heap it
// fails if another worker was first.
func (m Mem[W]) Claim(loc ic32.Loc, seen, hole W, shared bool) bool {
	cell := unsafe.Add(m.base, uintptr(loc)*unsafe.Sizeof(hole))
	switch {
	case !shared:
		*(*W)(cell) = hole
		return true
	case unsafe.Sizeof(hole) == 4:
		return seen != hole && atomic.CompareAndSwapUint32((*uint32)(cell), uint32(seen), uint32(hole))
	}
	return seen != hole && atomic.CompareAndSwapUint64((*uint64)(cell), uint64(seen), uint64(hole))
}

// Publish writes a cell. In a shared heap it must follow the writes to all that
// the word reaches, which another worker may then take.
func (m Mem[W]) Publish(loc ic32.Loc, word W, shared bool) {
	switch cell := unsafe.Add(m.base, uintptr(loc)*unsafe.Sizeof(word)); {
	case !shared:
		*(*W)(cell) = word
	case unsafe.Sizeof(word) == 4:
		atomic.StoreUint32((*uint32)(cell), uint32(word))
	default:
		atomic.StoreUint64((*uint64)(cell), uint64(word))
	}
}

// wordsOf reads a mapping as words.
func wordsOf[W ic32.Word](mapping []byte) []W {
	return unsafe.Slice((*W)(unsafe.Pointer(unsafe.SliceData(mapping))), len(mapping)/WordBytes[W]())
}

const useMappings = canMap
