//go:build checked || race

package heap

import (
	"sync/atomic"

	"github.com/ic/ic/ic32"
)

// Mem addresses words, and checks bounds.
type Mem[W ic32.Word] struct{ words []W }

// MemOf addresses words.
func MemOf[W ic32.Word](words []W) Mem[W] { return Mem[W]{words} }

// At reads a word.
func (m Mem[W]) At(loc ic32.Loc) W { return m.words[loc] }

// Set writes a word.
func (m Mem[W]) Set(loc ic32.Loc, word W) { m.words[loc] = word }

// Load reads a cell, which in a shared heap another worker may write.
func (m Mem[W]) Load(loc ic32.Loc, shared bool) W {
	if !shared {
		return m.words[loc]
	}
	if cell, narrow := any(&m.words[loc]).(*uint32); narrow {
		return W(atomic.LoadUint32(cell))
	}
	return W(atomic.LoadUint64(any(&m.words[loc]).(*uint64)))
}

// Claim swaps the term that was seen in a cell for the hole. In a shared heap it
// fails if another worker was first.
func (m Mem[W]) Claim(loc ic32.Loc, seen, hole W, shared bool) bool {
	if !shared {
		m.words[loc] = hole
		return true
	}
	if cell, narrow := any(&m.words[loc]).(*uint32); narrow {
		return seen != hole && atomic.CompareAndSwapUint32(cell, uint32(seen), uint32(hole))
	}
	return seen != hole && atomic.CompareAndSwapUint64(any(&m.words[loc]).(*uint64), uint64(seen), uint64(hole))
}

// Publish writes a cell. In a shared heap it must follow the writes to all that
// the word reaches, which another worker may then take.
func (m Mem[W]) Publish(loc ic32.Loc, word W, shared bool) {
	if !shared {
		m.words[loc] = word
	} else if cell, narrow := any(&m.words[loc]).(*uint32); narrow {
		atomic.StoreUint32(cell, uint32(word))
	} else {
		atomic.StoreUint64(any(&m.words[loc]).(*uint64), uint64(word))
	}
}

func wordsOf[W ic32.Word]([]byte) []W { return nil }

// The race detector sees only memory that Go allocated.
const useMappings = false && canMap
