//go:build checked || race

package heap

import "github.com/ic/ic/ic32"

// Mem addresses words, and checks bounds.
type Mem[W ic32.Word] struct{ words []W }

// MemOf addresses words.
func MemOf[W ic32.Word](words []W) Mem[W] { return Mem[W]{words} }

// At reads a word.
func (m Mem[W]) At(loc ic32.Loc) W { return m.words[loc] }

// Set writes a word.
func (m Mem[W]) Set(loc ic32.Loc, word W) { m.words[loc] = word }

func wordsOf[W ic32.Word]([]byte) []W { return nil }

// The race detector sees only memory that Go allocated.
const useMappings = false && canMap
