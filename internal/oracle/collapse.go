package oracle

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// errUnscoped says that collapse met a variable that may yet be substituted.
var errUnscoped = errors.New("a variable outside its lambda")

// Lines collapses a program without repeated variables, in either syntax, and
// gives its first results in order: all of them if first is 0.
func (p *Program) Lines(first, fuel int) (Result, error) {
	return p.collapse(fuel, func(m *machine) { m.enumerate(first) })
}

// Tree collapses an .ic program without repeated variables to its tree of
// superpositions.
func (p *Program) Tree(fuel int) (Result, error) {
	return p.collapse(fuel, func(m *machine) {
		if m.hvm4 {
			m.fail(fmt.Errorf("%w: HVM4's terms have no tree", ErrUnsupported))
		}
		if tree := m.tree(m.root); m.err == nil {
			m.Text = showTree(tree)
		}
	})
}

// collapse runs lazily if it can. A variable outside its lambda has to wait for
// the rest of the term, so then it starts again from the normal form.
func (p *Program) collapse(fuel int, run func(*machine)) (Result, error) {
	m := p.start(fuel)
	m.collapsing = true
	run(m)
	if errors.Is(m.err, errUnscoped) {
		m = p.start(fuel)
		m.normalise()
		m.collapsing, m.settled, m.Unscoped = true, true, true
		run(m)
	}
	return m.Result, m.err
}

// lift gives an erasure, a superposition, or a term that holds neither. It looks
// at all the children before it lifts the first superposition among them.
func (m *machine) lift(t *term) *term {
	if t = m.whnf(t); m.err != nil {
		return t
	}
	switch t.kind {
	case sup:
		return t
	case inc:
		m.priority++
		return m.lift(t.kids[0])
	case red:
		return m.lift(t.kids[1])
	case lam:
		t.vars[0].entered = true
	case mat:
		return m.liftCases(t)
	case swi:
		m.metStuckSwitch = true
	}
	for i, kid := range t.kids {
		if t.kids[i] = m.lift(kid); t.kids[i].kind == era {
			m.count(era, t.kind)
			return t.kids[i]
		}
	}
	if i := slices.IndexFunc(t.kids, func(kid *term) bool { return kid.kind == sup }); i >= 0 {
		m.count(sup, t.kind)
		t.kids[i].lifted = true
		return distribute(t, i)
	}
	return t
}

// liftCases lifts out of all the cases of a match at once, as out of one node.
func (m *machine) liftCases(t *term) *term {
	links, flat := []*term{t}, node(allCases, t.kids[0])
	for t.goesOn && m.operand(t, 1).kind == mat {
		t = t.kids[1]
		links, flat.kids = append(links, t), append(flat.kids, t.kids[0])
	}
	flat.kids = append(flat.kids, t.kids[1])
	chain := func(flat *term) *term {
		rest := flat.kids[len(links)]
		for i, link := range slices.Backward(links) {
			rest = link.with(flat.kids[i], rest)
		}
		return rest
	}
	switch flat = m.lift(flat); flat.kind {
	case era:
		return flat
	case sup:
		return flat.with(chain(flat.kids[0]), chain(flat.kids[1]))
	}
	return chain(flat)
}

func (m *machine) tree(t *term) *term {
	if t = m.lift(t); t.kind == sup && m.err == nil {
		return t.with(m.tree(t.kids[0]), m.tree(t.kids[1]))
	}
	m.noteScope(t)
	return t
}

// noteScope records whether a result uses a variable outside its lambda.
func (m *machine) noteScope(result *term) {
	inside := map[*variable]bool{}
	var visit func(*term)
	visit = func(t *term) {
		switch t.kind {
		case occurrence:
			m.Unscoped = m.Unscoped || !inside[t.vars[0]]
		case lam:
			inside[t.vars[0]] = true
			defer delete(inside, t.vars[0])
		}
		for _, kid := range t.kids {
			visit(kid)
		}
	}
	if m.err == nil {
		visit(result)
	}
}

// enumerate takes superpositions by lowest key, and the oldest first. Both sides
// of one go together. A superposition raises the key and an ↑ lowers it, so
// without ↑ the order is breadth-first.
func (m *machine) enumerate(first int) {
	const lastKey = 63
	var queues [lastKey + 1][][]*term
	queues[0] = [][]*term{{m.root}}
	for {
		key := slices.IndexFunc(queues[:], func(queue [][]*term) bool { return len(queue) > 0 })
		if key < 0 {
			break
		}
		sides := queues[key][0]
		queues[key] = queues[key][1:]
		for _, side := range sides {
			m.priority = 0
			t := m.lift(side)
			switch {
			case m.err != nil:
				return
			case t.kind == sup:
				next := min(max(key-m.priority, 0)+1, lastKey)
				queues[next] = append(queues[next], t.kids)
			case t.kind != era:
				m.noteScope(t)
				m.Result.Lines = append(m.Result.Lines, m.show(t))
			}
			if first > 0 && len(m.Result.Lines) == first {
				clear(queues[:])
				break
			}
		}
	}
	m.Text = strings.Join(m.Result.Lines, "\n")
}
