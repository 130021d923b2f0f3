package parse

import (
	"strings"

	"github.com/ic/ic/internal/limit"
)

const hintGlobal = "a name that starts with $ is global: it has one binder and at most one use"

func (p *icParser) binder(hint string) int32 {
	pos := p.pos()
	name := p.readName(hint)
	if !strings.HasPrefix(p.tree.Names[name], "$") {
		return p.declare(name, pos, repeatable)
	}
	if p.symbols[name].latest >= p.firstBinder {
		p.fail(pos, "'"+p.shown(name)+"' is bound twice", hintGlobal)
	}
	return p.declare(name, pos, global)
}

func (p *icParser) variable(name int32, pos Pos) NodeID {
	switch symbol := &p.symbols[name]; {
	case symbol.visible != absent:
		if p.spent(symbol.visible) {
			p.failGlobalReused(name, pos)
		}
		return p.use(symbol.visible, pos)
	case symbol.lets > 0:
		p.failRecursiveLet(name, pos)
	case symbol.trailing > 0:
		p.failTrailing(name, pos)
	}
	id := p.add(Var, pos, 0, name)
	p.strays = limit.Push(p.tree.Budget, p.strays, id)
	return id
}

func (p *icParser) failGlobalReused(name int32, pos Pos) {
	p.fail(pos, "'"+p.shown(name)+"' is used more than once", hintGlobal)
}

// bindStrays ties each variable that has no enclosing binder to the only binder
// of its name in the term just read.
func (p *icParser) bindStrays() {
	for _, id := range p.strays {
		if p.err != nil {
			break
		}
		p.step()
		p.bindStray(&p.tree.Nodes[id])
	}
	p.strays = p.strays[:0]
}

func (p *icParser) bindStray(node *Node) {
	name, binders := node.Index, p.tree.Binders
	switch symbol := p.symbols[name]; {
	case symbol.latest < p.firstBinder && p.opts.Open:
		node.Kind = Const
	case symbol.latest < p.firstBinder:
		p.failUnbound(name, node.Pos, "bind it with λ or !, or pass --open to make unbound names constants")
	case symbol.previous >= p.firstBinder:
		p.fail(node.Pos, "'"+p.shown(name)+"' is ambiguous: no binder encloses it, and several have its name",
			"rename the binder at "+p.placeOf(binders[symbol.previous].Pos)+
				" or the one at "+p.placeOf(binders[symbol.latest].Pos))
	case p.spent(symbol.latest):
		p.failGlobalReused(name, node.Pos)
	case binders[symbol.latest].Uses > 0:
		p.fail(node.Pos, "'"+p.shown(name)+"' is used outside its binder's scope, so it may be used only once",
			"its binder is at "+p.placeOf(binders[symbol.latest].Pos)+"; copy it with a dup, or move this use into scope")
	default:
		node.Index = symbol.latest
		binders[symbol.latest].Uses, binders[symbol.latest].Escapes = 1, true
	}
}
