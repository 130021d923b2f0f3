package oracle

// firstLabelHVM4 is &A.
const firstLabelHVM4 = 27

// firstLabel is the first of the few labels that superpositions share.
func (g *grower) firstLabel() uint32 {
	if g.hvm4 {
		return firstLabelHVM4
	}
	return 0
}

// label is one of a few, so that equal ones often meet.
func (g *grower) label() uint32 {
	if g.LargeLabels && g.chance(40) {
		return pick[uint32](g, 8, 9, 1<<16, writtenLabels-1)
	}
	return g.firstLabel() + g.Uint32N(3)
}

// copyLabel is for a dup that is meant to copy, so it is seldom another's.
func (g *grower) copyLabel() uint32 {
	g.labels++
	switch {
	case g.hvm4 && g.chance(95):
		return 64 + g.labels
	case !g.hvm4 && g.chance(70):
		return 3 + g.labels%5
	}
	return g.label()
}

func dupOf(label uint32, left, right *variable, value, body *term) *term {
	return &term{kind: dup, number: label, vars: []*variable{left, right}, kids: []*term{value, body}}
}

// exotic writes what no plain program has. Any term may be one, so each of these
// turns up in every operand position.
func (g *grower) exotic(c context, s *sort, size int) *term {
	half := size/2 - 1
	computedLabel := func() *term {
		return operation("+", number(g.firstLabel()), operation("%", g.term(c, of(numeric), size/4), number(3)))
	}
	switch roll := g.IntN(100); {
	case roll < 5:
		return node(era)
	case roll < 35:
		return numbered(sup, g.label(), g.term(c, s, half), g.term(c, s, half))
	case roll < 60 && size > 1:
		left, right, copied := &variable{}, &variable{}, pick(g, s, g.sort(1))
		inner := c.plus(copied, func() *term { return mention(pick(g, left, right)) })
		label, value, body := g.label(), g.term(c, copied, half), g.term(inner, s, half)
		if g.chance(60) {
			value = numbered(sup, pick(g, label, g.label()), value, g.term(c, copied, half))
		}
		if g.hvm4 && g.chance(40) {
			return node(dynDup, computedLabel(), value, binding(lam, left, binding(lam, right, body)))
		}
		return dupOf(label, left, right, value, body)
	case roll < 63:
		return g.term(c, g.sort(1), half)
	case !g.hvm4:
		return g.term(c, s, size)
	case roll < 80:
		return node(inc, g.term(c, s, size-1))
	case roll < 86:
		return node(dynSup, computedLabel(), g.term(c, s, half), g.term(c, s, half))
	case roll < 94:
		return g.guarded(c, s, size)
	}
	name := named(constant, pick(g, "p", "q"))
	return pick(g, node(wildcard), name, apply(name, g.literal()), node(dry, name, g.literal()))
}

// guarded applies a function that has a name, f ~> g, and takes the answer out
// through a use, since few other terms look through a ~>.
func (g *grower) guarded(c context, s *sort, size int) *term {
	over, x := pick(g, numeric, list, shape), &variable{}
	body := g.cases(c, over, s, size/2, nil)
	if g.chance(50) {
		body = g.term(c, arrow(of(over), s), size/2-1)
	}
	body = pick(g, body, body, body, body, node(use, body), node(red, named(constant, "g"), body),
		node(inc, body), numbered(sup, g.label(), body, node(era)))
	call := apply(node(red, named(constant, "f"), body), g.term(c, of(over), size/2-1))
	return apply(node(use, binding(lam, x, mention(x))), call)
}

// makeAffine puts dups under each binder whose variable repeats.
func (g *grower) makeAffine(root *term) {
	uses := root.occurrences()
	var visit func(*term)
	visit = func(t *term) {
		for _, kid := range t.kids {
			visit(kid)
		}
		if t.is(lam, let, dup) {
			// Dups go below a run of lambdas, which keeps a dynamic dup's two together.
			inner := t
			for inner.kind == lam && inner.kids[0].kind == lam {
				inner = inner.kids[0]
			}
			body := &inner.kids[len(inner.kids)-1]
			for _, x := range t.vars {
				*body = g.share(x, uses[x], *body)
			}
		}
	}
	visit(root)
}

// share gives each use of x in body a variable of its own.
func (g *grower) share(x *variable, uses []*term, body *term) *term {
	if len(uses) < 2 {
		for _, u := range uses {
			u.vars = []*variable{x}
		}
		return body
	}
	left, right, cut := &variable{}, &variable{}, 1+g.IntN(len(uses)-1)
	return dupOf(g.copyLabel(), left, right, mention(x), g.share(left, uses[:cut], g.share(right, uses[cut:], body)))
}

// escape moves a few variables out of their binders' scopes.
func (g *grower) escape(root *term) {
	uses, lets := root.occurrences(), map[*variable]bool{}
	var leaves, unused []*term
	root.walk(func(t *term) {
		switch {
		case t.kind == let:
			// Its variable stays, since it may not land in its own value.
			lets[t.vars[0]] = true
		case t.is(num, era), t.kind == occurrence && !lets[t.vars[0]]:
			leaves = append(leaves, t)
		case t.is(lam, dup):
			for _, x := range t.vars {
				if uses[x] == nil {
					unused = append(unused, mention(x))
				}
			}
		}
	})
	for range min(len(leaves), 1+g.IntN(3)) {
		a, b := pick(g, leaves...), pick(g, leaves...)
		if len(unused) > 0 && g.chance(50) {
			b = pick(g, unused...)
		}
		*a, *b = *b, *a
	}
}

// unscope makes a few of HVM4's lambdas unscoped functions, and swaps their
// variables with numbers from anywhere in the definition.
func (g *grower) unscope(root *term) {
	for range 1 + g.IntN(3) {
		var lambdas, numbers []*term
		root.walkWritten(func(t *term) {
			switch t.kind {
			case lam:
				lambdas = append(lambdas, t)
			case num:
				numbers = append(numbers, t)
			}
		})
		if len(lambdas) == 0 || len(numbers) == 0 {
			return
		}
		lambda, target := pick(g, lambdas...), pick(g, numbers...)
		f, x, y := &variable{}, lambda.vars[0], &variable{}
		for _, use := range root.occurrences()[x] {
			*use = *target
		}
		*target, *lambda = *mention(x), *apply(mention(f), lambda.kids[0])
		*root = *binding(let, f, binding(lam, y, binding(lam, x, mention(y))), root.with(root.kids...))
	}
}

// labelLambdas labels some lambdas and applications.
func (g *grower) labelLambdas(root *term) {
	usual := pick(g, 0, g.label())
	root.walk(func(t *term) {
		if t.is(lam, app) {
			if t.number = usual; g.chance(12) {
				t.number = g.label()
			}
		}
	})
}
