package parse

import "github.com/ic/ic/internal/limit"

// absent is the index of no binder, definition or name.
const absent = -1

// symbol is what a name means at the place being read.
type symbol struct {
	visible    int32 // the innermost binder in scope
	latest     int32 // the last binder so far, in scope or not
	previous   int32 // the binder before latest, to tell when a name is ambiguous
	definition int32
	halves     int32 // for the name x, the index of x₀; that of x₁ is one more
	// lets counts the lets of this name whose values are being read, so that
	// !f = (f 1); … can be refused as an attempt at recursion.
	lets int32
	// trailing counts its binders in icParser.trailing.
	trailing int32
}

// binding is what only the parser needs to know of a binder.
type binding struct {
	shadowed int32 // the binder of the same name that comes back into scope after this one
	usage    usage
}

// usage says how a variable may be used.
type usage uint8

const (
	repeatable usage = iota
	affine
	global   // a $name of .ic, or the f of HVM4's "!f = λv; body"
	unscoped // the v of "!f = λv; body"
	// forked is the parameter of a fork. It stands for one of the next two
	// binders, according to the branch.
	forked
)

func (p *parser) newName(spelling string) int32 {
	p.tree.Names = limit.Push(p.tree.Budget, p.tree.Names, spelling)
	p.symbols = limit.Push(p.tree.Budget, p.symbols,
		symbol{visible: absent, latest: absent, previous: absent, definition: absent, halves: absent})
	return int32(len(p.symbols) - 1)
}

// shown is a name as messages show it.
func (p *parser) shown(name int32) string { return clip(p.tree.Names[name]) }

// declare makes a binder, which is not yet in scope.
func (p *parser) declare(name int32, pos Pos, usage usage) int32 {
	binder := int32(len(p.bindings))
	if len(p.bindings) == cap(p.bindings) {
		p.tree.Binders, p.bindings = limit.Room(p.tree.Budget, p.tree.Binders, 1), limit.Room(p.tree.Budget, p.bindings, 1)
	}
	p.tree.Binders = append(p.tree.Binders, Binder{Name: name, Pos: pos})
	p.bindings = append(p.bindings, binding{usage: usage})
	symbol := &p.symbols[name]
	symbol.previous, symbol.latest = symbol.latest, binder
	return binder
}

func (p *parser) symbolOf(binder int32) *symbol { return &p.symbols[p.tree.Binders[binder].Name] }

// enter brings count consecutive binders into scope.
func (p *parser) enter(first, count int32) {
	for binder := first; binder < first+count; binder++ {
		symbol := p.symbolOf(binder)
		p.bindings[binder].shadowed, symbol.visible = symbol.visible, binder
	}
}

// leave undoes enter.
func (p *parser) leave(first, count int32) {
	for binder := first + count - 1; binder >= first; binder-- {
		p.symbolOf(binder).visible = p.bindings[binder].shadowed
	}
}

// use makes an occurrence of a variable.
func (p *parser) use(binder int32, pos Pos) NodeID {
	p.tree.Binders[binder].Uses++
	return p.add(Var, pos, 0, binder)
}

// spent reports whether a variable has had the one use that it is allowed.
func (p *parser) spent(binder int32) bool {
	return p.bindings[binder].usage != repeatable && p.tree.Binders[binder].Uses > 0
}

func (p *parser) failRecursiveLet(name int32, pos Pos) {
	shown := p.shown(name)
	p.fail(pos, "'"+shown+"' is used in its own value, but a let is not recursive",
		"recursion is written with a definition: @"+shown+" = …, used as @"+shown)
}

// failUnbound fails at a variable that has no binder. The advice is the hint
// if no name is near.
func (p *parser) failUnbound(name int32, pos Pos, advice string) {
	if p.err == nil {
		p.fail(pos, "unbound variable '"+p.shown(name)+"'", p.suggestVariable(name, advice))
	}
}
