// Package parse turns source text, in the .ic syntax or in HVM4's, into a
// [Tree]. It resolves every name and removes HVM4's sugar, and knows no heap.
//
// No node has two parents, and children come before their parent. Each binder
// has one binding node. Terms that nothing can reach (a replaced definition,
// an earlier source's term) stay in the tree, well formed.
//
// Time and memory are linear in the input, and no depth overflows Go's stack.
package parse

import (
	"io/fs"
	"path"
	"strings"

	"github.com/ic/ic/internal/deep"
	"github.com/ic/ic/internal/limit"
)

// The limits past which a program is refused.
const (
	// MaxSourceSize bounds the bytes of all sources and included files together.
	MaxSourceSize = 256 << 20
	// MaxNesting bounds the depth of a term. Each argument of an application,
	// element of a list or string, and unit of a natural is one level.
	MaxNesting = 5_000_000
	// MaxNaturalSum bounds the sum of a program's natural literals, such as 3n,
	// each of which takes a word for every unit.
	MaxNaturalSum = 10_000_000
	// MaxIncludes bounds the files that a program includes.
	MaxIncludes = 10_000
	// MaxIncludePath bounds the bytes of the path in an #include.
	MaxIncludePath = 4096
)

// MaxWarnings bounds Tree.Warnings. Further warnings are dropped.
const MaxWarnings = 20

// Options says how to read a program.
type Options struct {
	Syntax Syntax
	// Open makes the unbound names of a .ic program constants.
	Open bool
	// NoMain accepts a program with nothing to run.
	NoMain bool
	// FS serves #include. It is given slash-separated paths that may be absolute
	// or begin with "..". Its links are followed if it is an [fs.ReadLinkFS]. If it
	// is nil, #include is an error.
	FS fs.FS
	// Hosts gives the arity of each %name. %log is always known.
	Hosts map[string]int
	// Budget bounds the time and memory of parsing. It may be nil.
	Budget *limit.Budget
}

// Source is a file's name and its bytes: UTF-8, or UTF-16 with a byte-order mark.
type Source struct {
	Name string
	Text []byte
}

// SyntaxOf is the syntax that a file's ending selects.
func SyntaxOf(filename string) Syntax {
	switch strings.ToLower(path.Ext(filename)) {
	case ".hvm4", ".hvm":
		return HVM4
	}
	return IC
}

// Parse reads sources as one program. They share their definitions, a later
// source may replace an earlier one's, and only the last one's term is run.
// An error is an [*Error], or else says why the budget ended.
func Parse(opts Options, sources ...Source) (_ *Tree, err error) {
	defer limit.Catch(&err)
	p := newParser(opts)
	main, name := None, ""
	for _, source := range sources {
		main, name = p.source(source), source.Name
	}
	p.link()
	p.chooseMain(main, name)
	return p.result()
}

// grammar is the parser of one syntax.
type grammar interface {
	// program reads a whole source, and returns its main term or None.
	program() NodeID
	// closedTerm reads the body of a definition, or a main term.
	closedTerm() NodeID
}

func (p *parser) grammar() grammar {
	if p.opts.Syntax == HVM4 {
		return &hvm4Parser{parser: p, stack: deep.Stack{Budget: p.tree.Budget}}
	}
	return &icParser{parser: p}
}

// source reads one of the given sources, and returns its main term or None.
func (p *parser) source(source Source) NodeID {
	if p.err != nil || !p.open(source, false) {
		return None
	}
	p.sourceBase = p.base
	return p.grammar().program()
}

func (p *parser) result() (*Tree, error) {
	if p.err != nil {
		return nil, p.err
	}
	p.tree.Budget = nil
	return p.tree, nil
}
