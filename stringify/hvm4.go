package stringify

import "github.com/ic/ic/ic32"

// redCallee is a RedApp up to its argument.
const redCallee = "(" + first + " ~> " + second + ")("

// hvm4Scope writes the term, and then its floating dups and lets.
func (p *Printer) hvm4Scope(root uint64) {
	p.walk(frame{layout: whole, term: root})
	if len(p.floating) > 0 {
		p.put(";")
	}
	for i := 0; i < len(p.floating) && p.flowing(); i++ {
		p.entry(p.floating[i], p.hvm4EntryHead)
	}
}

func (p *Printer) hvm4EntryHead(variable uint64) {
	p.put("!")
	if ic32.IsDup(variable) {
		p.putFloater(dupVariable(ic32.Dup0, variable))
		p.putLabel(variable)
	} else {
		p.putFloater(variable)
	}
	p.put("=")
}

// hvm4Node is [Printer.node] for the kinds that HVM4 spells in its own way, or
// alone has.
func (p *Printer) hvm4Node(f frame) frame {
	switch t := f.term; ic32.KindOf(t) {
	case ic32.App, ic32.Dry, ic32.Case:
		return f.with(callee + second + ")")
	case ic32.RedApp:
		return f.with(redCallee + third + ")")
	case ic32.Dup0:
		p.putFloater(t)
		return f.with("₀")
	case ic32.Dup1:
		p.putFloater(dupVariable(ic32.Dup0, t))
		return f.with("₁")
	case ic32.Era:
		return f.with("&{}")
	case ic32.Any:
		return f.with("*")
	case ic32.Ctr:
		return p.constructor(f)
	case ic32.Mat:
		return f.with("λ{" + cases + "}")
	case ic32.Op:
		return f.with("(" + first + " " + operator + " " + second + ")")
	case ic32.DynSup:
		return f.with("&(" + first + "){" + second + "," + third + "}")
	case ic32.DynDup:
		return f.with("!(" + first + ")=" + second + ";" + third)
	case ic32.Inc:
		return f.with("↑" + first)
	case ic32.Red:
		return f.with(first + " ~> " + second)
	case ic32.Prim:
		p.putShapeName("%", t)
		return f.with("(" + first + ")")
	case ic32.Call:
		p.putReference(t)
		if p.arity(t) == 0 {
			return frame{}
		}
		return f.with("(" + field + moreFields + ")")
	}
	// A kind with no syntax of its own shows as its name and its children.
	if p.arity(f.term) == 0 {
		return f.with(elision)
	}
	p.put(ic32.KindOf(f.term).String())
	return f.with("(" + field + moreFields + ")")
}

// hvm4Obey is [Printer.obey] for the directives of HVM4's nodes.
func (p *Printer) hvm4Obey(directive byte, f frame) frame {
	switch directive {
	case operator[0]:
		p.put(ic32.OperatorOf(f.term).String())
	case callee[0]:
		return p.function(f.on(p.child(f.term, 0), ""))
	case moreFields[0]:
		if f.index < p.arity(f.term) {
			return f.with("," + field + moreFields)
		}
	case cases[0]:
		return p.nextCase(f)
	case moreElements[0]:
		return p.nextElement(f)
	case moreLinks[0]:
		if tail := p.child(f.term, 1); isBuiltin(tail, ic32.ShapeCon) {
			return f.on(tail, "<>"+first+moreLinks)
		}
		return f.with("<>" + second)
	}
	return frame{}
}

// nextElement starts on the rest of a list. Numbers need no frame.
func (p *Printer) nextElement(f frame) frame {
	for tail := p.fieldOf(f.term, 1); isBuiltin(tail, ic32.ShapeCon) && p.flowing(); tail = p.fieldOf(tail, 1) {
		p.put(",")
		element := p.fieldOf(tail, 0)
		if ic32.KindOf(element) != ic32.Num || element == p.mark {
			return f.on(tail, first+moreElements)
		}
		p.putNumber(uint32(element))
	}
	return frame{}
}

// function starts on a term that is applied, and leaves its list of arguments
// open. The applications of one spine share the list, unless one is marked.
func (p *Printer) function(f frame) frame {
	switch kind := ic32.KindOf(f.term); {
	case lambdas.Has(kind), kind == ic32.Red:
		return f.with("(" + whole + ")(")
	case f.term == p.mark:
	case kind == ic32.App, kind == ic32.Dry, kind == ic32.Case:
		return f.with(callee + second + ",")
	case kind == ic32.RedApp:
		return f.with(redCallee + third + ",")
	case kind == ic32.Call && p.arity(f.term) > 0:
		p.putReference(f.term)
		return f.with("(" + field + moreFields + ",")
	}
	return f.with(whole + "(")
}

// nextCase starts on the next handler of a match, or on its default. HVM4 has
// a match be a chain of cases that ends in 0, so a default of 0 does not show,
// and one that is a match continues the chain.
func (p *Printer) nextCase(f frame) frame {
	shape := p.shape(f.term)
	switch {
	case f.index == shape.Size:
		return frame{}
	case len(shape.Patterns) == 0:
		return f.with(field)
	case int(f.index) < len(shape.Patterns):
		if f.index > 0 {
			p.put(";")
		}
		p.putPattern(shape.Patterns[f.index])
		return f.with(":" + field + cases)
	}
	switch rest := p.child(f.term, f.index); {
	case rest == ic32.Make[uint64](ic32.Num, 0):
		return frame{}
	case ic32.KindOf(rest) == ic32.Mat && p.arity(rest) > 0 && rest != p.mark:
		return f.on(rest, ";"+cases)
	default:
		return f.with(";" + field)
	}
}

func (p *Printer) putPattern(pattern ic32.Pattern) {
	switch pattern.Constructor {
	case "":
		p.putNumber(pattern.Number)
	case "ZER":
		p.put("0n")
	case "SUC":
		p.put("1n+")
	case "NIL":
		p.put("[]")
	case "CON":
		p.put("<>")
	default:
		p.put("#")
		p.put(pattern.Constructor)
	}
}
