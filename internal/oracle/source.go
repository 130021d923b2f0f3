package oracle

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// source writes the program so that no two binders of a definition share a name.
func (p *Program) source() string {
	if _, defined := p.defs["main"]; p.hvm4 && defined {
		return p.definitions(sourceHVM4)
	}
	if p.hvm4 {
		return p.definitions(sourceHVM4) + "@main = " + sourceHVM4(p.main) + "\n"
	}
	return p.definitions(show) + show(p.main) + "\n"
}

func (p *Program) definitions(write func(*term) string) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(p.defs)) {
		fmt.Fprintf(&text, "@%s = %s\n", name, write(p.defs[name]))
	}
	return text.String()
}

// writer writes a term in HVM4's syntax, with parentheses wherever
// precedence could matter.
type writer struct {
	names map[*variable]string
	uses  map[*variable][]*term
}

func sourceHVM4(t *term) string { return writer{map[*variable]string{}, t.occurrences()}.term(t) }

// bind names the variable of a lambda or let, or the two of a dup.
func (w writer) bind(vars ...*variable) string {
	name, cloned := alphabetic(len(w.names)), ""
	for i, x := range vars {
		w.names[x] = name
		if len(vars) == 2 {
			w.names[x] += string('₀' + rune(i))
		}
		if len(w.uses[x]) > 1 {
			cloned = "&"
		}
	}
	return cloned + name
}

// unscopedLambda is λv.y, if t is the let !f = λy.λv.y that "!f = λv;" stands for.
func (t *term) unscopedLambda(uses map[*variable][]*term) *term {
	if t.kind != let || t.kids[0].kind != lam {
		return nil
	}
	outer, inner := t.kids[0], t.kids[0].kids[0]
	if inner.kind != lam || inner.kids[0].kind != occurrence || inner.kids[0].vars[0] != outer.vars[0] || uses[inner.vars[0]] == nil {
		return nil
	}
	return inner
}

// walkWritten is walk, but for the nodes that HVM4 writes as part of another.
func (t *term) walkWritten(visit func(*term)) {
	uses, implied := t.occurrences(), map[*term]bool{}
	t.walk(func(u *term) {
		if inner := u.unscopedLambda(uses); inner != nil {
			implied[u.kids[0]], implied[inner], implied[inner.kids[0]] = true, true, true
		} else if u.kind == dynDup {
			implied[u.kids[2]], implied[u.kids[2].kids[0]] = true, true
		}
		if !implied[u] && u.kind != noCase {
			visit(u)
		}
	})
}

// labelName spells a label in HVM4's base 64.
func labelName(label uint32) string {
	const digits = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789$"
	if label < 64 {
		return digits[label : label+1]
	}
	return labelName(label/64) + labelName(label%64)
}

func (w writer) atom(t *term) string {
	if t.is(occurrence, ref, num, ctr, sup, era, op, eql, and, or, red) {
		return w.term(t)
	}
	return "(" + w.term(t) + ")"
}

func (w writer) term(t *term) string {
	switch t.kind {
	case occurrence:
		return w.names[t.vars[0]]
	case ref:
		return "@" + t.name
	case constant:
		return "^" + t.name
	case era:
		return "&{}"
	case num:
		return fmt.Sprint(t.number)
	case lam:
		return "λ" + w.bind(t.vars...) + ". " + w.term(t.kids[0])
	case app:
		return w.atom(t.kids[0]) + "(" + w.term(t.kids[1]) + ")"
	case let:
		if inner := t.unscopedLambda(w.uses); inner != nil {
			return "!" + w.bind(t.vars...) + " = λ" + w.bind(inner.vars...) + "; " + w.term(t.kids[1])
		}
		return "!" + w.bind(t.vars...) + " = " + w.atom(t.kids[0]) + "; " + w.term(t.kids[1])
	case sup:
		return "&" + labelName(t.number) + "{" + joined(t.kids, w.term) + "}"
	case dup:
		return "!" + w.bind(t.vars...) + "&" + labelName(t.number) + " = " + w.atom(t.kids[0]) + "; " + w.term(t.kids[1])
	case ctr:
		return "#" + t.name + "{" + joined(t.kids, w.term) + "}"
	case mat:
		return "λ{" + w.cases(t) + "}"
	case use:
		return "λ{(" + w.term(t.kids[0]) + ")}"
	case op, eql, and, or, red:
		return "(" + w.atom(t.kids[0]) + " " + cmp.Or(t.name, "~>") + " " + w.atom(t.kids[1]) + ")"
	case dynSup:
		return "&(" + w.term(t.kids[0]) + "){" + joined(t.kids[1:], w.term) + "}"
	case dynDup:
		outer, inner := t.kids[2], t.kids[2].kids[0]
		return "!" + w.bind(outer.vars[0], inner.vars[0]) + "&(" + w.term(t.kids[0]) + ") = " +
			w.atom(t.kids[1]) + "; " + w.term(inner.kids[0])
	case inc:
		return "↑" + w.atom(t.kids[0])
	case dry:
		// An argument that began with a parenthesis would read as a call.
		return "^(" + w.atom(t.kids[0]) + " " + w.term(t.kids[1]) + ")"
	default:
		return "*"
	}
}

func (w writer) cases(t *term) string {
	text := pattern(t) + ": " + w.term(t.kids[0])
	switch rest := t.kids[1]; rest.kind {
	case noCase:
		return text
	case mat:
		return text + "; " + w.cases(rest)
	default:
		return text + "; _: " + w.term(rest)
	}
}
