package code

import (
	"cmp"
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/parse"
)

// subject prepares a value for a Match. A dup must see the value before the
// match takes it apart.
func (g *generator) subject(v value) value {
	if v = g.slotted(g.force(v)); v.How == Split {
		return g.copy(v)
	}
	return v
}

// dispatch emits a Match on subject. Every target starts out as the fallback,
// which applies what byRules builds to the arguments.
func (g *generator) dispatch(subject value, arguments []value, byRules func() value) *Cases {
	cases := &Cases{}
	g.emit(Instr{Op: Match, Subject: subject.Slot, Cases: cases})
	g.emit(Instr{Op: Rematch, Subject: subject.Slot, Cases: cases, Result: subject.Slot})
	cases.Rules = g.branch(func() { g.apply(byRules(), arguments) })
	cases.OtherNumber, cases.OtherConstructor = cases.Rules, cases.Rules
	return cases
}

// branch compiles one way to end the procedure, and returns where it starts.
func (g *generator) branch(compile func()) *Instr {
	start, slots := len(g.instrs), g.slots
	compile()
	g.slots = slots
	return g.instrs[start]
}

func (g *generator) match(id parse.NodeID, subject value, arguments []value) {
	arguments = g.delayAll(arguments)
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
		for nth, shape := range g.written[pattern.Constructor] {
			// The handler is compiled once. The rules see to a name's other arities.
			if nth > 0 {
				cases.Constructors = append(cases.Constructors, Case{Value: shape, Target: cases.Rules})
				continue
			}
			c := Case{Value: shape, Fields: g.tables.Shapes[shape].Size}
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
	byValue := func(a, b Case) int { return cmp.Compare(a.Value, b.Value) }
	slices.SortStableFunc(cases.Numbers, byValue)
	slices.SortStableFunc(cases.Constructors, byValue)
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
	operands[0] = g.subject(operands[0])
	arguments = g.delayAll(arguments)
	cases := g.dispatch(operands[0], arguments, func() value { return g.node(g.head(id), operands...) })
	give := func(n uint32) func() { return func() { g.apply(number(n), arguments) } }
	var zero, other func()
	second := func() { g.tailValue(operands[1], arguments) }
	switch {
	case node.Kind == parse.Swi:
		zero, other = second, func() {
			predecessor := g.operate(ic32.Sub, ic32.MakeExt(ic32.Op, uint32(ic32.Sub), 0), operands[0], number(1))
			g.tailValue(operands[2], prepend(arguments, predecessor))
		}
	case node.Kind == parse.DynDup:
		other = func() {
			halves := g.dup(Instr{Op: DynDup, Subject: operands[0].Slot, Word: g.head(id)}, operands[1])
			g.tailValue(operands[2], prepend(arguments, halves[:]...))
		}
	case operator == ic32.And:
		zero, other = give(0), second
	case operator == ic32.Or:
		zero, other = second, give(1)
	default:
		cases.Forks = !operands[0].repeated
		other = func() { g.apply(g.arithmetic(id, []value{operands[0], g.force(operands[1])}), arguments) }
	}
	if zero != nil {
		cases.Numbers = []Case{{Target: g.branch(zero)}}
	}
	cases.OtherNumber = g.branch(other)
}

// delayAll builds values before a branch, so that no term is compiled in each.
func (g *generator) delayAll(values []value) []value {
	built := make([]value, len(values))
	for i, v := range values {
		built[i] = g.delay(v)
	}
	return built
}
