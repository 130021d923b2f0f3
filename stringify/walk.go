package stringify

import "github.com/ic/ic/ic32"

// A layout is the text of one node, in which the control characters below are
// directives: each stands for a part that depends on the node.
const (
	// The node's children, in reading order.
	first  = "\x00"
	second = "\x01"
	third  = "\x02"
	// field is the child at the frame's index, which then moves on.
	field = "\x03"
	// whole is the frame's term itself.
	whole = "\x04"
	// The sides of a superposition over collapsed results.
	firstResults  = "\x05"
	secondResults = "\x06"
	markEnd       = "\x07"
	// arguments are the children from the index on, as .ic applies them.
	arguments = "\x08"

	// The rest belong to HVM4's nodes.
	operator = "\x09"
	// callee is an application up to its last argument.
	callee = "\x0a"
	// moreFields are the children from the index on, each after a comma.
	moreFields = "\x0b"
	// cases are the handlers of a match from the index on, and its default.
	cases = "\x0c"
	// moreElements is the tail of a list that ends in [], and moreLinks of one
	// that does not.
	moreElements = "\x0d"
	moreLinks    = "\x0e"
)

func isDirective(b byte) bool { return b < ' ' }

// frame is a node in the course of being written. The zero frame is finished.
type frame struct {
	layout string // what is left of it
	term   uint64
	depth  uint32 // the lambdas around its children
	index  uint32 // the next child or, for a closing bracket, how many more follow it
}

// with is a frame for the same node.
func (f frame) with(layout string) frame {
	f.layout = layout
	return f
}

// on is a frame for another node under the same lambdas.
func (f frame) on(t uint64, layout string) frame {
	return frame{layout: layout, term: t, depth: f.depth}
}

func (f frame) isBracket() bool { return len(f.layout) == 1 && !isDirective(f.layout[0]) }

// scope writes a term together with its floating dups and lets.
func (p *Printer) scope(root uint64) {
	p.root, p.surveyed, p.floating = root, false, p.floating[:0]
	if p.style.HVM4 {
		p.hvm4Scope(root) // whose dups come last, so that plain data needs no survey
	} else {
		p.survey()
		p.icScope(root)
	}
}

// entry writes a floating dup or let, whose text up to the value is putHead's.
func (p *Printer) entry(variable uint64, putHead func(variable uint64)) {
	marked := ic32.Floating.Has(ic32.KindOf(p.mark)) && ic32.Val(p.mark) == ic32.Val(variable)
	if marked {
		p.put(p.MarkStart)
	}
	putHead(variable)
	p.walk(frame{layout: first + ";", term: variable})
	if marked {
		p.put(p.MarkEnd)
	}
}

// walk writes f and everything inside it.
func (p *Printer) walk(f frame) {
	p.unfinished.push(p.Budget, frame{}) // where this walk ends
	for p.flowing() {
		for f.layout != "" && !isDirective(f.layout[0]) {
			p.text = append(p.text, f.layout[0])
			f.layout = f.layout[1:]
		}
		if f.layout == "" {
			if f = p.resume(); f.layout == "" {
				return
			}
			continue
		}
		directive := f.layout[0]
		f.layout = f.layout[1:]
		inner := p.obey(directive, f)
		if directive == field[0] {
			f.index++
		}
		if inner.layout != "" {
			p.suspend(f)
			f = inner
		}
	}
}

// suspend saves what is left of f. A run of equal closing brackets takes one
// frame, so a term that nests to the right, as numerals do, needs no stack.
func (p *Printer) suspend(f frame) {
	if f.layout == "" {
		return
	}
	if f.isBracket() {
		if top := p.unfinished.top(); top.layout == f.layout {
			top.index++
			return
		}
		f.index = 0
	}
	p.unfinished.push(p.Budget, f)
}

func (p *Printer) resume() frame {
	top := p.unfinished.top()
	f := *top
	if f.isBracket() && f.index > 0 {
		top.index--
	} else {
		p.unfinished.pop()
	}
	return f
}

// obey starts on the part of f that a directive stands for, and returns the
// rest of that part.
func (p *Printer) obey(directive byte, f frame) frame {
	switch directive {
	case first[0], second[0], third[0]:
		return p.enter(f.on(p.child(f.term, uint32(directive-first[0])), ""))
	case field[0]:
		return p.enter(f.on(p.child(f.term, f.index), ""))
	case whole[0]:
		return p.enter(f.on(f.term, ""))
	case firstResults[0], secondResults[0]:
		return p.results(p.child(f.term, uint32(directive-firstResults[0])))
	case markEnd[0]:
		p.put(p.MarkEnd)
		return frame{}
	case arguments[0]:
		return p.icArgument(f)
	default:
		return p.hvm4Obey(directive, f)
	}
}

// results starts on a tree of superpositions, or writes the result at its leaf.
func (p *Printer) results(t uint64) frame {
	if ic32.KindOf(t) != ic32.Sup {
		p.scope(t)
		return frame{}
	}
	layout := "{" + firstResults + "," + secondResults + "}"
	if t == p.mark {
		p.put(p.MarkStart)
		layout += markEnd
	}
	p.putLabel(t)
	return frame{layout: layout, term: t}
}

// enter starts on f's term, and marks it if it is the one.
func (p *Printer) enter(f frame) frame {
	if f.term != p.mark || ic32.Floating.Has(ic32.KindOf(f.term)) {
		return p.node(f)
	}
	p.put(p.MarkStart)
	f = p.node(f)
	return f.with(f.layout + markEnd)
}

// node writes the start of f's term and returns the rest. The kinds here look
// the same in both syntaxes.
func (p *Printer) node(f frame) frame {
	switch t := f.term; ic32.KindOf(t) {
	case ic32.Var, ic32.Atom:
		p.putVariable(t, f.depth)
	case ic32.Cell:
		p.putFloater(t)
	case ic32.Num:
		p.putNumber(uint32(t))
	case ic32.Name:
		p.putConstant(t)
	case ic32.Unfold:
		p.putShapeName("@", t)
	case ic32.Lam, ic32.Bound:
		f.depth++
		p.putExtLabel(t)
		p.put("λ")
		p.putBinder(p.variableOf(t), f.depth)
		return f.with("." + first)
	case ic32.Sup:
		p.putLabel(t)
		return f.with("{" + first + "," + second + "}")
	default:
		if p.style.HVM4 {
			return p.hvm4Node(f)
		}
		return p.icNode(f)
	}
	return frame{}
}

// putReference writes a Call's @name, or … for code that has none.
func (p *Printer) putReference(call uint64) {
	if p.shape(call).Name == "" {
		p.put(elision)
	} else {
		p.putShapeName("@", call)
	}
}

// elision stands for a hole, and for what only the reducer can read.
const elision = "…"
