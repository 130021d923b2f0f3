// Package oracle gives tests a second opinion: a term-rewriting interpreter of
// the calculus, a normaliser of the λ-calculus, generators of random programs,
// and the conformance cases.
//
// Only tests import it. Apart from the parser, it shares no code with the
// runtime, so that the two are unlikely to be wrong in the same way. It is slow
// and obvious on purpose. Every evaluation has fuel and leaves its [Program]
// unchanged, and a generator's output depends only on its source of randomness.
package oracle

import (
	"errors"
	"slices"
)

// The ways in which an evaluation ends without an answer.
var (
	// ErrFuel says that the program needs too many steps or too large a term.
	ErrFuel = errors.New("out of fuel")
	// ErrCycle says that a dup's value needs that same dup.
	ErrCycle = errors.New("cycle")
	// ErrRuntime is a match with no fitting case, or a dynamic label too large.
	ErrRuntime = errors.New("runtime error")
	// ErrUnsupported says that the program is outside the evaluator's language.
	ErrUnsupported = errors.New("unsupported program")
)

// kind is a term's form, as the names of rules spell it.
type kind string

// Parentheses list the children.
const (
	occurrence kind = "VAR"
	ref        kind = "REF"
	constant   kind = "NAM"
	era        kind = "ERA"
	num        kind = "NUM"
	lam        kind = "LAM" // (body)
	app        kind = "APP" // (function, argument)
	let        kind = "LET" // (value, body), in source only
	sup        kind = "SUP" // (left, right)
	dup        kind = "DUP" // (value, body), in source only
	suc        kind = "SUC" // (number)
	swi        kind = "SWI" // (number, zero, successor)

	ctr      kind = "CTR"   // (fields...)
	mat      kind = "MAT"   // (handler, other cases); matches name, or number if name is empty
	noCase   kind = "END"   // ends a chain of cases that has no default
	allCases kind = "CASES" // (handlers..., default), while they are being lifted
	use      kind = "USE"   // (function)
	op       kind = "OP2"   // (left, right); name is the symbol
	eql      kind = "EQL"   // (left, right)
	and      kind = "AND"   // (left, right)
	or       kind = "OR"    // (left, right)
	dynSup   kind = "DSU"   // (label, left, right)
	dynDup   kind = "DDU"   // (label, value, λx₀.λx₁.body)
	inc      kind = "INC"   // (term)
	red      kind = "RED"   // (name, body)
	dry      kind = "DRY"   // (function, argument)
	wildcard kind = "ANY"
	prim     kind = "PRI" // (arguments...)
)

// writtenLabels bounds the labels that a program can write or compute.
const writtenLabels = 1 << 24

type term struct {
	kind   kind
	number uint32 // a value, label or pattern
	name   string
	kids   []*term
	vars   []*variable // those it binds, or the one that occurs
	guard  *guard      // of a running switch, or a reference written in one
	goesOn bool        // a match whose other cases are written in the same braces
	lifted bool        // a superposition of parts of a result, so its dups are collapse's
}

// variable is a binder's identity. Its fields are for the interpreter.
type variable struct {
	value   *term     // what was substituted for it
	dup     *floating // nil if a lambda binds it
	entered bool      // collapse has made it an atom
}

func node(k kind, kids ...*term) *term { return &term{kind: k, kids: kids} }

func numbered(k kind, n uint32, kids ...*term) *term {
	return &term{kind: k, number: n, kids: kids}
}

func named(k kind, name string, kids ...*term) *term {
	return &term{kind: k, name: name, kids: kids}
}

func binding(k kind, x *variable, kids ...*term) *term {
	return &term{kind: k, vars: []*variable{x}, kids: kids}
}

func mention(x *variable) *term { return binding(occurrence, x) }

func number(n uint32) *term { return numbered(num, n) }

func truth(holds bool) *term {
	if holds {
		return number(1)
	}
	return number(0)
}

func apply(function *term, arguments ...*term) *term {
	for _, argument := range arguments {
		function = node(app, function, argument)
	}
	return function
}

// with is a copy of t that has other children.
func (t *term) with(kids ...*term) *term {
	copied := *t
	copied.kids = kids
	return &copied
}

func (t *term) is(kinds ...kind) bool { return slices.Contains(kinds, t.kind) }

// sameHead reports whether two terms differ at most in their children.
func (t *term) sameHead(u *term) bool {
	return t.kind == u.kind && t.number == u.number && t.name == u.name &&
		len(t.kids) == len(u.kids) && (t.kind != occurrence || t.vars[0] == u.vars[0])
}

// fits reports whether the first case of a match takes a number or constructor.
func (t *term) fits(value *term) bool { return t.name == value.name && t.number == value.number }

// walk visits t and then its children, following substitutions.
func (t *term) walk(visit func(*term)) {
	t = t.resolved()
	visit(t)
	for _, kid := range t.kids {
		kid.walk(visit)
	}
}

func (t *term) resolved() *term {
	for t.kind == occurrence && t.vars[0].value != nil {
		t = t.vars[0].value
	}
	return t
}

// occurrences lists the places where each variable is used.
func (t *term) occurrences() map[*variable][]*term {
	found := map[*variable][]*term{}
	t.walk(func(u *term) {
		if u.kind == occurrence {
			found[u.vars[0]] = append(found[u.vars[0]], u)
		}
	})
	return found
}

// arithmetic computes a numeric operator.
func arithmetic(symbol string, a, b uint32) *term {
	if b == 0 && (symbol == "/" || symbol == "%") {
		return number(0)
	}
	switch symbol {
	case "+":
		return number(a + b)
	case "-":
		return number(a - b)
	case "*":
		return number(a * b)
	case "/":
		return number(a / b)
	case "%":
		return number(a % b)
	case "&&":
		return number(a & b)
	case "||":
		return number(a | b)
	case "^":
		return number(a ^ b)
	case "<<":
		return number(a << (b % 32))
	case ">>":
		return number(a >> (b % 32))
	case "~":
		return number(^b)
	case "==":
		return truth(a == b)
	case "!=":
		return truth(a != b)
	case "<":
		return truth(a < b)
	case "<=":
		return truth(a <= b)
	case ">":
		return truth(a > b)
	default:
		return truth(a >= b)
	}
}
