// Package stringify turns a term in a heap into text, in the syntax of .ic
// files or in HVM4's.
//
// A term is read twice: a survey finds its binders and floating dups, and a
// walk writes it. Neither recurses on depth or changes the heap. The survey
// reads a shared part once, and the walk writes it at each use, so the time is
// linear in the text and the text streams however long it is.
package stringify

import (
	"io"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/internal/sparse"
)

// chunkSize is how much text [Printer.Write] gathers before it writes.
const chunkSize = 64 << 10

// Style says how the terms of one program are spelled.
type Style struct {
	// HVM4 selects HVM4's syntax.
	HVM4 bool
	// Names is indexed by the val of a Name term.
	Names []string
	// Constants are the names that no binder may be given.
	Constants []string
	// Label spells the label of a superposition or a dup, without its &. If it
	// is nil, labels are decimal.
	Label func(uint32) string
	// FirstMadeLabel, unless it is 0, is the first label that only a run can make.
	// Which one a dup gets depends on how the run went, so they are numbered from
	// here in the order that they appear in the text.
	FirstMadeLabel uint32
	// Collapsed says that a root is a collapsed result, or a tree of
	// superpositions over results, each of which is a scope of its own.
	Collapsed bool
}

// Printer prints terms one after another, and keeps its memory between them.
// It is not safe for concurrent use.
type Printer struct {
	// Budget bounds the printer's time, and the memory that it keeps.
	Budget *limit.Budget
	// BinderName, if set, names binders in place of a, b, c. It is given the
	// Var, Atom, Dup0, Dup1 or Cell that refers to the binder. In HVM4's syntax
	// a dup has one name, which is that of its Dup0.
	BinderName func(variable uint64) string
	// Mark, unless it is 0, is a term to print between MarkStart and MarkEnd.
	// The variable of a floating dup or let marks its whole entry instead.
	// Constructors inside a list, string or natural cannot be marked.
	Mark               uint64
	MarkStart, MarkEnd string
	// NameCells prints each Cell that is not yet a value as a floating let,
	// rather than at each of its uses.
	NameCells bool
	// NameUnbound prints a variable by its name, rather than as *, even if its
	// lambda is not in the text.
	NameUnbound bool

	style    Style
	alphabet alphabet

	view *heap.View
	mark uint64 // Mark, resolved

	root       uint64 // of the scope being written
	surveyed   bool
	anyReached bool // some λ of the scope needs parentheses
	nodes      sparse.Table[note]
	floating   []uint64 // a variable of each floating dup or let, in order of discovery
	lowerNames uint32   // how many names of each case have been given out
	upperNames uint32
	madeLabels sparse.Table[uint32] // by how far a label is past FirstMadeLabel: its number, from 1
	labels     uint32               // how many of those have been given out
	unsurveyed []place
	unfinished stack

	text    []byte
	flushAt int
	writer  io.Writer
	err     error
	quoted  []byte // the text of a list, for as long as it may be a string
	chunk   []byte // the memory of text, between calls of Write
}

// NewPrinter returns a printer of terms in the given style.
func NewPrinter(style Style) *Printer {
	return &Printer{style: style, alphabet: newAlphabet(style.Constants)}
}

// Write streams root to w, without a final newline. It stops at w's first error, or
// when the budget ends. A text shorter than a chunk is written whole or not at all.
func (p *Printer) Write(w io.Writer, view *heap.View, root uint64) (err error) {
	defer limit.Catch(&err)
	p.text, p.flushAt, p.writer, p.err = p.chunk[:0], chunkSize, w, nil
	p.print(view, root)
	p.write()
	p.chunk, p.text, p.writer = p.text, nil, nil
	return p.err
}

// Append adds the text of root to dst. If there is a budget, the caller must
// defer [limit.Catch].
func (p *Printer) Append(dst []byte, view *heap.View, root uint64) []byte {
	p.text, p.flushAt, p.writer, p.err = dst, len(dst)+chunkSize, nil, nil
	p.print(view, root)
	dst, p.text = p.text, nil
	return dst
}

func (p *Printer) print(view *heap.View, root uint64) {
	p.view = view
	p.mark, p.lowerNames, p.upperNames, p.labels = 0, 0, 0, 0
	p.unfinished.reset()
	p.madeLabels.Reset()
	if p.Mark != 0 {
		p.mark = p.resolve(p.Mark)
	}
	if root = p.resolve(root); p.style.Collapsed {
		p.walk(p.results(root))
	} else {
		p.scope(root)
	}
	p.view = nil
}

func (p *Printer) put(text string) { p.text = append(p.text, text...) }

// flowing writes the text out if a chunk is full, and reports whether to go on.
func (p *Printer) flowing() bool {
	if len(p.text) >= p.flushAt {
		p.flush()
	}
	return p.err == nil
}

// flush makes room for another chunk.
func (p *Printer) flush() {
	if p.Budget.Poll(); p.writer != nil {
		p.write()
	} else {
		p.text, p.flushAt = limit.Room(p.Budget, p.text, 2*chunkSize), len(p.text)+chunkSize
	}
}

func (p *Printer) write() {
	if p.err == nil {
		_, p.err = p.writer.Write(p.text)
	}
	p.text = p.text[:0]
}
