package oracle

import (
	"fmt"
	"slices"
)

// step rewrites the head of t once. It gives nil if t is a value or is stuck.
func (m *machine) step(t *term) *term {
	switch t.kind {
	case occurrence:
		return m.read(t.vars[0])
	case ref:
		return m.expand(t)
	case prim:
		m.fail(fmt.Errorf("%w: %%%s", ErrUnsupported, t.name))
	case app, suc, swi, op, eql, and, or, dynSup, dynDup:
		if t.kind == swi {
			t.guard.busy = true
			defer func() { t.guard.busy = false }()
		}
		head := m.operand(t, 0)
		switch {
		case m.err != nil:
		case head.is(era, sup, inc):
			return m.pass(t, 0, t.kind)
		case t.kind == app:
			return m.application(t)
		case t.kind == eql:
			return m.equality(t)
		case head.kind == num:
			return m.onNumber(t, head.number)
		}
	}
	return nil
}

// expand gives a reference's definition, unless a switch around it has met no number.
func (m *machine) expand(t *term) *term {
	held := t.guard.any(func(g *guard) bool { return !g.open })
	if m.metStuckSwitch {
		m.Guarded = m.Guarded || t.guard.any(func(g *guard) bool { return g.superposed || g.busy })
	} else {
		m.Guarded = m.Guarded || held
	}
	if held {
		return nil
	}
	m.count(ref, "")
	return m.instantiate(m.defs[t.name])
}

// pass lets the erasure, superposition or ↑ at child i swallow or enclose t.
//
//	T(*, x)        *
//	T(&L{a,b}, x)  !&L{x0,x1} = x; &L{T(a,x0),T(b,x1)}
//	T(↑a, x)       ↑T(a, x)
func (m *machine) pass(t *term, i int, rule kind) *term {
	m.count(rule, t.kids[i].kind)
	if t.kind == swi && t.kids[i].kind == sup {
		t.guard.superposed = true
	}
	return distribute(t, i)
}

func distribute(t *term, i int) *term {
	through := t.kids[i]
	switch through.kind {
	case era:
		return through
	case inc:
		inner := t.with(slices.Clone(t.kids)...)
		inner.kids[i] = through.kids[0]
		return node(inc, inner)
	}
	left, right := copyNode(t, floating{label: through.number, lifting: through.lifted})
	left.kids[i], right.kids[i] = through.kids[0], through.kids[1]
	return through.with(left, right)
}

// split floats a dup like d over value, and gives its variables.
func split(value *term, d floating) (left, right *term) {
	made := &floating{label: d.label, lifting: d.lifting, value: value}
	made.vars = [2]*variable{{dup: made}, {dup: made}}
	return mention(made.vars[0]), mention(made.vars[1])
}

// copyNode gives two nodes like t, which share its children through dups like d.
func copyNode(t *term, d floating) (left, right *term) {
	left, right = t.with(make([]*term, len(t.kids))...), t.with(make([]*term, len(t.kids))...)
	for i, kid := range t.kids {
		left.kids[i], right.kids[i] = split(kid, d)
	}
	return left, right
}

// read gives what a variable stands for, if that is known or its dup can tell.
func (m *machine) read(x *variable) *term {
	switch {
	case x.value != nil:
	case x.dup != nil:
		m.duplicate(x.dup)
	case m.collapsing && !m.settled && !x.entered:
		m.fail(errUnscoped)
	}
	return x.value
}

// duplicate reduces a dup's value and, unless it is stuck, substitutes both
// variables. Collapse copies stuck terms too.
func (m *machine) duplicate(d *floating) {
	if d.busy {
		m.fail(ErrCycle)
		return
	}
	if d.walked {
		return
	}
	before, work := d.value, m.Work
	d.busy = true
	d.value = m.whnf(d.value)
	d.busy = false
	value := d.value
	stuck := value.is(occurrence, ref, app, suc, swi, op, eql, and, or, dynSup, dynDup) ||
		value.kind == constant && !m.hvm4
	if m.err != nil || stuck && !m.collapsing {
		m.Woken = m.Woken || d.waiting && (value != before || m.Work != work)
		return
	}
	m.count(dup, value.kind)
	left, right := copyNode(value, *d)
	switch {
	case value.kind == sup && value.number == d.label:
		left, right = value.kids[0], value.kids[1]
	case value.kind == lam && d.lifting:
		// It is part of a result, so both copies keep the one atom.
		value.vars[0].entered = true
	case value.kind == lam:
		x0, x1 := &variable{}, &variable{}
		left.vars, right.vars = []*variable{x0}, []*variable{x1}
		m.substitute(value, numbered(sup, d.label, mention(x0), mention(x1)))
	}
	d.vars[0].value, d.vars[1].value = left, right
}

// substitute gives a lambda's variable its value, and returns the body.
func (m *machine) substitute(lambda, value *term) *term {
	if lambda.vars[0].entered {
		m.fail(fmt.Errorf("%w: a lambda of the result is used", ErrUnsupported))
	}
	lambda.vars[0].value = value
	return lambda.kids[0]
}

// application reduces t, whose function is reduced.
//
//	&L(&Lλx.f a)  x <- a; f
//	&L(&Rλx.f a)  x <- &Lλy.z; &Rλz.&L(f &R(a y))
func (m *machine) application(t *term) *term {
	function, argument := t.kids[0], t.kids[1]
	switch {
	case function.kind == lam && function.number == t.number:
		m.count(app, lam)
		return m.substitute(function, argument)
	case function.kind == lam:
		m.count(app, "LAM-LABELS")
		y, z := &variable{}, &variable{}
		inner := binding(lam, y, mention(z))
		inner.number = t.number
		body := m.substitute(function, inner)
		outer := binding(lam, z, t.with(body, numbered(app, function.number, argument, mention(y))))
		outer.number = function.number
		return outer
	case m.hvm4:
		return m.applicationHVM4(t)
	}
	return nil
}

// onNumber reduces t, whose first child is the number n.
func (m *machine) onNumber(t *term, n uint32) *term {
	if t.kind == op {
		return m.operate(t, n)
	}
	m.count(t.kind, num)
	switch t.kind {
	case suc:
		return number(n + 1)
	case swi:
		t.guard.open = true
		if n == 0 {
			return t.kids[1]
		}
		return apply(t.kids[2], number(n-1))
	case and, or:
		if (n == 0) == (t.kind == and) {
			return truth(n != 0)
		}
		return t.kids[1]
	}
	if n >= writtenLabels {
		m.fail(fmt.Errorf("%w: the label %d", ErrRuntime, n))
	}
	if t.kind == dynSup {
		return numbered(sup, n, t.kids[1], t.kids[2])
	}
	left, right := split(t.kids[1], floating{label: n})
	return apply(t.kids[2], left, right)
}
