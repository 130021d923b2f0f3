package parse

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
)

// leastRepeated is the length from which a natural, a string or a list of numbers
// becomes a Repeat.
const leastRepeated = 8

// builtin is a constructor that has sugar.
type builtin struct {
	spelling string
	name     int32
}

// builtinOf names a constructor on first use, so that Tree.Names has only
// those that the program writes.
func (p *hvm4Parser) builtinOf(shape int) *builtin {
	b := &p.builtins[shape]
	if b.spelling == "" {
		b.spelling = ic32.BuiltinShapes()[shape].Name
		b.name = p.intern(b.spelling)
	}
	return b
}

func (p *hvm4Parser) builtin(shape int, pos Pos, fields ...NodeID) NodeID {
	return p.add(Ctr, pos, 0, p.builtinOf(shape).name, fields...)
}

// numeral reads a number, or a natural: 3n, or 3n+tail.
func (p *hvm4Parser) numeral(pos Pos) NodeID {
	value := p.digits("number", math.MaxUint32)
	if p.peek() != 'n' {
		p.advance(0)
		return p.add(Num, pos, value, 0)
	}
	units := int(min(value, MaxNesting+1))
	if !p.fits(pos, units-1) || !p.spendNaturals(pos, units) {
		return None
	}
	if p.acceptText("n+") {
		p.depth += max(units-1, 0) // the bracket counts one level itself
		return p.start(bracket{form: naturalForm, pos: pos, value: uint32(units)}, loosest)
	}
	p.advance(1)
	return p.successors(pos, units, p.builtin(ic32.ShapeZer, pos))
}

func (p *hvm4Parser) successors(pos Pos, units int, id NodeID) NodeID {
	if units >= leastRepeated {
		return p.add(Repeat, pos, uint32(units-1), 0, p.builtin(ic32.ShapeSuc, pos, id))
	}
	for range units {
		id = p.builtin(ic32.ShapeSuc, pos, id)
	}
	return id
}

func (p *hvm4Parser) spendNaturals(pos Pos, units int) bool {
	if p.naturalsLeft -= units; p.naturalsLeft < 0 {
		p.fail(pos, fmt.Sprintf("the natural literals add up to more than %d", MaxNaturalSum),
			"write a machine number, without the n, or have the program compute the natural")
	}
	return p.err == nil
}

func (p *hvm4Parser) list(pos Pos, elements []NodeID) NodeID {
	if !p.fits(pos, len(elements)-1) {
		return None
	}
	if len(elements) >= leastRepeated && p.areLatestNumbers(elements) {
		tree, first := p.tree, len(p.tree.Numbers)
		tree.Numbers = limit.Room(tree.Budget, tree.Numbers, len(elements))
		for _, element := range elements[:len(elements)-1] {
			tree.Numbers = append(tree.Numbers, tree.Nodes[element].Value)
		}
		last := tree.Nodes[elements[len(elements)-1]]
		tree.Nodes = tree.Nodes[:elements[0]]
		return p.repeatedList(pos, first, p.add(Num, last.Pos, last.Value, 0))
	}
	id := p.builtin(ic32.ShapeNil, pos)
	for _, element := range slices.Backward(elements) {
		p.tree.Budget.Tick()
		id = p.builtin(ic32.ShapeCon, pos, element, id)
	}
	return id
}

// areLatestNumbers reports whether nodes are all numbers, and the last in the tree,
// so that they can be taken out of it.
func (p *hvm4Parser) areLatestNumbers(nodes []NodeID) bool {
	for i, id := range nodes {
		if int(id) != len(p.tree.Nodes)-len(nodes)+i || p.tree.Nodes[id].Kind != Num {
			return false
		}
	}
	return true
}

// repeatedList is a list whose items but the last are in Tree.Numbers, from first on.
func (p *hvm4Parser) repeatedList(pos Pos, first int, last NodeID) NodeID {
	link := p.builtin(ic32.ShapeCon, pos, last, p.builtin(ic32.ShapeNil, pos))
	return p.add(Repeat, pos, uint32(len(p.tree.Numbers)-first), int32(first), link)
}

func (p *hvm4Parser) character(pos Pos, code uint32) NodeID {
	return p.builtin(ic32.ShapeChr, pos, p.add(Num, pos, code, 0))
}

// characterCode reads a character in single quotes.
func (p *hvm4Parser) characterCode() uint32 {
	p.at++
	code := p.quotedRune()
	if !p.accept('\'') {
		p.expected("a closing quote", `single quotes hold one character, as in 'a' or '\n'; a string is written "ab"`)
	}
	return code
}

func (p *hvm4Parser) stringLiteral(pos Pos) NodeID {
	fence := p.peek()
	p.at++
	// Measuring first refuses a string that is too long before it takes memory.
	start, length := p.at, 0
	for ; !p.done() && p.peek() != fence; length++ {
		p.quotedRune()
	}
	if p.done() {
		p.unclosed(fence, pos)
	}
	if !p.fits(pos, length-1) {
		return None
	}
	p.at = start
	defer p.advance(1)
	if tree, first := p.tree, len(p.tree.Numbers); length >= leastRepeated {
		tree.Numbers = limit.Room(tree.Budget, tree.Numbers, length)
		for range length - 1 {
			tree.Numbers = append(tree.Numbers, p.quotedRune())
		}
		return p.repeatedList(pos, first, p.character(pos, p.quotedRune()))
	}
	base := len(p.operands)
	for range length {
		p.push(p.character(pos, p.quotedRune()))
	}
	return p.list(pos, p.pop(base))
}

// quotedRune reads one character of a literal, which may be an escape.
func (p *hvm4Parser) quotedRune() uint32 {
	p.tree.Budget.Tick()
	escaped := p.peek() == '\\'
	if escaped {
		p.at++
	}
	if p.seesText("\r\n") { // a file's line endings do not change its strings
		p.at++
	}
	r, size := utf8.DecodeRuneInString(p.text[p.at:])
	p.at += size
	if escaped {
		switch r {
		case 'n':
			return '\n'
		case 't':
			return '\t'
		case 'r':
			return '\r'
		case '0':
			return 0
		}
	}
	return uint32(r)
}
