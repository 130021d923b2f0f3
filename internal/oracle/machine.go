package oracle

import (
	"fmt"
	"maps"
	"slices"
)

// Result is what the interpreter found.
type Result struct {
	// Text is the printed term, or the collapsed results one a line, with no
	// final newline.
	Text string
	// Lines holds the results in order. Only [Program.Lines] can have several.
	Lines []string
	// Work is the number of rules applied. It is the language's own only for Normal
	// and Whnf on an affine program.
	Work int
	// Late says that a late substitution made a redex in a part already visited.
	Late bool
	// Woken says that a floating dup's value went on reducing after it had been listed.
	// The order among floating dups is then open, and Work may depend on it.
	Woken bool
	// Unscoped says that collapse met a variable outside its lambda.
	Unscoped bool
	// Guarded says that the guard of a recursive reference may show, in one of the two
	// cases that the manual names: a superposed switch, or a variable out of scope.
	Guarded bool
}

// Whnf reduces an .ic program without repeated variables to weak head normal
// form, in at most fuel interactions.
func (p *Program) Whnf(fuel int) (Result, error) {
	m := p.start(fuel)
	m.root = m.whnf(m.root)
	return m.printed()
}

// Normal reduces an .ic program without repeated variables to normal form, in at
// most fuel interactions.
func (p *Program) Normal(fuel int) (Result, error) {
	m := p.start(fuel)
	m.normalise()
	// Only a variable out of scope makes a late redex or a cycle.
	if m.metStuckSwitch && (m.Late || m.err == ErrCycle) && slices.Contains(slices.Collect(maps.Values(m.recursive)), true) {
		m.Guarded = true
	}
	return m.printed()
}

// machine rewrites one term in place.
type machine struct {
	*Program
	Result
	budget         // counts visits, since walking a stuck term applies no rule
	fuel           int
	root           *term
	recursive      map[string]bool
	labels, names  uint32 // the fresh ones made so far
	metStuckSwitch bool
	collapsing     bool
	settled        bool // the term is normal, so no substitution is still to come
	priority       int  // the number of ↑ that collapse has dropped
}

// floating is a dup, which only its variables lead to.
type floating struct {
	label   uint32
	value   *term
	vars    [2]*variable
	busy    bool // its value's head is being reduced
	waiting bool // it is listed, for its value to be walked
	walked  bool // the rest of its value is, and until then it does not act
	lifting bool // collapse made it, to copy a part of the result
}

// guard keeps the recursive references in a switch's branches from expanding
// until the switch, and each one around it, has met a number.
type guard struct {
	outer            *guard
	open, superposed bool
	busy             bool // the switch's number is being reduced
}

// any reports whether a guard, or one around it, has a property.
func (g *guard) any(has func(*guard) bool) bool { return g != nil && (has(g) || g.outer.any(has)) }

func (p *Program) start(fuel int) *machine {
	const visitsPerStep = 100
	m := &machine{Program: p, fuel: fuel, recursive: p.recursive()}
	m.left = min(fuel+1000, 1<<24) * visitsPerStep
	m.root = m.instantiate(p.main)
	return m
}

func (m *machine) printed() (Result, error) {
	if m.hvm4 {
		m.fail(fmt.Errorf("%w: HVM4's terms print only as collapsed lines", ErrUnsupported))
	}
	if m.err == nil {
		m.Text = show(m.root)
		m.Result.Lines = []string{m.Text}
	}
	return m.Result, m.err
}

// count records one interaction, by the two halves of its name.
func (m *machine) count(outer, inner kind) {
	if m.onRule != nil {
		m.onRule(outer, inner)
	}
	if m.Work++; m.Work > m.fuel {
		m.fail(ErrFuel)
	}
}

// instantiate copies source with fresh variables, and floats its dups.
func (m *machine) instantiate(source *term) *term {
	fresh, used := map[*variable]*variable{}, map[*variable]bool{}
	var build func(*term, *guard) *term
	build = func(s *term, around *guard) *term {
		t := &term{kind: s.kind, number: s.number, name: s.name, goesOn: s.goesOn}
		for _, x := range s.vars {
			if fresh[x] == nil {
				fresh[x] = &variable{}
			}
			t.vars = append(t.vars, fresh[x])
		}
		for i, kid := range s.kids {
			if s.kind == swi && i == 1 {
				t.guard = &guard{outer: around}
				around = t.guard
			}
			t.kids = append(t.kids, build(kid, around))
		}
		switch t.kind {
		case occurrence:
			if used[t.vars[0]] {
				m.fail(fmt.Errorf("%w: a repeated variable", ErrUnsupported))
			}
			used[t.vars[0]] = true
		case ref:
			if m.recursive[t.name] {
				t.guard = around
			}
		case let:
			return apply(binding(lam, t.vars[0], t.kids[1]), t.kids[0])
		case dup:
			d := &floating{label: t.number, value: t.kids[0], vars: [2]*variable(t.vars)}
			t.vars[0].dup, t.vars[1].dup = d, d
			return t.kids[1]
		}
		return t
	}
	return build(source, nil)
}

// whnf applies rules at the head of t until none fits.
func (m *machine) whnf(t *term) *term {
	for m.spend() {
		next := m.step(t)
		if next == nil {
			break
		}
		t = next
	}
	return t
}

// operand reduces a child of t in place.
func (m *machine) operand(t *term, i int) *term {
	t.kids[i] = m.whnf(t.kids[i])
	return t.kids[i]
}

// normalise reduces the whole term, again and again until nothing changes.
func (m *machine) normalise() {
	for pass := 0; m.err == nil; pass++ {
		before := m.Work
		var dups dupList
		m.root = m.normal(m.root, &dups)
		for i := 0; i < len(dups.all); i++ {
			if d := dups.all[i]; d.vars[0].value == nil {
				work := m.Work
				d.waiting, d.busy = false, true
				d.value = m.whnf(d.value)
				m.Woken = m.Woken || m.Work != work
				d.busy, d.walked = false, true
				m.normalParts(d.value, &dups)
				d.walked = false
			}
		}
		if m.Work == before {
			return
		}
		m.Late = pass > 0
	}
}

func (m *machine) normal(t *term, dups *dupList) *term {
	t = m.whnf(t)
	m.normalParts(t, dups)
	return t
}

func (m *machine) normalParts(t *term, dups *dupList) {
	dups.note(t)
	m.metStuckSwitch = m.metStuckSwitch || t.kind == swi
	for i := 0; i < len(t.kids) && m.err == nil; i++ {
		t.kids[i] = m.normal(t.kids[i], dups)
	}
}

// dupList holds floating dups in order of discovery.
type dupList struct {
	all  []*floating
	seen map[*floating]bool
}

// note adds the dup that t is a variable of, if any.
func (l *dupList) note(t *term) {
	if t.kind != occurrence || t.vars[0].dup == nil || l.seen[t.vars[0].dup] {
		return
	}
	if l.seen == nil {
		l.seen = map[*floating]bool{}
	}
	l.seen[t.vars[0].dup], t.vars[0].dup.waiting = true, true
	l.all = append(l.all, t.vars[0].dup)
}
