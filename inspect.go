package ic

import (
	"context"
	"iter"
	"runtime"

	"github.com/ic/ic/ic32"
)

// Frame is a term that waits for the one inside it.
type Frame struct {
	// Kind is its node as the names of rules spell it, such as APP.
	Kind string
	// Text is an outline of it.
	Text string
}

// Stack yields the term being reduced, then each term around it.
func (s *Stepper) Stack() iter.Seq[Frame] {
	const outlineNodes = 8
	return func(yield func(Frame) bool) {
		defer runtime.KeepAlive(s.machine)
		for level := 0; s.due(); level++ {
			s.taken = nil
			var frame Frame
			s.machine.beside(context.Background(), func() error {
				if part := s.recorder.Frame(s.machine.engine.Engine, level, outlineNodes); part != nil {
					frame = Frame{ic32.KindOf(part.Root).String(), string(part.Append(nil, "", ""))}
				}
				return nil
			})
			if frame == (Frame{}) || !yield(frame) {
				return
			}
		}
	}
}

// HeapWord is a word of a heap, decoded.
type HeapWord struct {
	Loc uint
	// Bits is the word itself, of [Stats.Width] bits.
	Bits uint64
	// Sub says that it is a substitution.
	Sub bool
	// Tag is its kind. The variables of a dup are DP0 and DP1.
	Tag string
	// Labelled says that the tag carries a Label too: a label, an operator or a shape.
	Labelled   bool
	Label, Val uint32
}

// Heap yields the words of the heap from a location on, live or not.
func (s *Stepper) Heap(from uint) iter.Seq[HeapWord] {
	return func(yield func(HeapWord) bool) {
		defer runtime.KeepAlive(s.machine)
		for loc := max(from, 1); ; loc++ {
			view := s.machine.engine.View()
			if loc >= uint(len(view.Narrow)+len(view.Wide)) {
				return
			}
			word := decodeWord(view.At(loc), view.Shapes)
			if word.Loc = loc; view.Wide == nil {
				word.Bits = uint64(view.Narrow[loc])
			}
			if !yield(word) {
				return
			}
		}
	}
}

func decodeWord(bits uint64, shapes []ic32.Shape) HeapWord {
	t := bits &^ ic32.SubBit[uint64]()
	kind := ic32.KindOf(t)
	word := HeapWord{Bits: bits, Sub: t != bits, Label: ic32.Ext(t), Val: uint32(t)}
	if kind >= ic32.Sup {
		word.Label = ic32.Label(t)
	} else if kind == ic32.Lam || kind == ic32.App || kind == ic32.Bound {
		word.Label = ic32.FunctionLabel(t, shapes)
	}
	word.Labelled = word.Label != 0 || kind >= ic32.Sup
	if word.Tag = kind.String(); ic32.IsDup(t) {
		word.Tag = [...]string{"DP0", "DP1"}[ic32.Side(t)]
	}
	return word
}
