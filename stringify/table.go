package stringify

import (
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/grow"
)

// note is what the printer knows of one location in the heap.
type note struct {
	loc uint32
	// names holds the number of each variable's name, or 0 if it has none yet.
	// Only a dup has two.
	names    [2]uint32
	surveyed bool // the node here is shared, and the survey has read it
	binds    bool // the binder identified by this location is part of the text
	written  bool // and has been written under its present name
	reach    reach
}

const pageSize = 1 << 10

// table maps locations to notes. A slot counts only if the note that it
// indexes points back at it, so the table is emptied without touching a page.
type table struct {
	pages []*[pageSize]uint32
	notes []note
}

func (t *table) reset() { t.notes = t.notes[:0] }

// at is the note for loc, which is blank at first. It is valid until the next call.
func (t *table) at(loc ic32.Loc) *note {
	page := int(loc / pageSize)
	if page >= len(t.pages) {
		t.pages = slices.Grow(t.pages, page+1-len(t.pages))[:page+1]
	}
	if t.pages[page] == nil {
		t.pages[page] = new([pageSize]uint32)
	}
	slot := &t.pages[page][loc%pageSize]
	if uint(*slot) >= uint(len(t.notes)) || t.notes[*slot].loc != uint32(loc) {
		*slot = uint32(len(t.notes))
		t.notes = grow.Push(t.notes, note{loc: uint32(loc)})
	}
	return &t.notes[*slot]
}
