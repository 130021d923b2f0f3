package sharing

import (
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/arena"
	"github.com/ic/ic/parse"
)

const (
	// compositionsTried is a multiple of the short periods that functions have.
	compositionsTried = 12
	// deepestLayer is how many runs of lambdas, or constructors, a trial looks under.
	deepestLayer = 4
	// fuelPerCall bounds one call in a trial. All the trials of a program share
	// leastFuel, and fuelPerNode for each of its nodes.
	fuelPerCall, leastFuel, fuelPerNode = 2000, 500_000, 20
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
	values      arena.Of[value]
	thunks      arena.Of[thunk]
	bindings    arena.Of[binding]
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
	whole      bool  // it binds all that is left of the class first
	value      *thunk
	outer      *binding
}

func (t *trial) evaluated(v *value) *thunk { return t.thunks.New(thunk{value: v}) }

func (t *trial) ready(f form) *thunk { return t.evaluated(t.values.New(value{form: f})) }

func (t *trial) function(node parse.NodeID, scope *binding) *value {
	return t.values.New(value{form: lambda, node: node, scope: scope})
}

func (t *trial) stuckOn(parts ...*thunk) *value { return t.values.New(value{parts: parts}) }

func (t *trial) bind(first, end int32, value *thunk, outer *binding) *binding {
	return t.bindings.New(binding{first: first, end: end, value: value, outer: outer})
}

func (a *analysis) newTrial() *trial {
	t := &trial{analysis: a, spare: leastFuel + fuelPerNode*a.nodes}
	for _, id := range a.functions {
		if _, known := t.examples[a.ofNode(id)]; !known || a.scopes().innermost[id] == parse.None {
			store(a.tree, &t.examples, a.ofNode(id), id)
		}
	}
	return t
}

// fuses tries an iterable function.
func (t *trial) fuses(function parse.NodeID) bool {
	applied, count := t.ready(stuck), 0
	argument := applied.value
	return t.staysSmall(func(times int) (*thunk, *value) {
		for ; count < times; count++ {
			applied = t.evaluated(t.apply(t.function(function, nil), applied))
		}
		return applied, argument
	}, compositionsTried, 2*compositionsTried)
}

// fusesUnder tries a function that a doubler composes.
func (t *trial) fusesUnder(doubler, function parse.NodeID) bool {
	composed, count, argument := t.function(function, nil), 1, t.ready(stuck)
	return t.staysSmall(func(times int) (*thunk, *value) {
		for ; count < times; count *= 2 {
			composed = t.function(doubler, t.bindings.New(binding{whole: true, first: t.ofNode(function), value: t.evaluated(composed)}))
		}
		return t.evaluated(t.apply(composed, argument)), argument.value
	}, 8, 16)
}

// staysSmall compares the normal forms of two compositions, which compose gives,
// applied to an argument.
func (t *trial) staysSmall(compose func(times int) (applied *thunk, argument *value), fewer, more int) bool {
	measure := func(times, fuel int) (size int) {
		t.fuel = min(fuel, t.spare)
		t.spare -= t.fuel
		applied, argument := compose(times)
		t.argument, t.sawArgument = argument, false
		size = t.size(applied, 0)
		t.spare += max(t.fuel, 0)
		return size
	}
	defer t.values.Reset()
	defer t.thunks.Reset()
	defer t.bindings.Reset()
	// Each call of a function that fuses costs about what the first does.
	spare := t.spare
	measure(1, fuelPerCall)
	fuel := 4 * more * (spare - t.spare)
	if t.fuel <= 0 {
		return false
	}
	size := measure(fewer, fuel)
	// Without its argument in sight, a function has either buried it and so grown, or
	// dropped it, which a closure does for less.
	return t.fuel > 0 && t.sawArgument && measure(more, fuel) < size+more-fewer && t.fuel > 0 && t.sawArgument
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
		v = t.apply(v, t.ready(stuck))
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
		return t.stuckOn()
	}
	node, children := &t.tree.Nodes[id], t.tree.Children(id)
	child := func(i int) *thunk { return t.thunks.New(thunk{term: children[i], scope: scope}) }
	switch node.Kind {
	case parse.Var:
		for b, passed := scope, 1; b != nil && (passed%16 != 0 || t.spend()); b, passed = b.outer, passed+1 {
			if b.first <= node.Index && node.Index < b.end || b.whole && b.first == t.ofNode(id) {
				return t.force(b.value)
			}
		}
		return t.madeUp(t.ofNode(id))
	case parse.Ref:
		return t.eval(t.tree.Defs[node.Index].Body, nil)
	case parse.Lam, parse.Mat:
		return t.function(id, scope)
	case parse.App:
		return t.apply(t.force(child(0)), child(1))
	case parse.Let, parse.Dup:
		first, end := node.Binds()
		return t.eval(children[1], t.bind(first, end, child(0), scope))
	case parse.DynDup:
		copied := child(1)
		return t.apply(t.apply(t.force(child(2)), copied), copied)
	case parse.Sup, parse.DynSup, parse.Inc:
		return t.force(child(len(children) - 1))
	case parse.Swi:
		switch number := child(0); {
		case t.force(number).form == stuck:
			return t.stuckOn(number)
		case number.value.form == small, number.value.form == data && t.tree.Nodes[number.value.node].Value == 0:
			return t.force(child(1))
		}
		return t.apply(t.force(child(2)), t.ready(small))
	}
	v := &value{form: data, node: id}
	for i := 0; i < len(children) && t.spend(); i++ {
		v.parts = append(v.parts, child(i))
	}
	if node.Kind == parse.Num || node.Kind == parse.Ctr {
		return v
	}
	if slices.ContainsFunc(v.parts, func(operand *thunk) bool { return t.force(operand).form == stuck }) {
		return t.stuckOn(v.parts...)
	}
	return &value{form: small}
}

func (t *trial) madeUp(c class) *value {
	if t.iterable(c) {
		return &value{form: identity}
	}
	if example, known := t.examples[c]; known {
		return t.function(example, nil)
	}
	return &value{form: large}
}

func (t *trial) apply(function *value, argument *thunk) *value {
	switch node := &t.tree.Nodes[function.node]; {
	case function.form == identity:
		return t.force(argument)
	case function.form != lambda:
		return t.stuckOn(t.evaluated(function), argument)
	case node.Kind == parse.Lam:
		return t.eval(t.tree.Children(function.node)[0], t.bind(node.Index, node.Index+1, argument, function.scope))
	}
	return t.match(function, argument)
}

func (t *trial) match(match *value, argument *thunk) *value {
	handlers, patterns := t.tree.Children(match.node), t.tree.Matches[t.tree.Nodes[match.node].Index]
	subject, chosen := t.force(argument), len(handlers)-1
	switch node := &t.tree.Nodes[subject.node]; {
	case subject.form == stuck || len(handlers) == 0:
		return t.stuckOn(argument)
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
		fields = slices.Repeat([]*thunk{t.ready(small)}, int(known[0].arity))
	}
	result := t.eval(handlers[chosen], match.scope)
	for _, field := range fields {
		result = t.apply(result, field)
	}
	return result
}
