package heap

import (
	"slices"

	"github.com/ic/ic/ic32"
)

// Parcel is terms on their way between heaps that have the same constants.
type Parcel struct {
	// Words are wide, and located as if they came straight after the constants.
	Roots, Words []uint64
	// Orphans counts the variables whose lambda is not in the parcel.
	Orphans int
}

// Busy reports whether the parcel has part of a term that is being reduced.
func (p *Parcel) Busy() bool {
	return slices.ContainsFunc(p.Words, func(word uint64) bool { return word&^ic32.SubBit[uint64]() == ic32.Hole[uint64]() })
}

// SplitsDups reports whether some dup came with only one of its variables.
func (p *Parcel) SplitsDups(originals []Original) bool {
	missing := 0
	for _, node := range originals {
		missing += 2 * int(ic32.Truth(ic32.IsDup(node.Term)))
	}
	for _, word := range p.Words {
		missing -= int(ic32.Truth(ic32.IsDup(word &^ ic32.SubBit[uint64]())))
	}
	return missing != 0
}

// Original is a node that went into a parcel, whose Words hold their copies in order.
type Original struct {
	// Term points at it in the heap.
	Term  uint64
	first uint64
}

// Pack copies terms, and leaves the heap as it was. It returns nil if they take
// more than limit words, or the system refuses the memory. The originals are
// valid until the next call.
func (h *Heap[W]) Pack(roots []W, limit ic32.Loc) (*Parcel, []Original) {
	c := h.collector()
	if c == nil {
		return nil, nil
	}
	c.limit, c.journal = h.Static+min(limit, h.Next), h.journal[:0]
	kept := make([]W, len(roots))
	if c.KeepAll(kept, roots); !c.overLimit() {
		c.Finish()
	}
	for _, node := range c.journal {
		h.Words[ic32.Val(node.Term)] = ic32.Convert[W](node.first)
	}
	if cap(c.journal) <= sliceBytes {
		h.journal = c.journal
	}
	if c.overLimit() {
		return nil, nil
	}
	return &Parcel{widened(kept), widened(h.spare.words[h.Static:c.next]), c.orphans}, c.journal
}

func widened[W ic32.Word](words []W) []uint64 {
	wide := make([]uint64, len(words))
	for i, word := range words {
		wide[i] = ic32.Convert[uint64](word)
	}
	return wide
}

// Unpack copies a parcel into the heap, which must have room. It returns the
// parcel's words there, and then its roots.
func (h *Heap[W]) Unpack(parcel *Parcel) (words, roots []W) {
	base := h.Alloc(ic32.Loc(len(parcel.Words)))
	words, roots = h.Words[base:h.Next], make([]W, len(parcel.Roots))
	relocate := func(into []W, from []uint64) {
		for i, word := range from {
			if t := word &^ ic32.SubBit[uint64](); ic32.Val(t) >= h.Static && ic32.Size(t, h.Shapes) > 0 {
				word += uint64(base - h.Static)
			}
			into[i] = ic32.Convert[W](word)
		}
	}
	relocate(words, parcel.Words)
	relocate(roots, parcel.Roots)
	return words, roots
}
