package oracle

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// sort is the type of a generated term. Types make most programs end, and make
// them compute instead of getting stuck.
type sort struct {
	base     base
	from, to *sort
}

type base int

const (
	function base = iota
	numeric
	church  // a numeral, which iterates a function of any type, numerals included
	untyped // any λ-term
	list    // of numbers
	shape   // #Dot, #Box{number} or #Two{shape,shape}
	peano
)

func arrow(from, to *sort) *sort { return &sort{function, from, to} }

func of(b base) *sort { return &sort{base: b} }

func (s *sort) equals(other *sort) bool {
	return s.base == other.base && (s.base != function || s.from.equals(other.from) && s.to.equals(other.to))
}

// constructor is one form of a data type.
type constructor struct {
	name   string
	fields []base
}

// constructors lists the forms of a data type, the one without fields first.
func constructors(b base) []constructor {
	switch b {
	case list:
		return []constructor{{"NIL", nil}, {"CON", []base{numeric, list}}}
	case peano:
		return []constructor{{"ZER", nil}, {"SUC", []base{peano}}}
	default:
		return []constructor{{"Dot", nil}, {"Box", []base{numeric}}, {"Two", []base{shape, shape}}}
	}
}

// known is something in scope: a variable, a definition or a recursive call.
type known struct {
	sort *sort
	make func() *term
}

type context []known

func (c context) plus(s *sort, make func() *term) context {
	return append(slices.Clip(c), known{s, make})
}

// grower builds a well-scoped program whose variables may repeat.
type grower struct {
	*rand.Rand
	Program
	AffineOptions
	impure bool // it writes superpositions, erasures and dups
	labels uint32
}

func (g *grower) chance(percent int) bool { return g.IntN(100) < percent }

func pick[T any](g *grower, choices ...T) T { return choices[g.IntN(len(choices))] }

// grow fills in the definitions and the main term.
func (g *grower) grow() {
	g.defs = map[string]*term{}
	wild := !g.hvm4 && g.chance(35)
	var c context
	for g.Definitions && len(c) < 4 && g.chance(60) {
		if wild {
			c = g.define(c, of(untyped))
		} else if g.chance(50) {
			c = g.define(c, pick(g, of(church), arrow(g.sort(1), g.sort(1))))
		} else {
			c = g.defineRecursive(c)
		}
	}
	goal := g.sort(0)
	switch {
	case wild:
		goal = of(untyped)
	case g.hvm4 && g.chance(10), !g.hvm4 && g.chance(40):
		goal = g.sort(2)
	}
	for g.Stuck && !wild && g.chance(60) {
		goal = arrow(g.sort(1), goal)
	}
	size := 20 + g.IntN(60)
	if wild {
		g.main = apply(g.build(c, goal, size/2), g.build(c, goal, size/4), g.build(c, goal, size/4))
	} else {
		g.main = g.compute(c, goal, size)
	}
}

func (g *grower) sort(depth int) *sort {
	switch {
	case depth > 0 && g.chance(50):
		return arrow(g.sort(depth-1), g.sort(depth-1))
	case g.hvm4 && g.chance(50):
		return of(pick(g, list, list, shape, peano))
	case g.chance(15):
		return of(church)
	}
	return of(numeric)
}

func (g *grower) reserve() string {
	name := fmt.Sprint("f", len(g.defs))
	g.defs[name] = nil
	return name
}

func (g *grower) define(c context, s *sort) context {
	name := g.reserve()
	g.defs[name] = g.term(c, s, 4+g.IntN(14))
	return c.plus(s, func() *term { return named(ref, name) })
}

// defineRecursive adds a definition, or two that call each other, by recursion
// on the first argument.
func (g *grower) defineRecursive(c context) context {
	over, result := numeric, g.sort(1)
	if g.hvm4 {
		over = pick(g, numeric, list, list, shape, peano)
	}
	names := []string{g.reserve()}
	if g.chance(25) {
		names = append(names, g.reserve())
	}
	for i, name := range names {
		other := names[(i+1)%len(names)]
		g.defs[name] = g.cases(c, over, result, 6+g.IntN(14), func() *term { return named(ref, other) })
	}
	return c.plus(arrow(of(over), result), func() *term { return g.bounded(named(ref, names[0]), over) })
}

// bounded keeps HVM4's arithmetic from giving a recursion a huge number.
func (g *grower) bounded(recursion *term, over base) *term {
	if !g.hvm4 || over != numeric {
		return recursion
	}
	n := &variable{}
	return binding(lam, n, apply(recursion, operation("%", mention(n), number(5))))
}

// lambda builds a function whose body has one more variable in scope.
func lambda(c context, s *sort, body func(context, *variable) *term) *term {
	x := &variable{}
	return binding(lam, x, body(c.plus(s, func() *term { return mention(x) }), x))
}

// cases builds a function that takes its argument apart. If self is not nil, the
// branches may call it on the parts.
func (g *grower) cases(c context, over base, result *sort, size int, self func() *term) *term {
	branch := func(c context, smaller ...*term) *term {
		if self == nil || len(smaller) == 0 {
			return g.term(c, result, size/2)
		}
		for _, part := range smaller {
			c = c.plus(result, func() *term { return apply(self(), part.clone()) })
		}
		// A step that is given the recursive call is likely to use it.
		return apply(g.term(c, arrow(result, result), size/2), c[len(c)-1].make())
	}
	switch {
	case !g.hvm4:
		n := &variable{}
		return binding(lam, n, node(swi, mention(n), branch(c),
			lambda(c, of(numeric), func(c context, p *variable) *term { return branch(c, mention(p)) })))
	case over == numeric:
		rest := lambda(c, of(numeric), func(c context, n *variable) *term {
			return branch(c, operation("-", mention(n), number(1)))
		})
		if g.chance(40) {
			rest = numbered(mat, 1+g.Uint32N(3), branch(c), rest)
		}
		return numbered(mat, 0, branch(c), rest)
	}
	var handler func(c context, fields []base, smaller []*term) *term
	handler = func(c context, fields []base, smaller []*term) *term {
		if len(fields) == 0 {
			return branch(c, smaller...)
		}
		return lambda(c, of(fields[0]), func(c context, x *variable) *term {
			if fields[0] == over {
				smaller = append(smaller, mention(x))
			}
			return handler(c, fields[1:], smaller)
		})
	}
	forms, chain := constructors(over), node(noCase)
	g.Shuffle(len(forms), func(i, j int) { forms[i], forms[j] = forms[j], forms[i] })
	if g.chance(20) {
		forms = forms[1:]
		if g.chance(95) {
			chain = g.term(c, arrow(of(over), result), size/3)
		}
	}
	for _, form := range forms {
		chain = named(mat, form.name, handler(c, form.fields, nil), chain)
	}
	return chain
}

// clone copies a term that binds nothing.
func (t *term) clone() *term {
	copied := t.with()
	for _, kid := range t.kids {
		copied.kids = append(copied.kids, kid.clone())
	}
	return copied
}

// term builds a term of a sort, of very roughly the given size.
func (g *grower) term(c context, s *sort, size int) *term {
	if g.Stuck && g.chance(4) {
		return named(constant, pick(g, "P", "Q"))
	}
	if g.impure && g.chance(14) {
		return g.exotic(c, s, size)
	}
	if size <= 1 || g.chance(200/size) {
		if t := g.recall(c, s, size); t != nil {
			return t
		}
	}
	if size <= 1 || g.chance(30) || s.base == function && g.chance(70) {
		return g.build(c, s, size)
	}
	return g.compute(c, s, size)
}

// recall uses something in scope, recent for preference, applied to as many
// arguments as give the sort. It returns nil if nothing fits.
func (g *grower) recall(c context, s *sort, size int) *term {
	var chosen *known
	var needs []*sort
	for i := range c {
		var arguments []*sort
		have := c[i].sort
		for ; !have.equals(s) && have.base == function; have = have.to {
			arguments = append(arguments, have.from)
		}
		// Below size 0 nothing is applied, so that growth ends.
		if have.equals(s) && (size >= 0 || arguments == nil) && (chosen == nil || g.chance(55)) {
			chosen, needs = &c[i], arguments
		}
	}
	if chosen == nil {
		return nil
	}
	t := chosen.make()
	for _, need := range needs {
		t = apply(t, g.term(c, need, size/len(needs)-1))
	}
	return t
}

// build writes a value of the sort.
func (g *grower) build(c context, s *sort, size int) *term {
	switch s.base {
	case function:
		return lambda(c, s.from, func(c context, _ *variable) *term { return g.term(c, s.to, size-1) })
	case untyped:
		if g.chance(15) {
			return g.numeral()
		}
		return lambda(c, s, func(c context, _ *variable) *term { return g.term(c, s, size-1) })
	case church:
		return g.numeral()
	case numeric:
		switch {
		case size <= 1:
			return g.literal()
		case !g.hvm4:
			return node(suc, g.term(c, s, size-1))
		case g.chance(20):
			compared := g.sort(1)
			left := g.term(c, compared, size/2)
			return operation("===", left, g.term(c, compared, size/2))
		}
		return operation(pick(g, append(operators(), "+", "+", "+", "*", ".&.", ".|.")...), g.term(c, s, size/2), g.term(c, s, size/2))
	}
	forms := constructors(s.base)
	form := forms[0]
	if size > 0 && g.chance(85) {
		form = pick(g, forms[1:]...)
	}
	t := named(ctr, form.name)
	for _, field := range form.fields {
		t.kids = append(t.kids, g.term(c, of(field), (size-1)*2/3))
	}
	return t
}

func (g *grower) literal() *term {
	if g.LargeNumbers && g.chance(25) {
		return number(pick[uint32](g, 1<<26+1, 1<<32-1) - g.Uint32N(4))
	}
	return number(g.Uint32N(5))
}

func (g *grower) numeral() *term {
	f, x := &variable{}, &variable{}
	body := mention(x)
	for range pick(g, 0, 1, 2, 2, 2, 2, 3) {
		body = apply(mention(f), body)
	}
	return binding(lam, f, binding(lam, x, body))
}

// compute writes a term that takes work to reach a value of the sort.
func (g *grower) compute(c context, s *sort, size int) *term {
	half, given := size/2, pick(g, s, arrow(s, s), g.sort(1), g.sort(2))
	if s.base == untyped {
		given = s
	} else if len(c) > 0 && g.chance(35) {
		return g.consume(c, s, size)
	}
	switch roll := g.IntN(100); {
	case roll < 35:
		bound := g.build(c, arrow(given, s), half+1)
		value := g.term(c, given, half)
		if g.chance(50) {
			return binding(let, bound.vars[0], value, bound.kids[0])
		}
		if g.hvm4 && g.chance(30) {
			bound = node(use, bound)
		}
		return apply(bound, value)
	case s.base == untyped && roll < 40:
		return node(swi, g.term(c, of(numeric), 2), g.term(c, s, half), g.term(c, s, half))
	case s.base == untyped, s.base == church && roll < 60 && !g.impure:
		return apply(g.term(c, s, half), g.term(c, s, half))
	case roll < 45:
		if t := g.recall(c, s, size); t != nil {
			return t
		}
		return apply(g.term(c, arrow(given, s), half), g.term(c, given, half))
	case roll < 60:
		return apply(g.term(c, of(church), size/4), g.term(c, arrow(s, s), half), g.term(c, s, size/4))
	case roll < 65 && !g.impure:
		// A numeral applied to itself is what defeats one fixed label for each dup.
		n := &variable{}
		tower := apply(binding(lam, n, apply(mention(n), mention(n))), g.term(c, of(church), 1))
		return apply(tower, g.term(c, arrow(s, s), size/3), g.term(c, s, size/3))
	case roll < 69 && !g.impure:
		self := &variable{}
		step := binding(lam, self, g.cases(c, numeric, s, half, func() *term { return mention(self) }))
		return apply(g.bounded(apply(fixpoint(), step), numeric), g.term(c, of(numeric), size/4))
	case !g.hvm4:
		return node(swi, g.term(c, of(numeric), size/3), g.term(c, s, size/3), g.term(c, arrow(of(numeric), s), size/3))
	}
	over := pick(g, numeric, numeric, list, shape, peano)
	return apply(g.cases(c, over, s, half, nil), g.term(c, of(over), half))
}

// consume makes a term depend on something recent in scope, whatever its sort.
// Without it most arguments would be discarded.
func (g *grower) consume(c context, s *sort, size int) *term {
	recent := c[max(g.IntN(len(c)), g.IntN(len(c)))]
	t, have := recent.make(), recent.sort
	for ; have.base == function && !have.equals(s); have = have.to {
		t = apply(t, g.term(c, have.from, size/4))
	}
	switch {
	case have.equals(s):
		return apply(g.term(c, arrow(s, s), size/2), t)
	case have.base == church:
		return apply(t, g.term(c, arrow(s, s), size/2), g.term(c, s, size/4))
	case have.base == untyped:
		return t
	}
	return apply(g.cases(c, have.base, s, size*2/3, nil), t)
}

// fixpoint is the Y combinator.
func fixpoint() *term {
	f := &variable{}
	half := func() *term {
		x := &variable{}
		return binding(lam, x, apply(mention(f), apply(mention(x), mention(x))))
	}
	return binding(lam, f, apply(half(), half()))
}
