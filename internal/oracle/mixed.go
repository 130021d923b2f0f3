package oracle

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// ErrEscapes says that a function's variable leaves a function that is copied, so
// that a true copy has no meaning.
var ErrEscapes = errors.New("a variable escapes its function")

// Mixed gives the first collapsed results of a program that has both repeated
// variables and written dups, in order. It has no ===, ↑ or ~>.
//
// It never makes a dup. A repeated variable is an entry in an environment, as in
// [Program.Lambda], and so a true copy. A side of a dup is a projection, which
// takes its own side of each outermost superposition with that label. For a
// function f, that is
//
//	λx. side((f &L{x,⊥}))
//
// which is what DUP-LAM gives, unless ⊥ is read.
func (p *Program) Mixed(first, fuel int) ([]string, error) {
	e := &projector{Program: p, budget: budget{left: fuel}, unscoped: map[*term][]*variable{}}
	for _, root := range p.roots() {
		e.findUnscoped(root)
	}
	var lines []string
	for queue := []*lazy{e.delay(p.main, nil)}; len(queue) > 0 && len(lines) < first && e.err == nil; queue = queue[1:] {
		switch v := e.lift(queue[0]); v.kind {
		case sup:
			queue = append(queue, v.parts...)
		case era:
		default:
			if result := e.quote(v); e.err == nil {
				lines = append(lines, p.show(result))
			}
		}
	}
	return lines, e.err
}

type projector struct {
	*Program
	budget
	// unscoped has each variable that is used out of scope, at the least term that
	// holds both its binder and its use.
	unscoped map[*term][]*variable
}

// lazy is a value that is computed at most once.
type lazy struct {
	compute func() *head
	value   *head
	busy    bool
}

// head is a weak head normal form. A function has call, and any other has parts,
// which stand for the children of its term.
type head struct {
	*term
	call  func(*lazy) *head
	parts []*lazy
}

type environment struct {
	x        *variable
	value    *lazy
	unscoped bool
	outer    *environment
}

func (env *environment) find(x *variable) *environment {
	for env != nil && env.x != x {
		env = env.outer
	}
	return env
}

func later(compute func() *head) *lazy { return &lazy{compute: compute} }

func now(v *head) *lazy { return &lazy{value: v} }

// findUnscoped returns the variables that a term uses but does not bind, and the reverse.
func (e *projector) findUnscoped(t *term) (free, unused map[*variable]bool) {
	free, unused = map[*variable]bool{}, map[*variable]bool{}
	for i, kid := range t.kids {
		kidFree, kidUnused := e.findUnscoped(kid)
		for _, x := range t.vars {
			if i == len(t.kids)-1 {
				kidUnused[x] = !kidFree[x]
				delete(kidFree, x)
			}
		}
		maps.Copy(free, kidFree)
		maps.Copy(unused, kidUnused)
	}
	if t.kind == occurrence {
		free[t.vars[0]] = true
	}
	for x := range free {
		if unused[x] {
			e.unscoped[t] = append(e.unscoped[t], x)
			delete(free, x)
		}
	}
	return free, unused
}

// failed ends the evaluation, and gives a value that ends every rule.
func (e *projector) failed(err error) *head {
	e.fail(err)
	return &head{term: node(era)}
}

func (e *projector) unsupported(what string) *head {
	return e.failed(fmt.Errorf("%w: %s", ErrUnsupported, what))
}

func (e *projector) force(l *lazy) *head {
	switch {
	case !e.spend():
		return e.failed(ErrFuel)
	case l.value != nil:
	case l.compute == nil, l.busy:
		return e.unsupported("a variable is read before it is set")
	default:
		l.busy = true
		l.value = l.compute()
	}
	return l.value
}

func (e *projector) delay(t *term, env *environment) *lazy {
	return later(func() *head { return e.eval(t, env) })
}

// bind gives a variable its value. One that is used out of scope can have only one.
func (e *projector) bind(env *environment, x *variable, value *lazy) *environment {
	slot := env.find(x)
	if slot == nil || !slot.unscoped {
		return &environment{x: x, value: value, outer: env}
	}
	if slot.value.compute != nil {
		e.fail(ErrEscapes)
	}
	slot.value.compute = func() *head { return e.force(value) }
	return env
}

func (e *projector) eval(t *term, env *environment) *head {
	for _, x := range e.unscoped[t] {
		env = &environment{x, &lazy{}, true, env}
	}
	v := &head{term: t}
	for _, kid := range t.kids {
		v.parts = append(v.parts, e.delay(kid, env))
	}
	switch {
	case !e.spend():
		return e.failed(ErrFuel)
	case t.kind == occurrence && env.find(t.vars[0]) != nil:
		return e.force(env.find(t.vars[0]).value)
	case t.kind == ref:
		return e.eval(e.defs[t.name], nil)
	case t.kind == let:
		return e.eval(t.kids[1], e.bind(env, t.vars[0], v.parts[0]))
	case t.kind == dup:
		for side, x := range t.vars {
			env = e.bind(env, x, e.project(v.parts[0], projection{label: t.number, side: side}))
		}
		return e.eval(t.kids[1], env)
	case t.kind == lam && t.number == 0:
		return &head{term: node(lam), call: func(x *lazy) *head { return e.eval(t.kids[0], e.bind(env, t.vars[0], x)) }}
	case t.kind == app && t.number == 0, t.is(suc, swi, op, and, or, dynSup, dynDup):
		return e.eliminate(v)
	case t.is(num, era, sup, ctr, mat, noCase, use):
		return v
	}
	return e.unsupported(string(t.kind))
}

// projection is one side of a dup. One that lifts a superposition out of a result
// leaves the variables of functions alone.
type projection struct {
	label  uint32
	side   int
	result bool
}

func (e *projector) project(l *lazy, p projection) *lazy {
	return later(func() *head {
		v := e.force(l)
		if p.result {
			v = e.open(v)
		}
		switch {
		case v.kind == sup && v.number == p.label:
			return e.force(v.parts[p.side])
		case v.call != nil:
			return &head{term: v.term, call: func(x *lazy) *head {
				other := later(func() *head { return e.failed(ErrEscapes) })
				both := &head{term: numbered(sup, p.label), parts: []*lazy{other, other}}
				both.parts[p.side] = x
				return e.force(e.project(now(v.call(now(both))), p))
			}}
		}
		projected := &head{term: v.term}
		for _, part := range v.parts {
			projected.parts = append(projected.parts, e.project(part, p))
		}
		return projected
	})
}

// split lifts the superposition that is part i of v, and goes on with each side.
func (e *projector) split(v *head, i int, result bool, next func(*head) *head) *head {
	lifted := e.force(v.parts[i])
	both := &head{term: lifted.term}
	for side, part := range lifted.parts {
		one := &head{term: v.term}
		for _, other := range v.parts {
			one.parts = append(one.parts, e.project(other, projection{lifted.number, side, result}))
		}
		one.parts[i] = part
		both.parts = append(both.parts, later(func() *head { return next(one) }))
	}
	return both
}

func (e *projector) apply(function *lazy, arguments ...*lazy) *head {
	v := e.force(function)
	for _, argument := range arguments {
		v = e.eliminate(&head{term: node(app), parts: []*lazy{now(v), argument}})
	}
	return v
}

// eliminate reduces a term that needs the value of its first part, and perhaps then
// of its second.
func (e *projector) eliminate(v *head) *head {
	first, strict := e.force(v.parts[0]), 0
	if v.kind == app && first.is(mat, use) || v.kind == op && first.kind == num {
		strict = 1
	}
	switch operand := e.force(v.parts[strict]); {
	case operand.kind == era:
		return operand
	case operand.kind == sup:
		return e.split(v, strict, false, e.eliminate)
	case v.kind == app:
		return e.application(v, first, operand)
	case operand.kind == num:
		return e.onNumber(v, first.number, operand.number)
	case e.hvm4, v.kind == swi && slices.Contains(slices.Collect(maps.Values(e.recursive())), true):
		return e.unsupported("a stuck " + string(v.kind))
	}
	return v
}

func (e *projector) application(v, function, operand *head) *head {
	switch {
	case function.call != nil:
		return function.call(v.parts[1])
	case function.kind == noCase:
		return e.failed(errNoCase())
	case function.kind == use:
		return e.apply(function.parts[0], v.parts[1])
	case function.kind == mat && !operand.is(num, ctr):
		return e.unsupported("a stuck match")
	case function.kind == mat && function.fits(operand.term):
		return e.apply(function.parts[0], operand.parts...)
	case function.kind == mat:
		return e.apply(function.parts[1], v.parts[1])
	case e.hvm4:
		return &head{term: node(dry), parts: v.parts}
	}
	return v
}

func (e *projector) onNumber(v *head, n, second uint32) *head {
	switch {
	case v.kind == suc:
		return &head{term: number(n + 1)}
	case v.kind == op:
		return &head{term: arithmetic(v.name, n, second)}
	case v.kind == swi && n > 0:
		return e.apply(v.parts[2], now(&head{term: number(n - 1)}))
	case v.kind == and && n == 0, v.kind == or && n != 0:
		return &head{term: truth(v.kind == or)}
	case v.is(dynSup, dynDup) && n >= writtenLabels:
		return e.failed(fmt.Errorf("%w: the label %d", ErrRuntime, n))
	case v.kind == dynSup:
		return &head{term: numbered(sup, n), parts: v.parts[1:]}
	case v.kind == dynDup:
		return e.apply(v.parts[2], e.project(v.parts[1], projection{label: n}), e.project(v.parts[1], projection{label: n, side: 1}))
	}
	return e.force(v.parts[1])
}

// open makes a function part of a result: its one part is its body, for an atom.
func (e *projector) open(v *head) *head {
	if v.call == nil {
		return v
	}
	x := &variable{}
	return &head{term: binding(lam, x), parts: []*lazy{later(func() *head { return v.call(now(&head{term: mention(x)})) })}}
}

// lift gives an erasure, a superposition, or a value that holds neither.
func (e *projector) lift(l *lazy) *head {
	v := e.open(e.force(l))
	if v.kind == sup {
		return v
	}
	lifted := &head{term: v.term}
	for _, part := range v.parts {
		inner := e.lift(part)
		if lifted.parts = append(lifted.parts, now(inner)); inner.kind == era {
			return inner
		}
	}
	if i := slices.IndexFunc(lifted.parts, func(part *lazy) bool { return part.value.kind == sup }); i >= 0 {
		return e.split(lifted, i, true, func(side *head) *head { return side })
	}
	return lifted
}

func (e *projector) quote(v *head) *term {
	quoted := v.with()
	for _, part := range v.parts {
		quoted.kids = append(quoted.kids, e.quote(e.force(part)))
	}
	return quoted
}
