package oracle

import (
	"slices"

	"github.com/ic/ic/parse"
)

// Program is a main term and its definitions.
type Program struct {
	hvm4   bool
	main   *term
	defs   map[string]*term
	onRule func(outer, inner kind) // if set, hears of each interaction
}

// FromSource parses a program. The options give its syntax.
func FromSource(options parse.Options, text string) (*Program, error) {
	tree, err := parse.Parse(options, parse.Source{Name: "oracle", Text: []byte(text)})
	if err != nil {
		return nil, err
	}
	if tree.Main == parse.None {
		return nil, ErrUnsupported
	}
	c := converter{tree, make([]variable, len(tree.Binders))}
	program := &Program{hvm4: tree.Syntax == parse.HVM4, main: c.term(tree.Main), defs: map[string]*term{}}
	for _, def := range tree.Defs {
		program.defs[def.Name] = c.term(def.Body)
	}
	return program, nil
}

type converter struct {
	tree    *parse.Tree
	binders []variable
}

func (c converter) term(id parse.NodeID) *term {
	source := c.tree.Nodes[id]
	if source.Kind == parse.Repeat {
		return c.repeat(source, c.tree.Children(id)[0])
	}
	var kids []*term
	for _, child := range c.tree.Children(id) {
		kids = append(kids, c.term(child))
	}
	t := node([parse.Kinds]kind{
		parse.Var: occurrence, parse.Ref: ref, parse.Const: constant, parse.Era: era, parse.Num: num,
		parse.Lam: lam, parse.App: app, parse.Let: let, parse.Sup: sup, parse.Dup: dup, parse.Suc: suc,
		parse.Swi: swi, parse.Prim: prim, parse.Ctr: ctr, parse.Mat: mat, parse.Op: op,
		parse.DynSup: dynSup, parse.DynDup: dynDup, parse.Inc: inc, parse.Red: red, parse.Dry: dry,
		parse.Any: wildcard,
	}[source.Kind], kids...)
	if t.is(num, lam, app, sup, dup) {
		t.number = source.Value
	}
	switch t.kind {
	case occurrence, lam, let:
		t.vars = []*variable{&c.binders[source.Index]}
	case dup:
		t.vars = []*variable{&c.binders[source.Index], &c.binders[source.Index+1]}
	case ref:
		t.name = c.tree.Defs[source.Index].Name
	case constant, ctr, prim:
		t.name = c.tree.Names[source.Index]
	case op:
		return operation(operators()[source.Value], kids[0], kids[1])
	case mat:
		return c.cases(source, kids)
	}
	return t
}

// repeat spells out a long natural, string or list of numbers, given its last link.
func (c converter) repeat(source parse.Node, last parse.NodeID) *term {
	rest, fields := c.term(last), c.tree.Children(last)
	for i := int(source.Value) - 1; i >= 0; i-- {
		if len(fields) == 1 {
			rest = rest.with(rest)
			continue
		}
		item := c.term(fields[0])
		item.walk(func(t *term) {
			if t.kind == num {
				t.number = c.tree.Numbers[int(source.Index)+i]
			}
		})
		rest = rest.with(item, rest)
	}
	return rest
}

// cases turns a match into a chain of single cases.
func (c converter) cases(source parse.Node, kids []*term) *term {
	patterns := c.tree.Matches[source.Index]
	if len(patterns) == 0 {
		return node(use, kids...)
	}
	rest := node(noCase)
	if len(kids) > len(patterns) {
		rest = kids[len(patterns)]
	}
	for i, pattern := range slices.Backward(patterns) {
		rest = &term{kind: mat, name: pattern.Constructor, number: pattern.Number, kids: []*term{kids[i], rest}, goesOn: i+1 < len(patterns)}
	}
	return rest
}

// operators lists the symbols in the order in which the parser numbers them.
func operators() []string {
	return []string{
		"+", "-", "*", "/", "%", "&&", "||", "^", "<<", ">>", "~",
		"==", "!=", "<", "<=", ">", ">=", "===", ".&.", ".|.",
	}
}

func operation(symbol string, left, right *term) *term {
	t := named(op, symbol, left, right)
	switch symbol {
	case "===":
		t.kind = eql
	case ".&.":
		t.kind = and
	case ".|.":
		t.kind = or
	}
	return t
}

// recursive is the set of definitions that can reach themselves.
func (p *Program) recursive() map[string]bool {
	found := map[string]bool{}
	for name, body := range p.defs {
		found[name] = p.reachedFrom(body)[name]
	}
	return found
}

// reachedFrom is the set of definitions that a term can reach.
func (p *Program) reachedFrom(root *term) map[string]bool {
	reached := map[string]bool{}
	var visit func(*term)
	visit = func(t *term) {
		if t.kind == ref && !reached[t.name] {
			reached[t.name] = true
			p.defs[t.name].walk(visit)
		}
	}
	root.walk(visit)
	return reached
}

// budget ends an evaluation: once err is set, every function returns at once.
type budget struct {
	left int
	err  error
}

func (b *budget) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// spend pays for one step, and reports whether the evaluation may go on.
func (b *budget) spend() bool {
	if b.left--; b.left < 0 {
		b.fail(ErrFuel)
	}
	return b.err == nil
}
