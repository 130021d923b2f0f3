package oracle

import (
	"fmt"
	"slices"
)

// neutral reports whether t is a name, an atom, or one of them applied.
func (m *machine) neutral(t *term) bool {
	return t.is(constant, dry) || t.kind == occurrence && m.collapsing
}

// scrutinee reduces the second child of t, looking through each ~>.
func (m *machine) scrutinee(t *term) *term {
	for m.operand(t, 1).kind == red && m.err == nil {
		t.kids[1] = t.kids[1].kids[1]
	}
	return t.kids[1]
}

// applicationHVM4 reduces t, whose function is reduced and is no lambda.
func (m *machine) applicationHVM4(t *term) *term {
	function := t.kids[0]
	switch {
	case function.kind == noCase:
		m.fail(errNoCase())
	case function.kind == red:
		return m.applyRed(t)
	case function.is(mat, use):
		return m.match(t)
	case function.is(num, ctr) || m.neutral(function):
		return node(dry, t.kids...)
	}
	return nil
}

func errNoCase() error { return fmt.Errorf("%w: no case matches", ErrRuntime) }

// match reduces a match or use applied.
//
//	λ{#K:h; m}(#K{a,b})  h(a,b)
//	λ{#K:h; m}(#L{a,b})  m(#L{a,b})
//	λ{f}(x)              f(x)
func (m *machine) match(t *term) *term {
	cases, value := t.kids[0], m.scrutinee(t)
	switch {
	case m.err != nil || value.kind == occurrence && !m.collapsing:
	case value.is(era, sup, inc):
		return m.pass(t, 1, cases.kind)
	case cases.kind == use:
		m.count(use, "VAL")
		return apply(cases.kids[0], value)
	case value.is(num, ctr):
		m.count(mat, value.kind)
		if cases.fits(value) {
			return apply(cases.kids[0], value.kids...)
		}
		return apply(cases.kids[1], value)
	case m.neutral(value):
		return node(dry, cases, value)
	}
	return nil
}

// twice copies a term with a label that nothing else has.
func (m *machine) twice(t *term) (left, right *term) {
	const firstFresh = 1 << 31
	m.labels++
	return split(t, floating{label: firstFresh + m.labels})
}

// applyRed reduces (f ~> g)(x). The name f follows each argument that g takes.
func (m *machine) applyRed(t *term) *term {
	guarded, argument := t.kids[0], t.kids[1]
	name, body := guarded.kids[0], m.operand(guarded, 1)
	switch {
	case m.err != nil:
	case body.is(era, sup, inc):
		return apply(m.pass(guarded, 1, red), argument)
	case body.is(lam, red):
		m.count(red, body.kind)
		left, right := m.twice(argument)
		return node(red, apply(name, left), apply(body, right))
	case body.kind == noCase:
		m.fail(errNoCase())
	case body.is(mat, use):
		return m.matchRed(t)
	case m.collapsing || body.is(ctr, constant, dry):
		return node(dry, guarded, argument)
	}
	return nil
}

// matchRed reduces (f ~> cases)(x), which gives f(x) if the cases are stuck.
func (m *machine) matchRed(t *term) *term {
	name, cases, value := t.kids[0].kids[0], t.kids[0].kids[1], m.scrutinee(t)
	switch {
	case m.err != nil || value.kind == occurrence && !m.collapsing:
		return nil
	case value.is(era, sup, inc):
		return m.pass(t, 1, red+"-"+cases.kind)
	case m.neutral(value) || cases.kind == mat && !value.is(num, ctr):
		return node(dry, name, value)
	}
	m.count(red, cases.kind)
	switch {
	case cases.kind == use:
		left, right := m.twice(value)
		return node(red, apply(name, left), apply(cases.kids[0], right))
	case !cases.fits(value):
		return apply(node(red, name, cases.kids[1]), value)
	}
	// (λa.λb.f(#K{a,b}) ~> h)(a,b)
	rebuilt := value.with()
	for range value.kids {
		rebuilt.kids = append(rebuilt.kids, mention(&variable{}))
	}
	name = apply(name, rebuilt)
	for _, field := range slices.Backward(rebuilt.kids) {
		name = binding(lam, field.vars[0], name)
	}
	return apply(node(red, name, cases.kids[0]), value.kids...)
}

// operate reduces an operator whose left operand is the number n.
func (m *machine) operate(t *term, n uint32) *term {
	switch right := m.scrutinee(t); right.kind {
	case era, sup, inc:
		return m.pass(t, 1, op+"-"+num)
	case num:
		m.count(op, num)
		return arithmetic(t.name, n, right.number)
	}
	return nil
}

// equality reduces ===, whose left operand is reduced.
func (m *machine) equality(t *term) *term {
	left, right := t.kids[0], t.kids[1]
	if left.kind != wildcard {
		right = m.operand(t, 1)
	}
	switch {
	case m.err != nil:
		return nil
	case left.kind == wildcard || right.kind == wildcard:
		m.count(eql, wildcard)
		return number(1)
	case right.is(era, sup, inc):
		return m.pass(t, 1, eql+"-RIGHT")
	case !m.collapsing && (left.kind == occurrence || right.kind == occurrence):
		return nil
	case !alike(left, right):
		m.count(eql, "NOT")
		return number(0)
	}
	m.count(eql, left.kind)
	if left.kind == lam {
		m.names++
		name := numbered(constant, m.names)
		return t.with(m.substitute(left, name), m.substitute(right, name))
	}
	var parts []*term
	for i := range left.kids {
		parts = append(parts, t.with(left.kids[i], right.kids[i]))
	}
	switch {
	case len(parts) == 0:
		return number(1)
	case left.kind == ctr && left.name == "SUC" && len(parts) == 1:
		return node(inc, parts[0])
	case left.kind == ctr && left.name == "CON" && len(parts) == 2:
		return node(inc, operation(".&.", parts[0], node(inc, parts[1])))
	}
	all := parts[0]
	for _, part := range parts[1:] {
		all = operation(".&.", all, part)
	}
	return all
}

// alike reports whether === goes on to the children of two reduced terms.
func alike(left, right *term) bool {
	// In HVM4 a missing default is the number 0.
	if left.kind == noCase {
		left = number(0)
	}
	if right.kind == noCase {
		right = number(0)
	}
	return left.sameHead(right) && left.is(num, lam, ctr, mat, use, constant, occurrence, dry)
}
