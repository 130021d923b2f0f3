package parse

import "github.com/ic/ic/internal/limit"

const hintReference = "a reference is written @name, and a definition @name = term"

// definitionHead consumes "@name =" if that is next.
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
	p.step()
	index := p.symbols[name].definition
	if index == absent {
		index = int32(len(t.Defs))
		p.symbols[name].definition = index
		t.Defs = limit.Push(p.tree.Budget, t.Defs, Def{})
	} else if first := t.Defs[index].Pos; !p.mayReplace(first) {
		p.fail(pos, "@"+p.shown(name)+" is defined twice",
			"the first definition is at "+p.placeOf(first)+"; rename or remove one")
	}
	id := body()
	t.Defs[index] = Def{Name: t.Names[name], Pos: pos, Body: id}
	return true
}

// mayReplace reports whether the present file may replace the definition at pos.
// It may if that is in another file, which was included or is an earlier source.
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
	p.refs = limit.Push(p.tree.Budget, p.refs, id)
	return id
}

// link ties each reference to its definition. Recalling one of an earlier entry
// adds that one's references to the list.
func (p *parser) link() {
	for i := 0; i < len(p.refs) && p.err == nil; i++ {
		p.step()
		name := p.tree.Nodes[p.refs[i]].Index
		if p.symbols[name].definition == absent {
			p.recall(name)
		}
		node := &p.tree.Nodes[p.refs[i]]
		if index := p.symbols[name].definition; index != absent {
			node.Index = index
		} else if p.err == nil {
			p.undefined(node)
		}
	}
}

// chooseMain settles what is to be run, given the last source's term and name.
func (p *parser) chooseMain(main NodeID, filename string) {
	t := p.tree
	if t.Main = main; main != None || p.err != nil {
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
	if t.Syntax == IC {
		p.fail(node.Pos, "@"+p.shown(name)+" is not defined", p.suggestDefinition(name))
		return
	}
	t.Budget.Charge(len(t.Names[name]) + allocationSlack)
	node.Kind, node.Index = Const, p.intern("@"+t.Names[name])
	if isNew := len(t.Names) > names; isNew && len(t.Warnings) < MaxWarnings {
		t.Budget.Poll()
		message := "@" + p.shown(name) + " is not defined, so it is a constant"
		t.Warnings = append(t.Warnings, t.ErrorAt(node.Pos, message, p.suggestDefinition(name)))
	}
}
