package parse

func (p *hvm4Parser) variable(pos Pos) NodeID {
	bare := p.intern(p.word())
	name := bare
	if p.acceptText("₀") {
		name = p.halves(bare)
	} else if p.acceptText("₁") {
		name = p.halves(bare) + 1
	}
	binder := p.symbols[name].visible
	if binder == absent {
		p.failUnseen(bare, name, pos)
		return None
	}
	switch p.bindings[binder].usage {
	case forked:
		binder += 1 + p.forkSide
	case unscoped:
		p.tree.Binders[binder].Escapes = true
	}
	if p.spent(binder) {
		p.failReused(bare, binder, pos)
	}
	return p.use(binder, pos)
}

// failUnseen fails at a name with no binder in scope. For x₀ or x₁, bare is x;
// otherwise it is the same as name.
func (p *hvm4Parser) failUnseen(bare, name int32, pos Pos) {
	shown := p.shown(bare)
	switch symbol := p.symbols[bare]; {
	case symbol.visible != absent:
		p.fail(pos, "'"+shown+"' is not bound by a dup, so it takes no subscript",
			"write "+shown+", or dup it first: !"+shown+"&L = "+shown+"; …")
	case symbol.halves != absent && p.symbols[symbol.halves].visible != absent:
		p.fail(pos, "'"+shown+"' is bound by a dup, so it needs a subscript", "write "+shown+"₀ or "+shown+"₁")
	case symbol.lets > 0:
		p.failRecursiveLet(bare, pos)
	case p.symbols[name].latest >= p.firstBinder:
		p.fail(pos, "'"+p.shown(name)+"' is used outside its binder's scope",
			"its binder is at "+p.placeOf(p.tree.Binders[p.symbols[name].latest].Pos))
	default:
		p.failUnbound(name, pos, "bind it with λ or !; a definition is used as @name, and a stuck name as ^name")
	}
}

func (p *hvm4Parser) failReused(bare, binder int32, pos Pos) {
	declared := p.tree.Binders[binder]
	hint := "to allow that, bind it as &" + p.shown(bare) + " at " + p.placeOf(declared.Pos)
	if p.bindings[binder].usage != affine {
		hint = "the names of an unscoped lambda cannot be cloned; rebind it first, as in !&copy = " + p.shown(bare) + "; …"
	}
	p.fail(pos, "'"+p.shown(declared.Name)+"' is used more than once", hint)
}
