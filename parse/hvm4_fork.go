package parse

const hintFork = "a fork is written &Lλx,y{left; right}"

// fork reads what follows "&Lλ": parameters, each dupped, and two branches, in
// which a parameter's bare name means that branch's half.
func (p *hvm4Parser) fork(pos Pos, written label) NodeID {
	if p.inFork {
		p.fail(pos, "a fork cannot stand inside another fork", "move the inner one to a definition")
	}
	label, holder := p.repeatableLabel(pos, written)
	base := len(p.wrappers)
	for first := true; p.err == nil && (first || !p.accept('{')); first = false {
		at := p.pos()
		// A fork has no way to mark a parameter as cloned, and HVM4 lets any repeat.
		d := declaration{p.readName(hintFork), at, repeatable}
		p.pushDuppedParameter(pos, d, p.repeat(label), forked)
		p.accept(',')
	}
	p.inFork = true
	left := p.branch(0, "&₀")
	right := p.branch(1, "&₁")
	p.inFork = false
	p.close('}', pos)
	id := p.wrap(base, p.sup(pos, label, left, right))
	if holder != absent {
		return p.add(Let, pos, 0, holder, written.term, id)
	}
	return id
}

func (p *hvm4Parser) branch(side int32, marker string) NodeID {
	if p.acceptText(marker) {
		p.expect(':', hintFork)
	}
	p.forkSide = side
	return p.clause()
}

// repeatableLabel lets a fork use its label once for each parameter. A number or a
// variable can be repeated as it is. Any other term gets a let, whose binder is
// holder, so that it is computed only once.
func (p *hvm4Parser) repeatableLabel(pos Pos, written label) (_ label, holder int32) {
	if written.term == None {
		return written, absent
	}
	if node := p.tree.Nodes[written.term]; node.Kind == Num || node.Kind == Var && p.bindings[node.Index].usage != unscoped {
		return written, absent
	}
	holder = p.declare(p.intern(hiddenName), pos, repeatable)
	return label{term: p.use(holder, pos)}, holder
}

func (p *hvm4Parser) repeat(original label) label {
	if original.term == None {
		return original
	}
	node := p.tree.Nodes[original.term]
	if node.Kind == Var {
		return label{term: p.use(node.Index, node.Pos)}
	}
	return label{term: p.add(Num, node.Pos, node.Value, 0)}
}
