package parse

import (
	"slices"

	"github.com/ic/ic/internal/limit"
)

const (
	hintHVM4Lam = "a lambda is written λx. body, λx,y. body or λ&x. body"
	hintBang    = "a let is written !x = value; body, and a dup !x&L = value; body"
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

// halves returns the index of the name x₀, given that of x. The next index is x₁'s.
func (p *hvm4Parser) halves(name int32) int32 {
	if p.symbols[name].halves == absent {
		spelling := p.tree.Names[name]
		p.tree.Budget.Charge(2 * (len(spelling) + len("₀") + allocationSlack))
		first := p.newName(spelling + "₀")
		p.newName(spelling + "₁")
		p.symbols[name].halves = first
	}
	return p.symbols[name].halves
}

// wrapper is a lambda, let or dup whose body is being read.
type wrapper struct {
	kind   Kind // Lam, Let, Dup, or Mat for a strict let
	pos    Pos
	binder int32
	// visible is how many consecutive binders it brings into scope.
	visible int32
	value   NodeID
	label   label
}

func (p *hvm4Parser) pushWrapper(w wrapper) {
	p.step()
	p.fits(w.pos, 0)
	p.depth++
	p.enter(w.binder, w.visible)
	p.wrappers = limit.Push(p.tree.Budget, p.wrappers, w)
}

// wrap puts a body inside the wrappers from base up.
func (p *hvm4Parser) wrap(base int, body NodeID) NodeID {
	for _, w := range slices.Backward(p.wrappers[base:]) {
		if p.err != nil {
			break
		}
		p.step()
		p.depth--
		p.leave(w.binder, w.visible)
		body = p.wrapOne(&w, body)
	}
	p.wrappers = p.wrappers[:base]
	return body
}

func (p *hvm4Parser) wrapOne(w *wrapper, body NodeID) NodeID {
	switch {
	case w.kind == Lam:
		return p.add(Lam, w.pos, 0, w.binder, body)
	case w.kind == Let:
		return p.add(Let, w.pos, 0, w.binder, w.value, body)
	case w.kind == Mat:
		use := p.openMatch(w.pos)
		p.push(p.add(Lam, w.pos, 0, w.binder, body))
		return p.add(App, w.pos, 0, 0, p.mat(use), w.value)
	case w.label.term == None:
		return p.add(Dup, w.pos, w.label.number, w.binder, w.value, body)
	}
	body = p.add(Lam, w.pos, 0, w.binder+1, body)
	return p.add(DynDup, w.pos, 0, 0, w.label.term, w.value, p.add(Lam, w.pos, 0, w.binder, body))
}

// binders reads a run of lambdas, lets and dups, up to the body that they share.
func (p *hvm4Parser) binders() NodeID {
	base := len(p.wrappers)
	for {
		pos, outer := p.pos(), len(p.wrappers)
		switch {
		case p.accept('!'):
			p.letOrDup(pos)
		case !p.acceptText("λ"):
			return p.start(bracket{form: bodyForm, index: int32(base)}, loosest)
		default:
			if pos, isMatch := p.parameters(pos); isMatch {
				if outer > base { // a call or operator after the match is still in their body
					p.start(bracket{form: bodyForm, index: int32(base)}, loosest)
				}
				if len(p.wrappers) > outer {
					p.start(bracket{form: bodyForm, index: int32(outer)}, atomOnly)
				}
				return p.match(pos)
			}
		}
	}
}

// parameters reads what follows a λ, up to its body. A match may take the place
// of the last parameter: then it stops after the brace, and says where the match begins.
func (p *hvm4Parser) parameters(pos Pos) (_ Pos, isMatch bool) {
	for ; !p.accept('{'); pos = p.pos() {
		if d := p.declaration(hintHVM4Lam); p.accept('&') {
			p.pushDuppedParameter(pos, d, p.dupLabel(hintHVM4Lam), affine)
		} else {
			p.pushWrapper(wrapper{kind: Lam, pos: pos, binder: p.declare(d.name, d.pos, d.usage), visible: 1})
		}
		if !p.accept(',') {
			p.expect('.', hintHVM4Lam)
			return pos, false
		}
	}
	return pos, true
}

// pushDuppedParameter expands λx&L. to "λx. !x&L = x;". The body sees only x₀ and
// x₁, except in a fork, where a bare x stands for the half of its branch.
func (p *hvm4Parser) pushDuppedParameter(pos Pos, d declaration, label label, whole usage) {
	lambda := wrapper{kind: Lam, pos: pos, binder: p.declare(d.name, d.pos, whole)}
	if whole == forked {
		lambda.visible = 1
	}
	p.pushWrapper(lambda)
	p.pushDup(pos, d, label, p.use(lambda.binder, pos))
}

func (p *hvm4Parser) pushDup(pos Pos, d declaration, label label, value NodeID) {
	name := p.halves(d.name)
	first := p.declare(name, d.pos, d.usage)
	p.declare(name+1, d.pos, d.usage)
	p.pushWrapper(wrapper{kind: Dup, pos: pos, binder: first, visible: 2, value: value, label: label})
}

// dupLabel reads the label after a dup's &, and makes a fresh one if there is none.
func (p *hvm4Parser) dupLabel(hint string) label {
	switch p.peek() {
	case '=', ',', '.':
		return label{number: p.newLabel(""), term: None}
	}
	return p.label(hint)
}

// letOrDup reads what follows a leading !, up to the body.
func (p *hvm4Parser) letOrDup(pos Pos) {
	kind := Let
	if p.accept('!') {
		kind = Mat
	}
	d := p.declaration(hintBang)
	if p.accept('&') {
		label := p.dupLabel(hintBang)
		p.expect('=', hintBang)
		p.pushDup(pos, d, label, p.clause())
		return
	}
	p.expect('=', hintBang)
	if variable, found := p.unscopedVariable(); found {
		p.pushUnscopedLambda(pos, d, variable)
		return
	}
	p.symbols[d.name].lets++
	value := p.clause()
	p.symbols[d.name].lets--
	p.pushWrapper(wrapper{kind: kind, pos: pos, binder: p.declare(d.name, d.pos, d.usage), visible: 1, value: value})
}

// unscopedVariable consumes "λv;" if that is next.
func (p *hvm4Parser) unscopedVariable() (_ declaration, found bool) {
	start := p.at
	if p.acceptText("λ") && p.sees(letter) {
		pos := p.pos()
		if spelling := p.word(); p.accept(';') {
			return declaration{p.intern(spelling), pos, unscoped}, true
		}
	}
	p.at = start
	return declaration{}, false
}

// pushUnscopedLambda begins "!f = λv; body", in which f is λy.λv.y and v is that
// inner lambda's variable.
func (p *hvm4Parser) pushUnscopedLambda(pos Pos, function, variable declaration) {
	f := p.declare(function.name, function.pos, global)
	v := p.declare(variable.name, variable.pos, variable.usage)
	y := p.declare(p.intern(hiddenName), pos, affine)
	value := p.add(Lam, pos, 0, y, p.add(Lam, pos, 0, v, p.use(y, pos)))
	p.pushWrapper(wrapper{kind: Let, pos: pos, binder: f, visible: 2, value: value})
}

// hiddenName names the binders that sugar adds. It captures no variable, since in
// HVM4 a name cannot begin with _.
const hiddenName = "_"
