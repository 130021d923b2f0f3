package parse

import "github.com/ic/ic/internal/grow"

const hintReference = "a reference is written @name, and a definition @name = term"

// definitionHead passes "@name =" if that is next.
func (p *parser) definitionHead() (name int32, found bool) {
	start := p.at
	if !p.accept('@') {
		return absent, false
	}
	name = p.readName(hintReference)
	if !p.seesText("==") && p.accept('=') {
		return name, true
	}
	if p.err == nil {
		p.at = start
	}
	return absent, false
}

// definition reads a definition if one is next, with the given rule for its body.
func (p *parser) definition(body func() NodeID) bool {
	pos := p.pos()
	name, found := p.definitionHead()
	if !found {
		return false
	}
	t := p.tree
	index := p.symbols[name].definition
	if index == absent {
		index = int32(len(t.Defs))
		p.symbols[name].definition = index
		t.Defs = grow.Push(t.Defs, Def{})
	} else if first := t.Defs[index].Pos; !p.mayReplace(first) {
		p.fail(pos, "@"+p.shown(name)+" is defined twice",
			"the first definition is at "+p.placeOf(first)+"; rename or remove one")
	}
	id := body()
	t.Defs[index] = Def{Name: t.Names[name], Pos: pos, Body: id}
	return true
}

// mayReplace reports whether the present file may replace the definition at
// pos: one from another file that was included, or from an earlier source.
func (p *parser) mayReplace(pos Pos) bool {
	home := p.tree.sources.find(pos)
	return home.base != p.base && (home.included || home.base < p.sourceBase)
}

// mainTerm reads the term that may end a source.
func (p *parser) mainTerm(term func() NodeID, hintLeftover string) NodeID {
	if p.done() {
		return None
	}
	id := term()
	if !p.done() {
		pos := p.pos()
		if _, found := p.definitionHead(); found {
			p.fail(pos, "a definition follows the main term", "move the definitions before the term")
		}
		p.expected("the end of the input", hintLeftover)
	}
	return id
}

// reference reads the name after an @ at pos.
func (p *parser) reference(pos Pos) NodeID {
	id := p.add(Ref, pos, 0, p.readName(hintReference))
	p.refs = grow.Push(p.refs, id)
	return id
}

// link ties each reference to its definition, and settles what is to be run.
func (p *parser) link(main NodeID, filename string) {
	t := p.tree
	for _, id := range p.refs {
		if p.err != nil {
			return
		}
		node := &t.Nodes[id]
		if index := p.symbols[node.Index].definition; index != absent {
			node.Index = index
		} else {
			p.undefined(node)
		}
	}
	if t.Main = main; main != None {
		return
	}
	if index := p.mainDefinition(); index != absent {
		t.Main = p.add(Ref, t.Defs[index].Pos, 0, index)
	} else if !p.opts.NoMain {
		p.failFile(filename, "nothing to run: there is no term and no @main",
			"write a term after the definitions, or define @main")
	}
}

func (p *parser) mainDefinition() int32 {
	if slot, _ := p.names.find("main", p.tree.Names); slot.hash != 0 {
		return p.symbols[slot.name].definition
	}
	return absent
}

// undefined deals with a reference to nothing. HVM4's programs use such
// references as constants, so there the first of each name only warns.
func (p *parser) undefined(node *Node) {
	t := p.tree
	name, names := node.Index, len(t.Names)
	message := "@" + p.shown(name) + " is not defined"
	if t.Syntax == IC {
		p.fail(node.Pos, message, p.suggestDefinition(name))
		return
	}
	node.Kind, node.Index = Const, p.intern("@"+t.Names[name])
	if isNew := len(t.Names) > names; isNew && len(t.Warnings) < MaxWarnings {
		t.Warnings = append(t.Warnings, t.ErrorAt(node.Pos, message+", so it is a constant", p.suggestDefinition(name)))
	}
}
