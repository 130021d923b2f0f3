package parse

import (
	"math"
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
)

const hintMatch = "a match is written λ{#Name: a; 0: b; 'c': c; []: d; <>: e; 0n: f; 1n+: g; _: default}"

// openMatch says where a match begins in the text and on the two stacks.
type openMatch struct {
	pos                Pos
	patterns, handlers int
}

func (p *hvm4Parser) openMatch(pos Pos) openMatch {
	return openMatch{pos, len(p.patterns), len(p.operands)}
}

func (p *hvm4Parser) hasPatterns(m openMatch) bool { return len(p.patterns) > m.patterns }

// match starts on what follows "λ{". A default that is just another match is merged
// with it: λ{0: a; λ{1: b}} makes the one node λ{0: a; 1: b}.
func (p *hvm4Parser) match(pos Pos) NodeID {
	p.start(bracket{form: caseForm, pos: pos, index: int32(len(p.matches))}, loosest)
	p.matches = limit.Push(p.tree.Budget, p.matches, p.openMatch(pos))
	return p.nextHandler()
}

// nextHandler reads up to a handler and returns None, or finishes the match.
func (p *hvm4Parser) nextHandler() NodeID {
	for b := &p.brackets[len(p.brackets)-1]; ; {
		if pattern, found := p.pattern(); found {
			p.expect(':', hintMatch)
			p.patterns = limit.Push(p.tree.Budget, p.patterns, pattern)
			return None
		}
		if p.done() || p.peek() == '}' {
			return p.finishMatch()
		}
		if p.accept('_') {
			p.expect(':', hintMatch)
		}
		inner := p.openMatch(p.pos())
		if !p.hasPatterns(p.matches[len(p.matches)-1]) || !p.acceptMatchOpening() {
			b.form = defaultForm
			return None
		}
		p.matches = limit.Push(p.tree.Budget, p.matches, inner)
		p.fits(inner.pos, len(p.matches)-int(b.index)-2)
	}
}

func (p *hvm4Parser) finishMatch() NodeID {
	b := p.end()
	chain := p.matches[b.index:]
	for _, inner := range slices.Backward(chain[1:]) {
		p.step()
		p.close('}', inner.pos)
		if next := p.peek(); !p.hasPatterns(inner) || next != '}' && next != ';' {
			p.push(p.expression(p.mat(inner)))
		}
		p.accept(';')
	}
	p.close('}', b.pos)
	p.matches = p.matches[:b.index]
	return p.mat(chain[0])
}

func (p *hvm4Parser) acceptMatchOpening() bool {
	start := p.at
	if p.acceptText("λ") && p.accept('{') {
		return true
	}
	p.at = start
	return false
}

// mat makes the node of a match from its patterns and handlers, and pops them.
func (p *hvm4Parser) mat(m openMatch) NodeID {
	handlers := p.pop(m.handlers)
	if len(handlers) == 0 {
		return p.add(Era, m.pos, 0, 0)
	}
	t := p.tree
	const bytesPerPattern = 24
	patterns := p.patterns[m.patterns:]
	t.Budget.Charge(len(patterns)*bytesPerPattern + allocationSlack)
	t.Matches = limit.Push(t.Budget, t.Matches, append([]ic32.Pattern(nil), patterns...))
	p.patterns = p.patterns[:m.patterns]
	return p.add(Mat, m.pos, 0, int32(len(t.Matches)-1), handlers...)
}

// pattern reads a pattern if one is next.
func (p *hvm4Parser) pattern() (_ ic32.Pattern, found bool) {
	switch {
	case p.accept('#'):
		return ic32.Pattern{Constructor: p.spelling(hintMatch)}, true
	case p.peek() == '\'':
		return ic32.Pattern{Number: p.characterCode()}, true
	case p.acceptText("[]"):
		return p.builtinPattern(ic32.ShapeNil), true
	case p.acceptText("<>"):
		return p.builtinPattern(ic32.ShapeCon), true
	case p.sees(digit):
		return p.numeralPattern()
	}
	return ic32.Pattern{}, false
}

func (p *hvm4Parser) numeralPattern() (_ ic32.Pattern, found bool) {
	start := p.at
	number := p.number("number", math.MaxUint32)
	switch {
	case p.peek() == ':':
		return ic32.Pattern{Number: number}, true
	case number == 0 && !p.seesText("n+") && p.accept('n'):
		return p.builtinPattern(ic32.ShapeZer), true
	case number == 1 && p.acceptText("n+"):
		return p.builtinPattern(ic32.ShapeSuc), true
	case p.err == nil:
		p.at = start // the number is no pattern, but the start of the default
	}
	return ic32.Pattern{}, false
}

func (p *hvm4Parser) builtinPattern(shape int) ic32.Pattern {
	return ic32.Pattern{Constructor: p.builtinOf(shape).spelling}
}
