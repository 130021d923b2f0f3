package parse

import (
	"strings"

	"github.com/ic/ic/internal/limit"
)

// Definitions are those of a series of entries, as at a prompt. They are kept as
// text, and read again only by a term that reaches them. An entry's text is freed
// once all its definitions have been replaced. The zero value is ready.
type Definitions struct {
	syntax Syntax
	kept   []keptDefinition
	byName map[string]int // indexes kept
	size   int64
}

type keptDefinition struct {
	name   string
	file   *keptFile
	offset int // of its @
}

type keptFile struct {
	file
	definitions int // those that have not been replaced
}

// keptSize estimates the bytes that a definition takes besides its text and name.
const keptSize = 2 * mapEntrySize

// Size is about how many bytes the definitions take.
func (d *Definitions) Size() int64 { return d.size }

// Len is the number of names that are defined.
func (d *Definitions) Len() int { return len(d.kept) }

// Enter reads a source that may use the definitions, and keeps its own in their
// place unless it has a fault. It returns the tree of the source's main term, or nil
// if there is none. Errors are those of [Parse].
func (d *Definitions) Enter(opts Options, source Source) (_ *Tree, err error) {
	defer limit.Catch(&err)
	if d.Len() > 0 && opts.Syntax != d.syntax {
		return nil, &Error{File: source.Name, Message: "this is not in the language of the definitions so far",
			Hint: "all entries must have one syntax"}
	}
	p := newParser(opts)
	p.earlier, p.recalled = d, map[*keptFile]file{}
	p.tree.Main = p.source(source)
	own := len(p.tree.Defs)
	if p.tree.Main != None {
		p.link()
	} else if opts.Syntax == IC {
		p.checkReferences()
	}
	tree, err := p.result()
	if err != nil {
		return nil, err
	}
	d.syntax = opts.Syntax
	if d.keep(opts.Budget, tree.sources, tree.Defs[:own]); tree.Main == None {
		return nil, nil
	}
	return tree, nil
}

func (d *Definitions) keep(budget *limit.Budget, files sources, defs []Def) {
	// The budget comes first, so that it cannot end with only some of them kept.
	d.kept = limit.Room(budget, d.kept, len(defs))
	budget.Charge(len(defs) * mapEntrySize)
	if d.byName == nil {
		d.byName = make(map[string]int, len(defs))
	}
	// Each file and name is a copy, since a pointer into the tree or the text would keep all of it alive.
	copies := map[*file]*keptFile{}
	for _, def := range defs {
		home := files.find(def.Pos)
		if copies[home] == nil {
			copies[home] = &keptFile{file: file{name: home.name, text: home.text}}
			d.size += int64(len(home.text))
		}
		kept := d.find(def.Name)
		if kept == nil {
			name := strings.Clone(def.Name)
			d.byName[name], d.kept = len(d.kept), append(d.kept, keptDefinition{name: name})
			kept = &d.kept[len(d.kept)-1]
			d.size += int64(len(name) + keptSize)
		} else if kept.file.definitions--; kept.file.definitions == 0 {
			d.size -= int64(len(kept.file.text))
		}
		kept.file, kept.offset = copies[home], int(def.Pos-home.base)
		kept.file.definitions++
	}
}

// find returns nil for a name that is not defined, and if d is nil.
func (d *Definitions) find(name string) *keptDefinition {
	if d != nil {
		if index, found := d.byName[name]; found {
			return &d.kept[index]
		}
	}
	return nil
}

// checkReferences is link for an entry with nothing to run, so it recalls nothing.
func (p *parser) checkReferences() {
	for _, id := range p.refs {
		p.step()
		node := &p.tree.Nodes[id]
		if p.err == nil && p.symbols[node.Index].definition == absent && p.earlier.find(p.tree.Names[node.Index]) == nil {
			p.undefined(node)
		}
	}
}

// recall reads an earlier entry's definition of a name into the tree, if there is one.
func (p *parser) recall(name int32) {
	kept := p.earlier.find(p.tree.Names[name])
	if kept == nil {
		return
	}
	home, added := p.recalled[kept.file]
	if !added {
		if !p.spendSize(kept.file.name, int64(len(kept.file.text))) {
			return
		}
		p.tree.Budget.Charge(2 * mapEntrySize)
		home = p.addFile(kept.file.file)
		p.recalled[kept.file] = home
	}
	p.scanner = scanner{file: home, at: kept.offset}
	p.definition(p.grammar().closedTerm)
}
