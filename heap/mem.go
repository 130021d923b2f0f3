//go:build !checked && !race

package heap

import (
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

// wordsOf reads a mapping as words.
func wordsOf[W ic32.Word](mapping []byte) []W {
	return unsafe.Slice((*W)(unsafe.Pointer(unsafe.SliceData(mapping))), len(mapping)/WordBytes[W]())
}

const useMappings = canMap
