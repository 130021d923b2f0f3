package parse

import (
	"fmt"
	"math"
	"strconv"

	"github.com/ic/ic/internal/limit"
)

// parser holds what the two syntaxes share. The first error moves the scanner to
// the end of the input. Every rule then returns soon, with a meaningless node, so
// rules need not check for errors after each call.
type parser struct {
	scanner
	opts   Options
	tree   *Tree
	err    *Error
	errPos Pos // where err is, unless it is about a whole file
	// explained says that the hint of err names the cause, so no guess may replace it.
	explained bool

	nameStart class // the bytes with which a name may begin
	names     nameTable
	symbols   []symbol  // one for each of Tree.Names
	bindings  []binding // one for each of Tree.Binders
	// firstBinder is the first binder of the definition or main term being read.
	firstBinder int32
	refs        []NodeID // Ref nodes, whose Index is a name until link makes it a definition
	operands    []NodeID // a stack of the children of unfinished nodes
	depth       int
	steps       uint8

	sourceBase Pos // where the last of the given sources begins
	longLabels map[string]uint32
	read       readFiles

	earlier  *Definitions       // nil unless the source is an entry
	recalled map[*keptFile]file // the files of earlier entries, with their positions in this tree

	sizeLeft     int
	naturalsLeft int
	includesLeft int
}

// Estimates for the budget: the bytes of an entry in a map of strings, and those
// by which Go rounds a small allocation up.
const (
	mapEntrySize    = 64
	allocationSlack = 8
)

func newParser(opts Options) *parser {
	p := &parser{
		opts:         opts,
		tree:         &Tree{Syntax: opts.Syntax, Main: None, Budget: opts.Budget},
		nameStart:    letter,
		names:        newNameTable(),
		longLabels:   map[string]uint32{},
		sizeLeft:     MaxSourceSize,
		naturalsLeft: MaxNaturalSum,
		includesLeft: MaxIncludes,
	}
	if opts.Syntax == IC {
		p.nameStart |= sigil
	}
	return p
}

// step does the job of Budget.Tick. With poll kept apart it is small enough to be
// inlined, which saves a twentieth of the time of parsing.
func (p *parser) step() {
	if p.steps++; p.steps == 0 {
		p.poll()
	}
}

//go:noinline
func (p *parser) poll() { p.tree.Budget.Poll() }

// expect consumes c, which must be next. The hint shows the construct's form.
func (p *parser) expect(c byte, hint string) {
	if !p.accept(c) {
		p.expected(quote(c), hint)
	}
}

// close consumes the bracket that closes the construct that began at start.
func (p *parser) close(closer byte, start Pos) {
	if !p.accept(closer) {
		p.unclosed(closer, start)
	}
}

// spelling reads a name as text.
func (p *parser) spelling(hint string) string {
	if !p.sees(p.nameStart) {
		if p.sees(nameChar) {
			hint = "a name begins with a letter; " + hint
		}
		p.expected("a name", hint)
	}
	return p.word()
}

// readName reads a name, and returns its index.
func (p *parser) readName(hint string) int32 { return p.intern(p.spelling(hint)) }

// digits reads a number up to limit, and stops right after its last digit.
func (p *parser) digits(what string, limit uint32) uint32 {
	start, value := p.at, uint64(0)
	for ; p.sees(digit); p.at++ {
		value = min(value*10+uint64(p.peek()-'0'), math.MaxUint32+1)
	}
	if value > uint64(limit) {
		p.fail(p.base+Pos(start), "the "+what+" "+clip(p.text[start:p.at])+" is too large",
			fmt.Sprintf("the largest %s is %d", what, limit))
		return 0
	}
	return uint32(value)
}

func (p *parser) number(what string, limit uint32) uint32 {
	value := p.digits(what, limit)
	p.advance(0)
	return value
}

// host reads the name after a % at pos, and returns it with its arity.
func (p *parser) host(pos Pos) (name int32, arity int) {
	spelling := p.spelling("a host function is written %name")
	arity, known := p.opts.Hosts[spelling]
	if spelling == "log" {
		arity = 1
	} else if !known || arity < 0 {
		p.fail(pos, "unknown host function %"+clip(spelling), p.suggestHost(spelling))
	}
	return p.intern(spelling), arity
}

func (p *parser) failArity(pos Pos, name int32, arity, given int) {
	takes := strconv.Itoa(arity) + " argument"
	if arity != 1 {
		takes += "s"
	}
	p.fail(pos, fmt.Sprintf("%%%s takes %s, but is given %d", p.shown(name), takes, given),
		"call a host function with all its arguments; to pass it around, wrap it in a lambda")
}

// fits reports whether a term of so many levels may stand at the present depth.
func (p *parser) fits(pos Pos, levels int) bool {
	if p.depth+levels > MaxNesting {
		p.failNesting(pos)
	}
	return p.err == nil
}

func (p *parser) failNesting(pos Pos) {
	if p.err == nil {
		p.fail(pos, fmt.Sprintf("the term is nested more than %d deep", MaxNesting),
			"split it into definitions, or have the program compute it")
	}
}

// reserve makes room for the nodes that a typical text of this size yields. The
// text may be one huge comment, so the guess gets only a small part of the budget.
func (p *parser) reserve(size int) {
	const bytesPerNode = 28 // with its edge
	nodes := int(p.tree.Budget.Spare(int64(min(size/3, 4<<20))*bytesPerNode) / bytesPerNode)
	p.tree.Nodes, p.tree.Edges = limit.Room(p.tree.Budget, p.tree.Nodes, nodes), limit.Room(p.tree.Budget, p.tree.Edges, nodes)
}

// add does what Tree.Add does, but faster, since it fills the node in place.
func (p *parser) add(kind Kind, pos Pos, value uint32, index int32, children ...NodeID) NodeID {
	t := p.tree
	if len(t.Nodes) == cap(t.Nodes) || len(t.Edges)+len(children) > cap(t.Edges) {
		t.Nodes, t.Edges = limit.Room(p.tree.Budget, t.Nodes, 1), limit.Room(p.tree.Budget, t.Edges, len(children))
	}
	id := len(t.Nodes)
	t.Nodes = t.Nodes[:id+1]
	node := &t.Nodes[id]
	node.Kind, node.Pos, node.Value, node.Index = kind, pos, value, index
	node.First, node.Count = int32(len(t.Edges)), int32(len(children))
	//lint:ignore S1011 A node has too few children to repay a call of memmove.
	for _, child := range children {
		t.Edges = append(t.Edges, child)
	}
	return NodeID(id)
}

func (p *parser) push(operand NodeID) { p.operands = limit.Push(p.tree.Budget, p.operands, operand) }

// pop removes the operands from base up. They are valid until the next push.
func (p *parser) pop(base int) []NodeID {
	operands := p.operands[base:]
	p.operands = p.operands[:base]
	return operands
}

// apply applies a function to each argument in turn.
func (p *parser) apply(pos Pos, label uint32, function NodeID, arguments []NodeID) NodeID {
	if p.fits(pos, len(arguments)) {
		for _, argument := range arguments {
			p.step()
			function = p.add(App, pos, label, 0, function, argument)
		}
	}
	return function
}
