// Package trace shows a run between two interactions. It has no rules of its own,
// and never writes to the run's heap.
//
// Mid-run, a term lies in pieces: in the heap, on the spine and in closures. A
// [Recorder] puts them together as a [Snapshot], a small heap of its own. Nothing
// here recurses on depth, and a snapshot's cost depends on its own size, not on
// that of the whole term.
package trace

import (
	"bytes"
	"slices"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/stringify"
)

// Snapshot is a copy of a term. It lasts until its recorder takes the next.
//
// Its heap is wide, and has no substitution, wrapper or closure. A Hole stands
// for a part that was left out, and a Cell is a value with many readers. A Var may
// have several uses, or no lambda; the copies that collapsing makes of a Bound have
// one Atom between them. Each Call has a location of its own, even if no words.
type Snapshot struct {
	View heap.View
	Root uint64
	// Redex is the outer node of the rule that is due, or for a dup its variable.
	// It is 0 if there is none.
	Redex uint64
	// Child says which of its children is the inner node.
	Child    ic32.Loc
	Rule     ic32.Rule
	RuleName ic32.RuleName
	// Step is the number of interactions made.
	Step  uint64
	Style stringify.Style
	// Elided says that parts were left out, and Cut that Root is itself only a part.
	Elided, Cut bool

	names   [][2]string // by location and side
	printer *stringify.Printer
}

// Name is that of a Var, Atom, Dup0, Dup1 or Cell. In HVM4's syntax the two
// variables of a dup have the same, and are told apart by a subscript.
func (s *Snapshot) Name(variable uint64) string {
	return s.names[ic32.Val(variable)][ic32.Side(variable)]
}

// Append adds the term's text to dst, with the redex between two markers.
func (s *Snapshot) Append(dst []byte, markStart, markEnd string) []byte {
	s.printer.Mark, s.printer.MarkStart, s.printer.MarkEnd = s.Redex, markStart, markEnd
	s.printer.NameUnbound = s.Elided
	if !s.Cut {
		return s.printer.Append(dst, &s.View, s.Root)
	}
	return append(s.printer.Append(append(dst, "… "...), &s.View, s.Root), " …"...)
}

// AppendRedex adds the text of the redex alone to dst.
func (s *Snapshot) AppendRedex(dst []byte) []byte {
	if s.Redex == 0 {
		return dst
	}
	s.printer.Mark, s.printer.NameUnbound = 0, true
	return s.printer.Append(dst, &s.View, s.Redex)
}

// Text appends the term's text to dst, and says where in it the redex is. If the
// redex has no text of its own, as within a string, start and end are equal.
func (s *Snapshot) Text(dst []byte) (text []byte, start, end int) {
	// No term prints these characters.
	const opening, closing = "\x01", "\x02"
	text = s.Append(dst, opening, closing)
	if start = bytes.IndexByte(text[len(dst):], opening[0]); start < 0 {
		return text, 0, 0
	}
	start += len(dst)
	end = start + bytes.IndexByte(text[start:], closing[0])
	return slices.Delete(slices.Delete(text, end, end+1), start, start+1), start, end - 1
}
