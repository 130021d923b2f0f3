package trace

import (
	"slices"

	"github.com/ic/ic/ic32"
)

const pageSize = 1 << 10

// table maps locations to values. An index in a page counts only if its entry
// points back at it, so the table is emptied without touching a page.
type table[V any] struct {
	pages   []*[pageSize]uint32
	entries []entry[V]
}

type entry[V any] struct {
	loc   uint32
	value V
}

func (t *table[V]) reset() { t.entries = t.entries[:0] }

// find is the value at loc, or nil. It is valid until the table next grows.
func (t *table[V]) find(loc ic32.Loc) *V {
	if page := loc / pageSize; page < uint(len(t.pages)) && t.pages[page] != nil {
		if i := uint(t.pages[page][loc%pageSize]); i < uint(len(t.entries)) && t.entries[i].loc == uint32(loc) {
			return &t.entries[i].value
		}
	}
	return nil
}

// at is find, but adds a zero value if there is none.
func (t *table[V]) at(loc ic32.Loc) *V {
	if value := t.find(loc); value != nil {
		return value
	}
	t.add(entry[V]{loc: uint32(loc)})
	return &t.entries[len(t.entries)-1].value
}

func (t *table[V]) add(e entry[V]) {
	page := int(e.loc / pageSize)
	if page >= len(t.pages) {
		t.pages = slices.Grow(t.pages, page+1-len(t.pages))[:page+1]
	}
	if t.pages[page] == nil {
		t.pages[page] = new([pageSize]uint32)
	}
	t.pages[page][e.loc%pageSize] = uint32(len(t.entries))
	t.entries = append(t.entries, e)
}

// sift moves each value to the location that move gives it, or drops it.
func (t *table[V]) sift(move func(ic32.Loc, V) (to ic32.Loc, keep bool)) {
	old := t.entries
	t.reset()
	for _, e := range old {
		if to, keep := move(ic32.Loc(e.loc), e.value); keep {
			t.add(entry[V]{uint32(to), e.value})
		}
	}
}
