package parse

import "slices"

const (
	hintHVM4Lam = "a lambda is written λx. body, λx,y. body or λ&x. body"
	hintBang    = "a let is written !x = value; body, and a dup !x&L = value; body"
	hintFork    = "a fork is written &Lλx,y{left; right}"
)

// declaration is a name about to be bound.
type declaration struct {
	name  int32
	pos   Pos
	usage usage
}

// declaration reads x, or the cloned &x.
func (p *hvm4Parser) declaration(hint string) declaration {
	usage := affine
	if p.accept('&') {
		usage = repeatable
	}
	pos := p.pos()
	return declaration{p.readName(hint), pos, usage}
}

// halves is the name x₀ for x. The name x₁ follows it.
func (p *hvm4Parser) halves(name int32) int32 {
	if p.symbols[name].halves == absent {
		spelling := p.tree.Names[name]
		first := p.newName(spelling + "₀")
		p.newName(spelling + "₁")
		p.symbols[name].halves = first
	}
	return p.symbols[name].halves
}

// declareHalves makes the two binders of a dup, and returns the first.
func (p *hvm4Parser) declareHalves(d declaration) int32 {
	name := p.halves(d.name)
	first := p.declare(name, d.pos, d.usage)
	p.declare(name+1, d.pos, d.usage)
	return first
}

// scoped reads a term in the scope of count consecutive binders.
func (p *hvm4Parser) scoped(first, count int32) NodeID {
	p.enter(first, count)
	id := p.term()
	p.leave(first, count)
	return id
}

// parameter is the variable of a lambda. If the lambda dups it at once, the
// dup's binders are the next two.
type parameter struct {
	pos    Pos
	binder int32
	dups   bool
	label  label
	// visible is how many binders, counting back from its last, are in scope.
	visible int32
}

func (param *parameter) scope() (first, count int32) {
	end := param.binder + 1
	if param.dups {
		end += 2
	}
	return end - param.visible, param.visible
}

func (p *hvm4Parser) pushParameter(param parameter) {
	p.enter(param.scope())
	p.parameters = append(roomFor(p.parameters, 1), param)
}

// abstract wraps a body in the lambdas of the parameters from base up.
func (p *hvm4Parser) abstract(base int, body NodeID) NodeID {
	for _, param := range slices.Backward(p.parameters[base:]) {
		p.leave(param.scope())
		if param.dups {
			body = p.dup(param.pos, param.label, param.binder+1, p.use(param.binder, param.pos), body)
		}
		body = p.add(Lam, param.pos, 0, param.binder, body)
	}
	p.parameters = p.parameters[:base]
	return body
}

// lambda reads what follows a λ. A match may take the place of the last parameter.
func (p *hvm4Parser) lambda(pos Pos) NodeID {
	base := len(p.parameters)
	for ; !p.accept('{'); pos = p.pos() {
		p.parameter(pos)
		if !p.fits(pos, len(p.parameters)-base-1) || !p.accept(',') {
			p.expect('.', hintHVM4Lam)
			return p.abstract(base, p.term())
		}
	}
	return p.abstract(base, p.match(pos))
}

func (p *hvm4Parser) parameter(pos Pos) {
	d := p.declaration(hintHVM4Lam)
	if !p.accept('&') {
		p.pushParameter(parameter{pos: pos, binder: p.declare(d.name, d.pos, d.usage), visible: 1})
		return
	}
	label := p.dupLabel(hintHVM4Lam)
	binder := p.declare(d.name, d.pos, affine)
	p.declareHalves(d)
	p.pushParameter(parameter{pos: pos, binder: binder, dups: true, label: label, visible: 2})
}

// dupLabel reads the label after a dup's &, and makes a fresh one if there is none.
func (p *hvm4Parser) dupLabel(hint string) label {
	switch p.peek() {
	case '=', ',', '.':
		return label{number: p.newLabel(""), term: None}
	}
	return p.label(hint)
}

func (p *hvm4Parser) dup(pos Pos, label label, first int32, value, body NodeID) NodeID {
	if label.term == None {
		return p.add(Dup, pos, label.number, first, value, body)
	}
	body = p.add(Lam, pos, 0, first+1, body)
	return p.add(DynDup, pos, 0, 0, label.term, value, p.add(Lam, pos, 0, first, body))
}

// letOrDup reads what follows a leading !.
func (p *hvm4Parser) letOrDup(pos Pos) NodeID {
	strict := p.accept('!')
	d := p.declaration(hintBang)
	if p.accept('&') {
		label := p.dupLabel(hintBang)
		p.expect('=', hintBang)
		value := p.term()
		p.accept(';')
		first := p.declareHalves(d)
		return p.dup(pos, label, first, value, p.scoped(first, 2))
	}
	p.expect('=', hintBang)
	if variable, found := p.unscopedVariable(); found {
		return p.unscopedLambda(pos, d, variable)
	}
	p.symbols[d.name].lets++
	value := p.term()
	p.symbols[d.name].lets--
	p.accept(';')
	binder := p.declare(d.name, d.pos, d.usage)
	return p.let(pos, strict, binder, value, p.scoped(binder, 1))
}

func (p *hvm4Parser) let(pos Pos, strict bool, binder int32, value, body NodeID) NodeID {
	if !strict {
		return p.add(Let, pos, 0, binder, value, body)
	}
	use := p.openMatch(pos)
	p.push(p.add(Lam, pos, 0, binder, body))
	return p.add(App, pos, 0, 0, p.mat(use), value)
}

// unscopedVariable passes "λv;" if that is next.
func (p *hvm4Parser) unscopedVariable() (_ declaration, found bool) {
	start := p.at
	if p.acceptText("λ") && p.sees(letter) {
		pos := p.pos()
		if spelling := p.word(); p.accept(';') {
			return declaration{p.intern(spelling), pos, global}, true
		}
	}
	p.at = start
	return declaration{}, false
}

// unscopedLambda reads the body of "!f = λv; body", in which f is λy.λv.y and
// v is that inner lambda's variable.
func (p *hvm4Parser) unscopedLambda(pos Pos, function, variable declaration) NodeID {
	f := p.declare(function.name, function.pos, global)
	v := p.declare(variable.name, variable.pos, global)
	y := p.declare(p.intern(hiddenName), pos, affine)
	value := p.add(Lam, pos, 0, y, p.add(Lam, pos, 0, v, p.use(y, pos)))
	body := p.scoped(f, 2)
	p.tree.Binders[v].Escapes = p.tree.Binders[v].Uses > 0
	return p.add(Let, pos, 0, f, value, body)
}

// hiddenName is that of the binders that sugar adds. HVM4's syntax cannot write it.
const hiddenName = "_"

// fork reads what follows "&Lλ": parameters, each dupped, and two branches, in
// which a parameter's bare name means that branch's half.
func (p *hvm4Parser) fork(pos Pos, written label) NodeID {
	if p.inFork {
		p.fail(pos, "a fork cannot stand inside another fork", "move the inner one to a definition")
	}
	label, holder := p.repeatableLabel(pos, written)
	base := len(p.parameters)
	for first := true; p.fits(pos, len(p.parameters)-base) && (first || !p.accept('{')); first = false {
		at := p.pos()
		// A fork has no way to mark a parameter as cloned, and HVM4 lets any repeat.
		d := declaration{p.readName(hintFork), at, repeatable}
		binder := p.declare(d.name, d.pos, forked)
		p.declareHalves(d)
		p.pushParameter(parameter{pos: pos, binder: binder, dups: true, label: p.repeat(label), visible: 3})
		p.accept(',')
	}
	p.inFork = true
	left := p.branch(0, "&₀")
	right := p.branch(1, "&₁")
	p.inFork = false
	p.close('}', pos)
	id := p.abstract(base, p.sup(pos, label, left, right))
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
	id := p.term()
	p.accept(';')
	return id
}

// repeatableLabel returns a label that costs nothing to repeat: the one given,
// or else the variable of a new binder, which is to hold it.
func (p *hvm4Parser) repeatableLabel(pos Pos, written label) (_ label, holder int32) {
	if written.term == None {
		return written, absent
	}
	if node := p.tree.Nodes[written.term]; node.Kind == Num || node.Kind == Var && p.bindings[node.Index].usage != global {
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
