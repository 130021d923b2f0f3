package oracle

import (
	"fmt"
	"slices"
	"strings"
)

// show prints a result in the program's syntax.
func (p *Program) show(t *term) string {
	if p.hvm4 {
		return showHVM4(t)
	}
	return show(t)
}

// alphabetic is the name at index n of a, b, … z, aa, ab, ….
func alphabetic(n int) string {
	letter := string(rune('a' + n%26))
	if n < 26 {
		return letter
	}
	return alphabetic(n/26-1) + letter
}

// printer writes .ic terms, and names variables as they appear.
type printer struct {
	strings.Builder
	names map[*variable]string // "" until it appears; absent if its binder is gone
	taken map[string]bool      // by constants
	next  int
}

func newPrinter(root *term) *printer {
	p := &printer{names: map[*variable]string{}, taken: map[string]bool{}}
	root.walk(p.survey)
	return p
}

func (p *printer) survey(t *term) {
	switch t.kind {
	case constant:
		p.taken[t.name] = true
	case lam, let, dup:
		for _, x := range t.vars {
			p.names[x] = ""
		}
	}
}

// show prints a term after its floating dups.
func show(root *term) string {
	p := newPrinter(root)
	var dups dupList
	root.walk(dups.note)
	for i := 0; i < len(dups.all); i++ {
		d := dups.all[i]
		p.names[d.vars[0]], p.names[d.vars[1]] = "", ""
		d.value.walk(p.survey)
		d.value.walk(dups.note)
	}
	for _, d := range dups.all {
		fmt.Fprintf(p, "! &%d{%s,%s} = ", d.label, p.name(d.vars[0]), p.name(d.vars[1]))
		p.around("", d.value, ";\n")
	}
	p.term(root)
	return p.String()
}

// showTree prints collapsed results, which may share lambdas, with names of
// their own.
func showTree(root *term) string {
	p := newPrinter(root)
	var branch func(*term)
	branch = func(t *term) {
		if t.kind != sup {
			clear(p.names)
			t.walk(p.survey)
			p.term(t)
			return
		}
		fmt.Fprintf(p, "&%d{", t.number)
		branch(t.kids[0])
		p.WriteString(",")
		branch(t.kids[1])
		p.WriteString("}")
	}
	branch(root)
	return p.String()
}

func (p *printer) name(x *variable) string {
	name, bound := p.names[x]
	if !bound {
		return "*"
	}
	for name == "" || p.taken[name] {
		name = alphabetic(p.next)
		p.next++
	}
	p.names[x] = name
	return name
}

func (p *printer) around(before string, t *term, after string) {
	p.WriteString(before)
	p.term(t)
	p.WriteString(after)
}

func (p *printer) term(t *term) {
	t = t.resolved()
	if t.is(lam, app) && t.number != 0 {
		fmt.Fprintf(p, "&%d", t.number)
	}
	switch t.kind {
	case occurrence:
		p.WriteString(p.name(t.vars[0]))
	case ref:
		p.WriteString("@" + t.name)
	case constant:
		p.WriteString(t.name)
	case era:
		p.WriteString("*")
	case num:
		fmt.Fprint(p, t.number)
	case lam:
		p.around("λ"+p.name(t.vars[0])+".", t.kids[0], "")
	case app:
		if readsAsOnPaper(t.kids[0], t.kids[1]) {
			p.around("((", t.kids[0], ") ")
		} else {
			p.around("(", t.kids[0], " ")
		}
		p.around("", t.kids[1], ")")
	case sup:
		p.around(fmt.Sprintf("&%d{", t.number), t.kids[0], ",")
		p.around("", t.kids[1], "}")
	case suc:
		p.around("+", t.kids[0], "")
	case swi:
		p.around("?", t.kids[0], "")
		p.around("{0:", t.kids[1], ";")
		p.around("+:", t.kids[2], ";}")
	case let:
		p.around("!"+p.name(t.vars[0])+" = ", t.kids[0], "; ")
		p.term(t.kids[1])
	case dup:
		p.around(fmt.Sprintf("!&%d{%s,%s} = ", t.number, p.name(t.vars[0]), p.name(t.vars[1])), t.kids[0], "; ")
		p.term(t.kids[1])
	}
}

// readsAsOnPaper reports whether a function ends in a lambda whose variable is in
// the argument, as in (λx.1 x). The parser takes that only as ((λx.1) x).
func readsAsOnPaper(function, argument *term) bool {
	for t := function.resolved(); t.is(lam, suc, let, dup); t = t.kids[len(t.kids)-1].resolved() {
		if t.kind == lam && argument.hasFree(t.vars[0]) {
			return true
		}
	}
	return false
}

func (t *term) hasFree(x *variable) bool {
	if t = t.resolved(); t.is(occurrence, lam) && t.vars[0] == x {
		return t.kind == occurrence
	}
	return slices.ContainsFunc(t.kids, func(kid *term) bool { return kid.hasFree(x) })
}
