package oracle

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// MixedOptions says what [Mixed] writes.
type MixedOptions struct {
	HVM4 bool
	// FirstLabel is added to every label, so that two programs can have none in common.
	// Each uses fewer than 1000.
	FirstLabel uint32
}

// Mixed generates a program like those of [Plain] or [PlainHVM4], and then writes
// dups, superpositions, forks, computed labels and unscoped functions into it.
func Mixed(r *rand.Rand, options MixedOptions) string {
	m := mixer{grower: &grower{Rand: r, Program: Program{hvm4: options.HVM4}, AffineOptions: AffineOptions{Definitions: true}}, first: options.FirstLabel}
	m.grow()
	for _, t := range m.sites() {
		if t.kind == eql {
			*t = *m.literal()
		}
	}
	if m.chance(30) {
		m.addFusion()
	}
	for range 1 + r.IntN(5) {
		m.mix(pick(m.grower, m.sites()...))
	}
	// Last, since no other change may copy half of one.
	for i := 0; m.chance(25); i++ {
		m.unscope(pick(m.grower, m.sites()...), i)
	}
	return strings.NewReplacer("(^λ", "λ", "‹)", "", "^›", "").Replace(m.source())
}

type mixer struct {
	*grower
	first uint32
}

// sites lists the terms that can be replaced by any other.
func (m mixer) sites() (sites []*term) {
	fixed := map[*term]bool{}
	for _, root := range m.roots() {
		root.walk(func(t *term) {
			if t.kind == dynDup {
				fixed[t.kids[2]], fixed[t.kids[2].kids[0]] = true, true
			}
			if !fixed[t] && !t.is(noCase, constant) {
				sites = append(sites, t)
			}
		})
	}
	return sites
}

// someLabel is one of a few that often meet, or one of its own.
func (m mixer) someLabel() uint32 {
	if m.labels++; m.chance(60) {
		return m.first + m.firstLabel() + m.Uint32N(2)
	}
	return m.first + 64 + m.labels
}

// superpose and duplicate compute their label at times.
func (m mixer) superpose(label uint32, left, right *term) *term {
	if m.hvm4 && m.chance(30) {
		return node(dynSup, m.computed(label), left, right)
	}
	return numbered(sup, label, left, right)
}

func (m mixer) duplicate(label uint32, left, right *variable, value, body *term) *term {
	if m.hvm4 && m.chance(30) {
		return node(dynDup, m.computed(label), value, binding(lam, left, binding(lam, right, body)))
	}
	return dupOf(label, left, right, value, body)
}

func (m mixer) computed(label uint32) *term {
	return pick(m.grower, number(label), operation("+", number(label), number(0)))
}

func identity() *term {
	x := &variable{}
	return binding(lam, x, mention(x))
}

// addFusion makes a number depend on a tower of negations.
func (m mixer) addFusion() {
	numbers := slices.DeleteFunc(m.sites(), func(t *term) bool { return t.kind != num })
	if len(numbers) == 0 {
		return
	}
	b, yes, no, f, x := &variable{}, &variable{}, &variable{}, &variable{}, &variable{}
	twice := m.reserve()
	m.defs[twice] = binding(lam, f, binding(lam, x, apply(mention(f), apply(mention(f), mention(x)))))
	tower := binding(lam, b, binding(lam, yes, binding(lam, no, apply(mention(b), mention(no), mention(yes)))))
	for range 1 + m.IntN(3) {
		squared := apply(m.squaring(), number(m.Uint32N(3)))
		tower = apply(pick(m.grower, named(ref, twice), m.numeral(), apply(named(ref, twice), named(ref, twice)), squared, squared), tower)
	}
	first, site := &variable{}, pick(m.grower, numbers...)
	*site = *apply(tower, binding(lam, first, binding(lam, &variable{}, mention(first))), number(site.number), m.literal())
}

// squaring defines a function that composes another with itself, n times over.
func (m mixer) squaring() *term {
	name, n, p, f, x := m.reserve(), &variable{}, &variable{}, &variable{}, &variable{}
	squared := binding(lam, x, apply(mention(f), apply(mention(f), mention(x))))
	m.defs[name] = binding(lam, n, node(swi, mention(n), identity(), binding(lam, p, binding(lam, f, apply(named(ref, name), mention(p), squared)))))
	if m.hvm4 {
		smaller := operation("-", mention(p), number(1))
		m.defs[name] = numbered(mat, 0, identity(), binding(lam, p, binding(lam, f, apply(named(ref, name), smaller, squared))))
	}
	return named(ref, name)
}

// mix replaces a term by another of the same sort.
func (m mixer) mix(site *term) {
	t, label, left, right := site.with(site.kids...), m.someLabel(), &variable{}, &variable{}
	switch roll := m.IntN(100); {
	case roll < 30:
		m.dupUses(label)
	case roll < 45:
		if numbers := slices.DeleteFunc(m.sites(), func(t *term) bool { return t.kind != num }); len(numbers) > 0 {
			site = pick(m.grower, numbers...)
			*site = *m.superpose(label, number(site.number), pick(m.grower, m.literal(), m.literal(), node(era)))
		}
	case roll < 55:
		*site = *m.superpose(label, t, m.variant(t, map[*variable]*variable{}))
	case roll < 75:
		*site = *m.fork(label, t)
	case roll < 85:
		*site = *apply(m.superpose(label, identity(), identity()), t)
	case roll < 93:
		*site = *m.duplicate(label, left, right, t, m.superpose(label, mention(left), mention(right)))
	default:
		*site = *m.duplicate(label, left, right, t, mention(pick(m.grower, left, right)))
	}
}

// dupUses shares the uses of a repeated variable out between the two sides of a dup.
func (m mixer) dupUses(label uint32) {
	uses := node(ctr, m.roots()...).occurrences()
	binders := slices.DeleteFunc(m.sites(), func(t *term) bool { return !t.is(lam, let) || len(uses[t.vars[0]]) < 2 })
	if len(binders) == 0 {
		return
	}
	binder, sides := pick(m.grower, binders...), [2]*variable{{}, {}}
	for i, use := range uses[binder.vars[0]] {
		use.vars = []*variable{sides[i%2]}
	}
	body := &binder.kids[len(binder.kids)-1]
	*body = m.duplicate(label, sides[0], sides[1], mention(binder.vars[0]), *body)
}

// fork superposes two variants of a term, each with its own side of the free variables.
func (m mixer) fork(label uint32, t *term) *term {
	var free []*variable
	bound := map[*variable]bool{}
	t.walk(func(u *term) {
		for _, x := range u.vars {
			if u.kind == occurrence && !bound[x] {
				free = append(free, x)
			}
			bound[x] = true
		}
	})
	lefts, rights := map[*variable]*variable{}, map[*variable]*variable{}
	for _, x := range free {
		lefts[x], rights[x] = &variable{}, &variable{}
	}
	fork := m.superpose(label, m.variant(t, maps.Clone(lefts)), m.variant(t, maps.Clone(rights)))
	for _, x := range free {
		fork = m.duplicate(label, lefts[x], rights[x], mention(x), fork)
	}
	return fork
}

// variant copies a term with new binders, and changes a few of its small numbers.
func (m mixer) variant(t *term, renamed map[*variable]*variable) *term {
	if t.kind == num && t.number < 5 && m.first == 0 && m.chance(20) {
		return m.literal()
	}
	copied := t.with()
	copied.vars = nil
	for _, x := range t.vars {
		if t.kind != occurrence {
			renamed[x] = &variable{}
		}
		if renamed[x] != nil {
			x = renamed[x]
		}
		copied.vars = append(copied.vars, x)
	}
	for _, kid := range t.kids {
		copied.kids = append(copied.kids, m.variant(kid, renamed))
	}
	return copied
}

// unscope passes a term through a variable that is used outside its function, as in
// ((λ$x.λy.y t) $x). HVM4's is written with placeholders, which Mixed replaces.
func (m mixer) unscope(site *term, nth int) {
	t, x := site.with(site.kids...), &variable{}
	if !m.hvm4 {
		*site = *apply(binding(lam, x, identity()), t, mention(x))
		return
	}
	body := apply(mention(x), identity(), t, named(constant, fmt.Sprint("›u", nth)))
	*site = *binding(let, x, named(constant, fmt.Sprint("λu", nth, "‹")), body)
}

// Repeating generates a program like those of [Affine] or [AffineHVM4], with
// superpositions and dups that share a few labels. Closed functions that it uses
// many times are bound to variables.
func Repeating(r *rand.Rand, hvm4 bool) string {
	g := &grower{Rand: r, Program: Program{hvm4: hvm4, defs: map[string]*term{}}, impure: true}
	var c context
	var lets []*term
	for range 1 + r.IntN(3) {
		s, f := arrow(g.sort(1), g.sort(1)), &variable{}
		function := g.build(nil, s, 2+g.IntN(12))
		g.makeAffine(function)
		lets, c = append(lets, binding(let, f, function)), c.plus(s, func() *term { return mention(f) })
	}
	goal := g.sort(0)
	g.main = apply(numbered(sup, g.label(), g.term(c, arrow(goal, goal), 10), g.term(c, arrow(goal, goal), 10)), g.consume(c, goal, 10+g.IntN(40)))
	g.makeAffine(g.main)
	for _, l := range lets {
		g.main = l.with(l.kids[0], g.main)
	}
	g.main.walk(func(t *term) {
		for t.kind == red {
			*t = *t.kids[1]
		}
	})
	return g.source()
}

// Defined makes a definition of each closed function that the main term begins by
// binding. Each use of a definition is a true copy, which the rules can run.
func (p *Program) Defined() *Program {
	defined := &Program{hvm4: p.hvm4, main: p.main, defs: maps.Clone(p.defs)}
	if p.main.kind == ref {
		defined.main = p.defs[p.main.name]
	}
	renamed := map[*variable]string{}
	for t := defined.main; t.kind == let && t.kids[0].kind == lam; t = t.kids[1] {
		name := fmt.Sprint("let", len(renamed))
		defined.defs[name] = referring(t.kids[0], renamed)
		renamed[t.vars[0]], defined.main = name, t.kids[1]
	}
	defined.main = referring(defined.main, renamed)
	return defined
}

// referring copies a term, with references for some of its variables.
func referring(t *term, names map[*variable]string) *term {
	if t.kind == occurrence && names[t.vars[0]] != "" {
		return named(ref, names[t.vars[0]])
	}
	copied := t.with()
	for _, kid := range t.kids {
		copied.kids = append(copied.kids, referring(kid, names))
	}
	return copied
}
