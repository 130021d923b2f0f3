// Package sparse maps the locations of a heap to values, for those who read a few
// terms out of a large heap again and again.
package sparse

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
)

const pageSize = 1 << 10

// Table is empty as the zero value. An index in a page counts only if its entry
// points back at it, so Reset need not touch the pages.
type Table[V any] struct {
	pages   []*[pageSize]uint32
	entries []entry[V]
}

type entry[V any] struct {
	loc   uint32
	value V
}

// Reset empties the table, and keeps its memory.
func (t *Table[V]) Reset() { t.entries = t.entries[:0] }

// Find is the value at loc, or nil. It is valid until the table next grows.
func (t *Table[V]) Find(loc ic32.Loc) *V {
	if page := loc / pageSize; page < uint(len(t.pages)) && t.pages[page] != nil {
		if i := uint(t.pages[page][loc%pageSize]); i < uint(len(t.entries)) && t.entries[i].loc == uint32(loc) {
			return &t.entries[i].value
		}
	}
	return nil
}

// At is Find, but adds a zero value if there is none.
func (t *Table[V]) At(budget *limit.Budget, loc ic32.Loc) *V {
	page := loc / pageSize
	if page >= uint(len(t.pages)) || t.pages[page] == nil {
		t.addPage(budget, int(page))
	}
	index := &t.pages[page][loc%pageSize]
	if uint(*index) >= uint(len(t.entries)) || t.entries[*index].loc != uint32(loc) {
		if len(t.entries) == cap(t.entries) {
			t.entries = limit.Room(budget, t.entries, 1)
		}
		*index, t.entries = uint32(len(t.entries)), append(t.entries, entry[V]{loc: uint32(loc)})
	}
	return &t.entries[*index].value
}

func (t *Table[V]) addPage(budget *limit.Budget, page int) {
	if page >= len(t.pages) {
		t.pages = limit.Room(budget, t.pages, page+1-len(t.pages))[:page+1]
	}
	budget.Charge(4 * pageSize)
	t.pages[page] = new([pageSize]uint32)
}

// Sift moves each value to the location that move gives it, or drops it.
func (t *Table[V]) Sift(budget *limit.Budget, move func(ic32.Loc, V) (to ic32.Loc, keep bool)) {
	old := t.entries
	t.Reset()
	for _, e := range old {
		if to, keep := move(ic32.Loc(e.loc), e.value); keep {
			*t.At(budget, to) = e.value
		}
	}
}
