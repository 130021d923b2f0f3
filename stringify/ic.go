package stringify

import "github.com/ic/ic/ic32"

// icScope writes the floating dups and lets, one a line, and then the term.
func (p *Printer) icScope(root uint64) {
	for i := 0; i < len(p.floating) && p.flowing(); i++ {
		p.entry(p.floating[i], p.icEntryHead)
		p.put("\n")
	}
	p.walk(frame{layout: whole, term: root})
}

func (p *Printer) icEntryHead(variable uint64) {
	p.put("! ")
	if ic32.IsDup(variable) {
		p.putLabel(variable)
		p.put("{")
		p.putFloater(dupVariable(ic32.Dup0, variable))
		p.put(",")
		p.putFloater(dupVariable(ic32.Dup1, variable))
		p.put("}")
	} else {
		p.putFloater(variable)
	}
	p.put(" = ")
}

// icNode is [Printer.node] for the kinds that .ic spells in its own way.
func (p *Printer) icNode(f frame) frame {
	switch t := f.term; ic32.KindOf(t) {
	case ic32.App, ic32.Dry:
		p.putExtLabel(t)
		if p.anyReached && p.enclosesFunction(t) {
			return f.with("((" + first + ") " + second + ")")
		}
		return f.with("(" + first + " " + second + ")")
	case ic32.Dup0, ic32.Dup1:
		p.putFloater(t)
		return frame{}
	case ic32.Era:
		return f.with("*")
	case ic32.Suc:
		return f.with("+" + first)
	case ic32.Swi:
		return f.with("?" + first + "{0:" + second + ";+:" + third + ";}")
	case ic32.Call:
		for range p.arity(t) {
			p.put("(")
		}
		p.putReference(t)
		return p.icArgument(f)
	case ic32.Prim:
		p.putShapeName("(%", t)
		return f.with(" " + first + ")")
	default:
		return p.hvm4Node(f)
	}
}

// icArgument starts on the next argument of a Call, if there is one.
func (p *Printer) icArgument(f frame) frame {
	if f.index == p.arity(f.term) {
		return frame{}
	}
	return f.with(" " + field + ")" + arguments)
}

// putExtLabel writes the label of a lambda or an application, unless it is 0.
func (p *Printer) putExtLabel(t uint64) {
	if label := ic32.FunctionLabel(t, p.view.Shapes); label != 0 {
		p.put("&")
		p.putNumber(label)
	}
}
