package sharing

import (
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/parse"
)

const (
	// compositions is a multiple of the short periods that functions have.
	compositions = 12
	// deepestLayer is how many runs of lambdas, or constructors, a trial looks under.
	deepestLayer = 4
	// fuelPerTrial bounds one trial, and fuelPerNode all those of a large program.
	fuelPerTrial, fuelPerNode = 10_000, 20
)

// trial finds out whether a function fuses, by trying. It applies the function to
// an unknown argument 12 times and then 24, and compares the two normal forms:
//
//	λb.λy.λn.(b n y)   gives λy.λn.(x y n) both times, and fuses
//	λb.(b @no @yes)    gives (x @no @yes @no @yes …), which grows
//
// What the function captures is not known, so the trial makes up values for it.
// A wrong guess costs time, and never an answer.
type trial struct {
	*analysis
	examples    map[class]parse.NodeID // a function of each class, closed if any is
	fuel, spare int
	argument    *value
	sawArgument bool // in the normal form in hand
}

// value is a weak head normal form.
type value struct {
	form  form
	node  parse.NodeID // of a function or data
	scope *binding     // of a function
	parts []*thunk     // of data or a stuck term
}

type form uint8

const (
	stuck    form = iota // on an unknown
	lambda               // or a match
	identity             // stands for a captured function that has a trial of its own
	data
	// large and small are made-up data. A match takes its last case for the one and
	// its first for the other, so that a recursion on them ends after one turn.
	large
	small
)

type thunk struct {
	term  parse.NodeID
	scope *binding
	value *value
}

type binding struct {
	first, end int32 // binders
	value      *thunk
	outer      *binding
}

func ready(f form, parts ...*thunk) *thunk { return &thunk{value: &value{form: f, parts: parts}} }

func (a *analysis) newTrial() *trial {
	t := &trial{analysis: a, spare: 50*fuelPerTrial + fuelPerNode*a.nodes}
	for _, id := range a.functions {
		if _, known := t.examples[a.ofNode(id)]; !known || a.scopes().innermost[id] == parse.None {
			store(a.tree, &t.examples, a.ofNode(id), id)
		}
	}
	return t
}

func (t *trial) fuses(function parse.NodeID) bool {
	t.fuel = min(fuelPerTrial, t.spare)
	t.spare -= t.fuel
	defer func() { t.spare += max(t.fuel, 0) }()

	applied := ready(stuck)
	t.argument = applied.value
	var sizes [2]int
	for i := range sizes {
		for range compositions {
			applied = &thunk{value: t.apply(&value{form: lambda, node: function}, applied)}
		}
		t.sawArgument = false
		sizes[i] = t.size(applied, 0)
	}
	// Without its argument in sight, a function has either buried it and so grown, or
	// dropped it, which a closure does for less.
	return t.fuel > 0 && sizes[1] < sizes[0]+compositions && t.sawArgument
}

func (t *trial) spend() bool {
	t.tree.Budget.Tick()
	t.fuel--
	return t.fuel > 0
}

// size counts the nodes of a normal form, down to the deepest layer.
func (t *trial) size(term *thunk, layer int) int {
	v, size := t.force(term), 1
	if v.form != stuck {
		layer++
	}
	if !t.spend() || layer > deepestLayer {
		return size
	}
	for ; v.form == lambda && t.spend(); size++ {
		v = t.apply(v, ready(stuck))
	}
	t.sawArgument = t.sawArgument || v == t.argument
	for _, part := range v.parts {
		size += t.size(part, layer)
	}
	return size
}

func (t *trial) force(term *thunk) *value {
	if term.value == nil {
		term.value = t.eval(term.term, term.scope)
	}
	return term.value
}

func (t *trial) eval(id parse.NodeID, scope *binding) *value {
	if !t.spend() {
		return &value{}
	}
	node, children := &t.tree.Nodes[id], t.tree.Children(id)
	child := func(i int) *thunk { return &thunk{term: children[i], scope: scope} }
	switch node.Kind {
	case parse.Var:
		for b, passed := scope, 1; b != nil && (passed%16 != 0 || t.spend()); b, passed = b.outer, passed+1 {
			if b.first <= node.Index && node.Index < b.end {
				return t.force(b.value)
			}
		}
		return t.madeUp(t.ofNode(id))
	case parse.Ref:
		return t.eval(t.tree.Defs[node.Index].Body, nil)
	case parse.Lam, parse.Mat:
		return &value{form: lambda, node: id, scope: scope}
	case parse.App:
		return t.apply(t.force(child(0)), child(1))
	case parse.Let, parse.Dup:
		first, end := node.Binds()
		return t.eval(children[1], &binding{first, end, child(0), scope})
	case parse.DynDup:
		copied := child(1)
		return t.apply(t.apply(t.force(child(2)), copied), copied)
	case parse.Sup, parse.DynSup, parse.Inc:
		return t.force(child(len(children) - 1))
	case parse.Swi:
		switch number := child(0); {
		case t.force(number).form == stuck:
			return &value{parts: []*thunk{number}}
		case number.value.form == small, number.value.form == data && t.tree.Nodes[number.value.node].Value == 0:
			return t.force(child(1))
		}
		return t.apply(t.force(child(2)), ready(small))
	}
	v := &value{form: data, node: id}
	for i := 0; i < len(children) && t.spend(); i++ {
		v.parts = append(v.parts, child(i))
	}
	if node.Kind == parse.Num || node.Kind == parse.Ctr {
		return v
	}
	if slices.ContainsFunc(v.parts, func(operand *thunk) bool { return t.force(operand).form == stuck }) {
		return &value{parts: v.parts}
	}
	return &value{form: small}
}

func (t *trial) madeUp(c class) *value {
	if t.iterable(c) {
		return &value{form: identity}
	}
	if example, known := t.examples[c]; known {
		return &value{form: lambda, node: example}
	}
	return &value{form: large}
}

func (t *trial) apply(function *value, argument *thunk) *value {
	switch node := &t.tree.Nodes[function.node]; {
	case function.form == identity:
		return t.force(argument)
	case function.form != lambda:
		return &value{parts: []*thunk{{value: function}, argument}}
	case node.Kind == parse.Lam:
		return t.eval(t.tree.Children(function.node)[0], &binding{node.Index, node.Index + 1, argument, function.scope})
	}
	return t.match(function, argument)
}

func (t *trial) match(match *value, argument *thunk) *value {
	handlers, patterns := t.tree.Children(match.node), t.tree.Matches[t.tree.Nodes[match.node].Index]
	subject, chosen := t.force(argument), len(handlers)-1
	switch node := &t.tree.Nodes[subject.node]; {
	case subject.form == stuck || len(handlers) == 0:
		return &value{parts: []*thunk{argument}}
	case subject.form == small:
		chosen = 0
	case subject.form == data:
		pattern := ic32.Pattern{Number: node.Value}
		if node.Kind == parse.Ctr {
			pattern = ic32.Pattern{Constructor: t.tree.Names[node.Index]}
		}
		if i := slices.Index(patterns, pattern); i >= 0 {
			chosen = i
		}
	}
	fields := subject.parts
	if chosen >= len(patterns) {
		fields = []*thunk{argument}
	} else if known := t.arities[patterns[chosen].Constructor]; subject.form != data && len(known) > 0 {
		fields = slices.Repeat([]*thunk{ready(small)}, int(known[0].arity))
	}
	result := t.eval(handlers[chosen], match.scope)
	for _, field := range fields {
		result = t.apply(result, field)
	}
	return result
}
