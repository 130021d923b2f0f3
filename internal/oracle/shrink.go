package oracle

import (
	"maps"
	"slices"

	"github.com/ic/ic/parse"
)

// Shrink makes a program as short as it can while it still fails. It only deletes
// and moves subterms within their scopes, so a plain or affine program stays so.
func Shrink(syntax parse.Syntax, source string, fails func(source string) bool) string {
	options := parse.Options{Syntax: syntax, Open: syntax == parse.IC}
	for next, shrunk := 0, false; ; next++ {
		p, err := FromSource(options, source)
		if err != nil {
			return source
		}
		edits := p.edits()
		if next >= len(edits) {
			if !shrunk {
				return source
			}
			next, shrunk = -1, false
			continue
		}
		edits[next]()
		p.tidy()
		shorter := p.source()
		if len(shorter) >= len(source) {
			continue
		}
		if _, err := FromSource(options, shorter); err == nil && fails(shorter) {
			source, next, shrunk = shorter, next-1, true
		}
	}
}

// edits lists the ways to make the program smaller, the boldest first. Only one
// may be applied.
func (p *Program) edits() (edits []func()) {
	for _, root := range p.roots() {
		uses := root.occurrences()
		root.walkWritten(func(t *term) {
			replace := func(with *term) { edits = append(edits, func() { *t = *with }) }
			inline := func(x *variable, value, body *term) {
				if len(uses[x]) == 1 {
					edits = append(edits, func() { *uses[x][0] = *value; *t = *body })
				}
			}
			replace(number(0))
			for _, kid := range t.kids {
				if kid.kind != noCase {
					replace(kid)
				}
			}
			switch {
			case t.is(let, dup):
				for _, x := range t.vars {
					inline(x, t.kids[0], t.kids[1])
				}
			case t.kind == app && t.kids[0].kind == lam:
				inline(t.kids[0].vars[0], t.kids[1], t.kids[0].kids[0])
			case t.kind == ref && (root == p.main || root == p.defs["main"]) && t.name != "main":
				replace(p.defs[t.name])
			case t.kind == dynSup:
				replace(numbered(sup, firstLabelHVM4, t.kids[1:]...))
			case t.kind == mat:
				replace(t.with(t.kids[0], node(noCase)))
			}
		})
	}
	return edits
}

// tidy drops the definitions that nothing reaches, and puts 0 for each variable
// whose binder is gone.
func (p *Program) tidy() {
	reached := p.reachedFrom(p.main)
	maps.DeleteFunc(p.defs, func(name string, _ *term) bool { return !reached[name] })
	for _, root := range p.roots() {
		var bound []*variable
		root.walk(func(t *term) {
			if t.kind != occurrence {
				bound = append(bound, t.vars...)
			}
		})
		root.walk(func(t *term) {
			if t.kind == occurrence && !slices.Contains(bound, t.vars[0]) {
				*t = *number(0)
			}
		})
	}
}
