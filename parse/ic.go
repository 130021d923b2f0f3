package parse

import (
	"math"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
)

const (
	hintTerm  = "a term is a name, a number, *, λx.body, (f x), {a,b}, !x = v; body, +n, ?n{…} or @name"
	hintLam   = "a lambda is written λx.body, or \\x.body"
	hintSup   = "a superposition is written &0{left,right}"
	hintLet   = "a let is written !x = value; body"
	hintDup   = "a dup is written !&0{a,b} = value; body"
	hintSwi   = "a switch is written ?n{0:zero;+:successor;}"
	hintLabel = "a label is & and a number, as in &1{a,b}, !&1{a,b} = v; body, &1λx.body or &1(f x)"
)

// icParser reads the .ic syntax. It keeps its own stack, so that a level of
// nesting costs a few words and no frame of Go's.
type icParser struct {
	*parser
	unfinished []construct
	// strays are the variables with no enclosing binder. Theirs may come later, so
	// their Index is a name until the definition or main term ends.
	strays []NodeID
	// trailing is a stack of the binders of the λs that have ended, but that on
	// paper would go on to a closing parenthesis that is still to come.
	trailing []int32
	// termStart and previousStart are the offsets of the last two closed terms.
	termStart, previousStart int
}

// construct is a node whose children are being read.
type construct struct {
	kind  Kind
	pos   Pos
	value uint32 // the label, or a Prim's arity
	index int32
	base  int32 // where its children begin among the operands
}

func (p *icParser) program() NodeID {
	for p.definition(p.closedTerm) {
	}
	id := p.mainTerm(p.closedTerm, "a program has one main term; an application is written (f x)")
	if p.err != nil {
		p.explainPaperNotation()
	}
	return id
}

// closedTerm reads the body of a definition, or the main term.
func (p *icParser) closedTerm() NodeID {
	p.firstBinder = int32(len(p.bindings))
	p.previousStart, p.termStart = p.termStart, p.at
	id := p.begin()
	for p.err == nil && len(p.unfinished) > 0 {
		if p.step(); id == None {
			id = p.begin()
		} else {
			id = p.resume(id)
		}
	}
	p.endTrailing(0)
	p.bindStrays()
	return id
}

// begin starts on a term. If the term is a leaf, it returns the node. Otherwise it
// opens a construct, reads up to the first child, and returns None.
func (p *icParser) begin() NodeID {
	pos := p.pos()
	switch c := p.peek(); {
	case classes[c]&(letter|sigil) != 0:
		return p.variable(p.intern(p.word()), pos)
	case classes[c] == digit:
		return p.add(Num, pos, p.number("number", math.MaxUint32), 0)
	case c == '*':
		p.advance(1)
		return p.add(Era, pos, 0, 0)
	case c == '@':
		p.advance(1)
		return p.reference(pos)
	case c == '+':
		p.advance(1)
		return p.start(Suc, pos, 0, 0)
	case c == '?':
		p.advance(1)
		return p.start(Swi, pos, 0, 0)
	case c == '!':
		p.advance(1)
		return p.beginLetOrDup(pos)
	}
	return p.beginLabelled(pos)
}

func (p *icParser) beginLabelled(pos Pos) NodeID {
	label, labelled := p.label()
	switch {
	case p.accept('('):
		p.start(App, pos, label, 0)
		if p.peek() == '%' {
			return p.beginPrim()
		}
	case p.acceptText("λ") || p.accept('\\'):
		binder := p.binder(hintLam)
		p.expect('.', hintLam)
		p.enter(binder, 1)
		p.start(Lam, pos, label, binder)
	case p.accept('{'):
		p.start(Sup, pos, label, 0)
	case labelled:
		p.expected("'{', '(' or 'λ' after the label", hintLabel)
	case p.peek() == '%':
		p.expected("a term", "a host function is called as (%name arguments)")
	default:
		p.expected("a term", hintTerm)
	}
	return None
}

func (p *icParser) beginLetOrDup(pos Pos) NodeID {
	label, labelled := p.label()
	if !labelled && p.peek() != '{' {
		binder := p.binder(hintLet)
		p.expect('=', hintLet)
		p.symbolOf(binder).lets++
		return p.start(Let, pos, 0, binder)
	}
	p.expect('{', hintDup)
	first := p.binder(hintDup)
	p.expect(',', hintDup)
	p.binder(hintDup)
	p.expectEach("}=", hintDup)
	return p.start(Dup, pos, label, first)
}

// beginPrim reads the %name in (%name arguments). The call takes as many arguments
// as its arity, and its result is applied to the rest: (%log a b) is ((%log a) b).
func (p *icParser) beginPrim() NodeID {
	pos := p.pos()
	p.advance(1)
	name, arity := p.host(pos)
	p.start(Prim, pos, uint32(arity), name)
	return p.resumePrim(&p.unfinished[len(p.unfinished)-1], 0)
}

func (p *icParser) resumePrim(c *construct, count int) NodeID {
	if count == int(c.value) {
		c.value = 0
		return p.finish()
	}
	if p.peek() == ')' {
		p.failArity(c.pos, c.index, int(c.value), count)
	}
	return None
}

// resume gives the innermost construct a child, and reads the text after it.
// It returns the construct's node, or None if another child is due.
func (p *icParser) resume(child NodeID) NodeID {
	c := &p.unfinished[len(p.unfinished)-1]
	p.push(child)
	count := len(p.operands) - int(c.base)
	switch c.kind {
	case App:
		return p.resumeApp(c)
	case Prim:
		return p.resumePrim(c, count)
	case Lam:
		p.leave(c.index, 1)
		p.trail(c.index)
	case Let:
		if count == 1 {
			p.endTrailing(c.pos)
			p.expect(';', hintLet)
			p.symbolOf(c.index).lets--
			p.enter(c.index, 1)
			return None
		}
		p.leave(c.index, 1)
	case Dup:
		if count == 1 {
			p.endTrailing(c.pos)
			p.expect(';', hintDup)
			p.enter(c.index, 2)
			return None
		}
		p.leave(c.index, 2)
	case Sup:
		p.endTrailing(c.pos)
		if count == 1 {
			p.expect(',', hintSup)
			return None
		}
		p.close('}', c.pos)
	case Swi:
		p.endTrailing(c.pos)
		p.expectEach([...]string{"{0:", ";+:", ";}"}[count-1], hintSwi)
		if count < 3 {
			return None
		}
	}
	return p.finish()
}

func (p *icParser) resumeApp(c *construct) NodeID {
	switch p.peek() {
	case ')':
		p.advance(1)
		p.endTrailing(c.pos)
		terms := p.end()
		return p.apply(c.pos, c.value, terms[0], terms[1:])
	case 0, ';', '}', ',', '=':
		p.unclosed(')', c.pos)
	}
	return None
}

// start opens a construct. It returns None, which tells closedTerm to read a child.
func (p *icParser) start(kind Kind, pos Pos, value uint32, index int32) NodeID {
	p.fits(pos, 1)
	p.depth++
	p.unfinished = limit.Push(p.tree.Budget, p.unfinished, construct{kind, pos, value, index, int32(len(p.operands))})
	return None
}

// end closes the innermost construct, and returns its children.
func (p *icParser) end() []NodeID {
	p.depth--
	base := p.unfinished[p.depth].base
	p.unfinished = p.unfinished[:p.depth]
	return p.pop(int(base))
}

func (p *icParser) finish() NodeID {
	c := &p.unfinished[len(p.unfinished)-1]
	return p.add(c.kind, c.pos, c.value, c.index, p.end()...)
}

func (p *icParser) label() (label uint32, labelled bool) {
	if !p.accept('&') {
		return 0, false
	}
	if !p.sees(digit) {
		p.expected("a number", hintLabel)
	}
	return p.number("label", ic32.WrittenLabels-1), true
}

func (p *icParser) expectEach(tokens, hint string) {
	for i := range len(tokens) {
		p.expect(tokens[i], hint)
	}
}
