package ir

import (
	"cmp"
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/parse"
)

// subject gives a value a variable for a Match to reduce. A dup must see the value
// before the match takes it apart.
func (b *builder) subject(v value) value {
	if v = b.force(v); v.How == Constant || v.How == Split {
		return b.copy(v)
	}
	return v
}

// dispatch ends the block with a Match on subject. Every case starts out as the
// fallback, which applies what byRules builds to the arguments.
func (b *builder) dispatch(subject value, arguments []value, byRules func() value) *Cases {
	cases := &Cases{Blocks: make([]*Block, 0, 4)}
	b.emit(Step{Op: Match, Operands: b.scratch.operands.Clone(nil, Operand{Var: subject.Var, How: Inspect}), Cases: cases})
	cases.Rules = b.branch(cases, func() { b.apply(byRules(), arguments) })
	cases.OtherNumber, cases.OtherConstructor = cases.Rules, cases.Rules
	return cases
}

// branch compiles one way for a Match to go on.
func (b *builder) branch(cases *Cases, compile func()) *Block {
	block := b.scratch.blocks.New(Block{})
	b.block, cases.Blocks = block, append(cases.Blocks, block)
	compile()
	return block
}

func (b *builder) match(id parse.NodeID, subject value, arguments []value) {
	arguments = b.delayAll(arguments)
	handlers, patterns := b.children(id), b.tree.Matches[b.tree.Nodes[id].Index]
	cases := b.dispatch(subject, arguments, func() value {
		return b.node(ic32.Make[uint64](ic32.Case, 0), subject, b.node(b.Head(id), handlers...))
	})
	for i, pattern := range patterns {
		if pattern.Constructor == "" {
			block := b.branch(cases, func() { b.tailValue(handlers[i], arguments) })
			cases.Numbers = append(cases.Numbers, Case{Value: pattern.Number, Block: block})
			continue
		}
		for nth, shape := range b.written[pattern.Constructor] {
			// The handler is compiled once. The rules see to a name's other arities.
			if nth > 0 {
				cases.Constructors = append(cases.Constructors, Case{Value: shape, Block: cases.Rules})
				continue
			}
			block := b.branch(cases, func() {
				fields := b.params(int(b.Shapes[shape].Size))
				b.tailValue(handlers[i], b.prepend(arguments, fields...))
			})
			cases.Constructors = append(cases.Constructors, Case{Value: shape, Block: block})
		}
	}
	byValue := func(a, b Case) int { return cmp.Compare(a.Value, b.Value) }
	slices.SortStableFunc(cases.Numbers, byValue)
	slices.SortStableFunc(cases.Constructors, byValue)
	if len(handlers) > len(patterns) {
		cases.OtherNumber = b.branch(cases, func() { b.tailValue(handlers[len(patterns)], b.prepend(arguments, subject)) })
		cases.OtherConstructor = cases.OtherNumber
	}
}

// onNumber compiles an eliminator that has more to do once its first operand is
// a number.
func (b *builder) onNumber(id parse.NodeID, arguments []value) {
	node, operands := b.tree.Nodes[id], b.children(id)
	operator := ic32.Operator(node.Value)
	if node.Kind == parse.Op && operator == ic32.Equal {
		b.apply(value{term: id}, arguments)
		return
	}
	operands[0] = b.subject(operands[0])
	arguments = b.delayAll(arguments)
	cases := b.dispatch(operands[0], arguments, func() value { return b.node(b.Head(id), operands...) })
	give := func(n uint32) func() { return func() { b.apply(number(n), arguments) } }
	var zero, other func()
	second := func() { b.tailValue(operands[1], arguments) }
	switch {
	case node.Kind == parse.Swi:
		zero, other = second, func() {
			predecessor := b.operate(ic32.Sub, ic32.MakeExt(ic32.Op, uint32(ic32.Sub), 0), operands[0], number(1))
			b.tailValue(operands[2], b.prepend(arguments, predecessor))
		}
	case node.Kind == parse.DynDup:
		other = func() {
			halves := b.dup(DynDup, b.Head(id), operands[1], operands[0])
			b.tailValue(operands[2], b.prepend(arguments, halves[:]...))
		}
	case operator == ic32.And:
		zero, other = give(0), second
	case operator == ic32.Or:
		zero, other = second, give(1)
	default:
		cases.Forks = !operands[0].repeated
		other = func() { b.apply(b.arithmetic(id, []value{operands[0], b.force(operands[1])}), arguments) }
	}
	if zero != nil {
		cases.Numbers = []Case{{Block: b.branch(cases, zero)}}
	}
	cases.OtherNumber = b.branch(cases, other)
}

// delayAll builds values before a branch, so that no term is compiled in each.
func (b *builder) delayAll(values []value) []value {
	built := b.scratch.values.Make(len(values))
	for i, v := range values {
		built[i] = b.delay(v)
	}
	return built
}
