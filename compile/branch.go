package compile

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/parse"
)

// dispatch emits a Match on subject. Every target starts out as the fallback,
// which applies what byRules builds to the arguments.
func (g *generator) dispatch(subject value, arguments []value, byRules func() value) *Cases {
	cases := &Cases{}
	g.emit(Instr{Op: Match, A: subject.Operand, Cases: cases})
	g.emit(Instr{Op: Rematch, A: subject.Operand, Cases: cases, Result: subject.Slot})
	cases.Rules = g.branch(func() { g.apply(byRules(), arguments) })
	cases.OtherNumber, cases.OtherConstructor = cases.Rules, cases.Rules
	return cases
}

// branch compiles one way to end the procedure, and returns where it starts.
func (g *generator) branch(compile func()) uint32 {
	start, slots := len(g.instrs), g.slots
	compile()
	g.slots = slots
	return uint32(start)
}

func (g *generator) match(id parse.NodeID, subject value, arguments []value) {
	handlers, patterns := g.children(id), g.tree.Matches[g.tree.Nodes[id].Index]
	cases := g.dispatch(subject, arguments, func() value {
		return g.node(ic32.Make[uint64](ic32.Case, 0), subject, g.node(g.head(id), handlers...))
	})
	for i, pattern := range patterns {
		if pattern.Constructor == "" {
			target := g.branch(func() { g.tailValue(handlers[i], arguments) })
			cases.Numbers = append(cases.Numbers, Case{Value: pattern.Number, Target: target})
			continue
		}
		for _, shape := range g.written[pattern.Constructor] {
			c := Case{Value: shape, Fields: g.tables.Shapes[shape].Size, Split: subject.Split}
			c.Target = g.branch(func() {
				c.Dst = g.newSlots(c.Fields)
				var fields []value
				for slot := c.Dst; slot < g.slots; slot++ {
					fields = append(fields, inSlot(slot))
				}
				g.tailValue(handlers[i], prepend(arguments, fields...))
			})
			cases.Constructors = append(cases.Constructors, c)
		}
	}
	if len(handlers) > len(patterns) {
		cases.OtherNumber = g.branch(func() { g.tailValue(handlers[len(patterns)], prepend(arguments, subject)) })
		cases.OtherConstructor = cases.OtherNumber
	}
}

// onNumber compiles an eliminator that has more to do once its first operand is
// a number.
func (g *generator) onNumber(id parse.NodeID, arguments []value) {
	node, operands := g.tree.Nodes[id], g.children(id)
	operator := ic32.Operator(node.Value)
	if node.Kind == parse.Op && operator == ic32.Equal {
		g.apply(value{term: id}, arguments)
		return
	}
	number := g.force(operands[0])
	operands[0] = number
	cases := g.dispatch(number, arguments, func() value { return g.node(g.head(id), operands...) })
	constant := func(n uint32) func() {
		return func() { g.apply(g.node(ic32.Make[uint64](ic32.Num, ic32.Loc(n))), arguments) }
	}
	var zero, other func()
	second := func() { g.tailValue(operands[1], arguments) }
	switch {
	case node.Kind == parse.Swi:
		zero, other = second, func() {
			predecessor := g.compute(Instr{Op: ArithConst, Operator: ic32.Sub, A: number.Operand, Number: 1})
			g.tailValue(operands[2], prepend(arguments, predecessor))
		}
	case node.Kind == parse.DynDup:
		other = func() {
			halves := g.dup(Instr{Op: DynDup, A: g.delay(operands[1]).Operand, B: number.Operand, Word: g.head(id)})
			g.tailValue(operands[2], prepend(arguments, halves[:]...))
		}
	case operator == ic32.And:
		zero, other = constant(0), second
	case operator == ic32.Or:
		zero, other = second, constant(1)
	default:
		other = func() {
			right := g.force(operands[1])
			instr := Instr{Op: Arith, Operator: operator, Word: g.head(id), A: number.Operand, B: right.Operand}
			g.apply(g.compute(instr), arguments)
		}
	}
	if zero != nil {
		cases.Numbers = []Case{{Target: g.branch(zero)}}
	}
	cases.OtherNumber = g.branch(other)
}
