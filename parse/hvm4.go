package parse

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/deep"
)

const (
	hintAtom      = "a term is a name, a literal, λx. body, λ{…}, f(x), #Name{…}, &L{a, b}, !x = v; body or @name"
	hintCall      = "an application is written f(x, y), and a definition @name = term"
	hintHVM4Sup   = "a superposition is written &L{a, b} or &(label){a, b}, and an erasure &{}"
	hintConstruct = "a constructor is written #Name or #Name{a, b}"
	hintStuck     = "a stuck name is written ^name, and a stuck application ^(f x)"
)

// hvm4Parser reads HVM4's syntax. The common constructs nest on the stack of
// brackets. The rest, such as a let's value, recurse through expression, which
// keeps Go's stack from overflowing.
type hvm4Parser struct {
	*parser
	stack    deep.Stack
	brackets []bracket
	operand  operand
	builtins [ic32.ShapeChr + 1]builtin
	wrappers []wrapper      // the binders whose bodies are being read, innermost last
	patterns []ic32.Pattern // the patterns so far of all unfinished matches
	matches  []openMatch    // the unfinished matches, innermost last
	inFork   bool
	forkSide int32
}

func (p *hvm4Parser) program() NodeID {
	p.read.given = append(p.read.given, p.name)
	p.declarations()
	// Beside a @main, a term is more likely a slip, as in "@main = @f 1".
	if !p.done() && p.definesMain() {
		p.expected("a definition or #include", hintCall)
	}
	return p.mainTerm(p.closedTerm, hintCall)
}

func (p *hvm4Parser) definesMain() bool {
	main := p.mainDefinition()
	return main != absent && p.tree.sources.find(p.tree.Defs[main].Pos).base == p.base
}

func (p *hvm4Parser) declarations() {
	for p.definition(p.closedTerm) || p.include() {
	}
}

func (p *hvm4Parser) closedTerm() NodeID {
	p.firstBinder = int32(len(p.bindings))
	return p.term()
}

func (p *hvm4Parser) term() NodeID { return p.expression(None) }

// clause reads a term, and the semicolon that may follow it.
func (p *hvm4Parser) clause() NodeID {
	id := p.term()
	p.accept(';')
	return id
}

// atom reads a term up to its suffixes, or else opens a bracket and returns None.
func (p *hvm4Parser) atom() NodeID {
	pos, c := p.pos(), p.peek()
	switch {
	case classes[c] == letter:
		return p.variable(pos)
	case classes[c] == digit:
		return p.numeral(pos)
	case c == '\'':
		return p.character(pos, p.characterCode())
	case c == '"' || c == '`':
		return p.stringLiteral(pos)
	case c == '!' || p.seesText("λ"):
		return p.binders()
	case p.acceptText("↑"):
		return p.start(bracket{form: incrementForm, pos: pos}, atomOnly)
	case p.accept('@'):
		return p.reference(pos)
	case p.accept('#'):
		return p.constructor(pos)
	case p.accept('('):
		return p.start(bracket{form: groupForm, pos: pos}, loosest)
	case p.accept('&'):
		return p.superposition(pos)
	case p.accept('['):
		return p.startItems(listForm, pos, 0)
	case p.accept('%'):
		return p.hostCall(pos)
	case p.accept('^'):
		return p.stuck(pos)
	case p.accept('*'):
		return p.add(Any, pos, 0, 0)
	}
	p.expected("a term", hintAtom)
	return None
}

func (p *hvm4Parser) closeGroup(pos Pos) {
	if p.sees(nameChar) {
		p.expected("')'", hintCall)
	}
	p.close(')', pos)
}

// hasItem reports whether another item of a list is next. If not, it consumes the
// closing bracket of the list, which began at start.
func (p *hvm4Parser) hasItem(closer byte, start Pos) bool {
	switch p.peek() {
	case 0, ')', ']', '}', ';', '=':
		p.close(closer, start)
		return false
	}
	return true
}

func (p *hvm4Parser) constructor(pos Pos) NodeID {
	name := p.readName(hintConstruct)
	if !p.accept('{') {
		return p.add(Ctr, pos, 0, name)
	}
	return p.startItems(constructorForm, pos, name)
}

func (p *hvm4Parser) hostCall(pos Pos) NodeID {
	name, arity := p.host(pos)
	if !p.accept('(') {
		p.expected("'('", "a host function is called as %name(arguments)")
	}
	base := len(p.operands)
	for p.hasItem(')', pos) {
		p.push(p.term())
		p.accept(',')
	}
	arguments := p.pop(base)
	if len(arguments) != arity {
		p.failArity(pos, name, arity, len(arguments))
	}
	return p.add(Prim, pos, 0, name, arguments...)
}

func (p *hvm4Parser) stuck(pos Pos) NodeID {
	if !p.accept('(') {
		return p.add(Const, pos, 0, p.readName(hintStuck))
	}
	function := p.term()
	argument := p.term()
	p.expect(')', hintStuck)
	return p.add(Dry, pos, 0, 0, function, argument)
}

// label is a number, or a term that computes one.
type label struct {
	number uint32
	term   NodeID // None for a number
}

func (p *hvm4Parser) label(hint string) label {
	if pos := p.pos(); p.accept('(') {
		term := p.term()
		p.closeGroup(pos)
		return label{term: term}
	}
	return label{number: p.namedLabel(p.spelling(hint)), term: None}
}

// superposition reads what follows a leading &.
func (p *hvm4Parser) superposition(pos Pos) NodeID {
	if p.accept('{') {
		p.expect('}', hintHVM4Sup)
		return p.add(Era, pos, 0, 0)
	}
	label := p.label(hintHVM4Sup)
	if p.acceptText("λ") {
		return p.fork(pos, label)
	}
	p.expect('{', hintHVM4Sup)
	return p.start(bracket{form: supForm, pos: pos, value: label.number, index: int32(label.term)}, loosest)
}

func (p *hvm4Parser) sup(pos Pos, label label, left, right NodeID) NodeID {
	if label.term == None {
		return p.add(Sup, pos, label.number, 0, left, right)
	}
	return p.add(DynSup, pos, 0, 0, label.term, left, right)
}
