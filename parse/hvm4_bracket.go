package parse

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
)

// form is a construct of HVM4's that ends in, or encloses, other terms.
type form uint8

const (
	groupForm       form = iota // (term)
	callForm                    // function(items)
	constructorForm             // #Name{items}
	listForm                    // [items]
	supForm                     // &L{left, right}
	infixForm                   // left operator right
	incrementForm               // ↑atom
	naturalForm                 // 3n+tail
	caseForm                    // λ{pattern: handler; …
	defaultForm                 // … default}
	bodyForm                    // the body of a run of lambdas, lets and dups
)

// bracket is a form whose terms are being read. Brackets have a stack of their
// own, so that a level of nesting costs a few words and no frame of Go's.
type bracket struct {
	form form
	kind Kind // the node that an infixForm makes
	pos  Pos
	// value is an operator, a label or a count of units. index is a function, a
	// left operand, a name, a label's term, or the first wrapper or match.
	value uint32
	index int32
	base  int32   // where its terms begin among the operands
	outer operand // the state of the expression around it, restored when it closes
}

// operand is the state of the expression being read.
type operand struct {
	floor    precedence // it takes operators from this precedence up
	suffixes int32      // the calls and operators so far, each of which nests the term one deeper
}

// expression reads a term, or the rest of one that begins with id.
func (p *hvm4Parser) expression(id NodeID) NodeID {
	if p.stack.Full() {
		return p.expressionOnNewStack(id)
	}
	p.stack.Enter()
	outer, base := p.operand, len(p.brackets)
	p.operand = operand{}
	p.depth++
	for p.err == nil {
		if p.step(); id == None {
			if p.fits(p.pos(), -1) {
				id = p.atom()
			}
		} else if rest, found := p.suffix(id); found {
			id = rest
		} else if len(p.brackets) > base {
			id = p.resume(id)
		} else {
			break
		}
	}
	p.depth--
	p.operand = outer
	p.stack.Leave()
	return id
}

// expressionOnNewStack is a function of its own because the closure moves id to Go's
// heap. Inside expression, that would cost an allocation on every call.
func (p *hvm4Parser) expressionOnNewStack(first NodeID) (id NodeID) {
	p.stack.Extend(func() { id = p.expression(first) })
	return id
}

// start opens a bracket. It returns None, which tells expression to read a term.
func (p *hvm4Parser) start(b bracket, floor precedence) NodeID {
	b.base, b.outer = int32(len(p.operands)), p.operand
	p.brackets, p.operand = limit.Push(p.tree.Budget, p.brackets, b), operand{floor: floor}
	p.depth++
	return None
}

// startItems opens a bracket around any number of terms.
func (p *hvm4Parser) startItems(form form, pos Pos, index int32) NodeID {
	p.start(bracket{form: form, pos: pos, index: index}, loosest)
	return p.nextItem()
}

// resume gives the innermost bracket a term, and reads the text after it. It
// returns the bracket's node, or None if another term is due.
func (p *hvm4Parser) resume(term NodeID) NodeID {
	p.push(term)
	p.operand = operand{}
	switch b := &p.brackets[len(p.brackets)-1]; b.form {
	case callForm, constructorForm, listForm:
		p.accept(',')
		return p.nextItem()
	case supForm:
		if p.accept(','); len(p.operands) == int(b.base)+1 {
			return None
		}
		p.close('}', b.pos)
	case caseForm:
		p.accept(';')
		return p.nextHandler()
	case defaultForm:
		p.accept(';')
		return p.finishMatch()
	case groupForm:
		p.closeGroup(b.pos)
	}
	return p.finish()
}

func (p *hvm4Parser) nextItem() NodeID {
	b := &p.brackets[len(p.brackets)-1]
	if p.hasItem([...]byte{callForm: ')', constructorForm: '}', listForm: ']'}[b.form], b.pos) || p.err != nil {
		return None
	}
	return p.finish()
}

// end closes the innermost bracket.
func (p *hvm4Parser) end() bracket {
	b := p.brackets[len(p.brackets)-1]
	p.brackets, p.operand = p.brackets[:len(p.brackets)-1], b.outer
	p.depth--
	return b
}

// finish closes the innermost bracket, and returns its node.
func (p *hvm4Parser) finish() NodeID {
	b := p.end()
	switch terms := p.pop(int(b.base)); b.form {
	case callForm:
		return p.apply(b.pos, 0, NodeID(b.index), terms)
	case constructorForm:
		return p.add(Ctr, b.pos, 0, b.index, terms...)
	case listForm:
		return p.list(b.pos, terms)
	case supForm:
		return p.sup(b.pos, label{b.value, NodeID(b.index)}, terms[0], terms[1])
	case infixForm:
		if b.kind == Ctr {
			return p.builtin(ic32.ShapeCon, b.pos, NodeID(b.index), terms[0])
		}
		return p.add(b.kind, b.pos, b.value, 0, NodeID(b.index), terms[0])
	case incrementForm:
		return p.add(Inc, b.pos, 0, 0, terms[0])
	case naturalForm:
		p.depth -= max(int(b.value)-1, 0)
		return p.successors(b.pos, int(b.value), terms[0])
	case bodyForm:
		return p.wrap(int(b.index), terms[0])
	default:
		return terms[0]
	}
}
