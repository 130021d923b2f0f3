package oracle

import "fmt"

// Lambda gives the printed normal form of a plain program in either syntax, as
// the λ-calculus has it. Fuel bounds both the steps and the size of the answer.
//
// It finds the same normal forms as normal order, but keeps arguments in
// environments and evaluates each at most once.
func (p *Program) Lambda(fuel int) (string, error) {
	n := p.normaliser(fuel)
	answer := n.quote(&thunk{term: p.main})
	if n.err != nil {
		return "", n.err
	}
	return p.show(answer), nil
}

type normaliser struct {
	*Program
	budget
	folded map[string]bool // the definitions that stay references in a stuck switch
	raised int             // the ↑ around the value being found
}

func (p *Program) normaliser(fuel int) *normaliser {
	return &normaliser{Program: p, budget: budget{left: fuel}, folded: p.recursive()}
}

// scope is the surroundings of a term as written.
type scope struct {
	bindings *bindings
	stuck    bool // it is in a branch of a stuck switch
}

type bindings struct {
	x     *variable
	value *thunk
	outer *bindings
}

func (s scope) bind(x *variable, value *thunk) scope {
	return scope{&bindings{x, value, s.bindings}, s.stuck}
}

type thunk struct {
	term  *term
	scope scope
	value *value
	// raised counts the ↑ that comparing lists and naturals has put around the value.
	// They do not change the answer, but each use pays to pass through them, and a
	// repeated variable can double them.
	raised int
}

// value is a weak head normal form. A lambda has a scope. Any other has args,
// which stand for the children of its head.
type value struct {
	*term
	scope scope
	args  []*thunk
}

func ready(v *value) *thunk { return &thunk{value: v} }

func atom() *value { return &value{term: mention(&variable{})} }

func (n *normaliser) force(t *thunk) *value {
	if t.value == nil {
		outer := n.raised
		n.raised = 0
		t.value = n.eval(t.term, t.scope)
		t.raised, n.raised = n.raised, outer
	}
	n.raised, n.left = n.raised+t.raised, n.left-t.raised
	return t.value
}

// failed ends the evaluation, and gives a value on which nothing acts.
func (n *normaliser) failed(err error) *value {
	n.fail(err)
	return atom()
}

func (n *normaliser) eval(t *term, s scope) *value {
	if !n.spend() {
		return atom()
	}
	v := &value{term: t, scope: s}
	for _, kid := range t.kids {
		v.args = append(v.args, &thunk{term: kid, scope: s})
	}
	switch t.kind {
	case occurrence:
		for b := s.bindings; b != nil; b = b.outer {
			if b.x == t.vars[0] {
				return n.force(b.value)
			}
		}
	case ref:
		if s.stuck && n.folded[t.name] {
			return v
		}
		return n.eval(n.defs[t.name], scope{})
	case let:
		return n.eval(t.kids[1], s.bind(t.vars[0], v.args[0]))
	case lam:
		if t.number == 0 {
			return v
		}
	case app:
		if t.number == 0 {
			return n.apply(n.force(v.args[0]), v.args[1])
		}
	case suc, swi, op, and, or:
		return n.numeric(v)
	case eql:
		return &value{term: truth(n.equal(v.args[0], v.args[1]))}
	case num, constant, ctr, mat, noCase, use, dry, wildcard:
		return v
	}
	return n.failed(fmt.Errorf("%w: this %s is not plain", ErrUnsupported, t.kind))
}

func (n *normaliser) apply(function *value, argument *thunk) *value {
	neutral := function.is(occurrence, constant, dry, num, ctr)
	switch function.kind {
	case lam:
		return n.eval(function.kids[0], function.scope.bind(function.vars[0], argument))
	case noCase:
		return n.failed(errNoCase())
	case use:
		n.force(argument)
		return n.apply(n.force(function.args[0]), argument)
	case mat:
		scrutinee := n.force(argument)
		if scrutinee.is(num, ctr) {
			if !function.fits(scrutinee.term) {
				return n.apply(n.force(function.args[1]), argument)
			}
			handler := n.force(function.args[0])
			for _, field := range scrutinee.args {
				handler = n.apply(handler, field)
			}
			return handler
		}
		neutral = scrutinee.is(occurrence, constant, dry)
	}
	stuck := &value{term: node(app), args: []*thunk{ready(function), argument}}
	if neutral && n.hvm4 {
		stuck.kind = dry
	}
	return stuck
}

// numeric reduces a term that needs its first child to be a number.
func (n *normaliser) numeric(v *value) *value {
	first := n.force(v.args[0])
	switch {
	case first.kind != num:
		if v.kind == swi {
			v.args[1].scope.stuck, v.args[2].scope.stuck = true, true
		}
	case v.kind == suc:
		return &value{term: number(first.number + 1)}
	case v.kind == swi && first.number > 0:
		return n.apply(n.force(v.args[2]), ready(&value{term: number(first.number - 1)}))
	case v.kind == op:
		if second := n.force(v.args[1]); second.kind == num {
			return &value{term: arithmetic(v.name, first.number, second.number)}
		}
	case v.kind == and && first.number == 0, v.kind == or && first.number != 0:
		return &value{term: truth(v.kind == or)}
	default:
		return n.force(v.args[1])
	}
	return v
}

// parts gives the children of a value; for a lambda, its body applied to x.
func (v *value) parts(x *value) []*thunk {
	if v.kind == lam {
		return []*thunk{{term: v.kids[0], scope: v.scope.bind(v.vars[0], ready(x))}}
	}
	return v.args
}

// pairwise reports whether the children of two values correspond.
func pairwise(a, b *value, same func(a, b *thunk) bool) bool {
	x := atom()
	left, right := a.parts(x), b.parts(x)
	for i := range min(len(left), len(right)) {
		if !same(left[i], right[i]) {
			return false
		}
	}
	return len(left) == len(right)
}

// equal is HVM4's ===.
func (n *normaliser) equal(left, right *thunk) bool {
	a := n.force(left)
	if a.kind == wildcard {
		return true
	}
	b := n.force(right)
	if b.kind == wildcard {
		return true
	}
	if a.isCtr("SUC", 1) || a.isCtr("CON", 2) {
		n.raised += len(a.kids)
	}
	return n.spend() && alike(a.with(), b.with()) && pairwise(a, b, n.equal)
}

// quote normalises all the way down.
func (n *normaliser) quote(t *thunk) *term {
	v, x := n.force(t), atom()
	normal := v.with()
	if v.kind == lam {
		normal.vars = x.vars
	}
	for _, part := range v.parts(x) {
		if n.spend() {
			normal.kids = append(normal.kids, n.quote(part))
		}
	}
	return normal
}
