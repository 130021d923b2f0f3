package code

import (
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/parse"
)

// generator compiles one procedure. It compiles a term in one of three ways:
// tail if it is the procedure's value, force if its value is needed next, and
// delay if it may never be. None of them reduces anything that the rules would
// not, but for arithmetic on operands that are numbers already.
type generator struct {
	*Code
	instrs    []*Instr
	values    map[int32]value // by binder
	slots     uint32          // in use on the path being compiled
	mostSlots uint32
}

// value is what a variable or an argument stands for: a slot, or a term that is
// used once and so can be compiled where it is used.
type value struct {
	term parse.NodeID // or parse.None
	Operand
	repeated bool // some variable may read the slot again
}

func inSlot(slot uint32) value {
	return value{term: parse.None, Operand: Operand{slot, Share, ic32.Make[uint64](ic32.Cell, 0)}}
}

func constant(word uint64) value {
	return value{term: parse.None, Operand: Operand{How: Constant, Word: word}}
}

// generate returns the index of a procedure's Entry.
func (c *Code) generate(proc *Proc) uint32 {
	g := &generator{Code: c, values: make(map[int32]value, len(proc.captured)+proc.arguments)}
	inputs := uint32(len(proc.captured) + proc.arguments)
	g.emit(Instr{Op: Entry, Frame: inputs, Result: inputs})
	for _, binder := range proc.captured {
		g.bind(binder, inSlot(g.newSlots(1)), parse.None, nil)
	}
	var arguments []value
	for range proc.arguments {
		arguments = append(arguments, inSlot(g.newSlots(1)))
	}
	switch byTemplate := c.needsTemplate(proc.term); {
	case byTemplate && len(arguments) == 0:
		g.apply(g.build(c.template(proc.term, proc.captured), g.captures(proc.captured)), nil)
	case byTemplate:
		g.apply(g.build(c.body(proc), append(g.captures(proc.captured), arguments[0])), nil)
	case proc.opensMatch:
		g.apply(g.node(g.head(proc.term), g.children(proc.term)...), nil)
	default:
		g.tail(proc.term, arguments)
	}
	return c.link(g.instrs, max(g.mostSlots, inputs+1))
}

func (g *generator) emit(instr Instr) { g.instrs = append(g.instrs, &instr) }

func (g *generator) newSlots(count uint32) uint32 {
	g.slots += count
	g.mostSlots = max(g.mostSlots, g.slots)
	return g.slots - count
}

// compute emits an instruction that sets a new slot.
func (g *generator) compute(instr Instr) value {
	instr.Dst = g.newSlots(1)
	g.emit(instr)
	return inSlot(instr.Dst)
}

// moves builds any of values that is still a term.
func (g *generator) moves(values []value) []Move {
	moves := make([]Move, len(values))
	for i, v := range values {
		moves[i] = Move{g.delay(v).Operand, uint32(i)}
	}
	return moves
}

// copy moves a value to a slot of its own.
func (g *generator) copy(v value) value {
	moves := g.moves([]value{v})
	moves[0].Dst = g.slots
	return g.compute(Instr{Op: Copy, Moves: moves})
}

// slotted builds a value if it is a term, and gives it a slot if it is a constant.
func (g *generator) slotted(v value) value {
	if v = g.delay(v); v.How == Constant {
		return g.copy(v)
	}
	return v
}

func (g *generator) node(head uint64, words ...value) value {
	if len(words) == 0 {
		return constant(head)
	}
	return g.compute(Instr{Op: Node, Word: head, Size: uint32(len(words)), Moves: g.moves(words)})
}

func (g *generator) build(template *Template, inputs []value) value {
	return g.compute(Instr{Op: Build, Template: template, Moves: g.moves(inputs)})
}

func (g *generator) apply(function value, arguments []value) {
	if len(arguments) == 0 {
		g.emit(Instr{Op: Return, Subject: g.slotted(function).Slot})
		return
	}
	moves, size := g.moves(prepend(arguments, function)), 2*uint32(len(arguments))
	moves[0].Dst = size - 2
	for i := range uint32(len(arguments)) {
		moves[i+1].Dst = size - 1 - 2*i
	}
	g.emit(Instr{Op: Apply, Size: size, Moves: moves})
}

// valueOf is a term as a value: for a variable, what it stands for.
func (g *generator) valueOf(id parse.NodeID) value {
	if node := &g.tree.Nodes[id]; node.Kind == parse.Var {
		return g.values[node.Index]
	}
	return value{term: id}
}

func (g *generator) children(id parse.NodeID) []value {
	var values []value
	for _, child := range g.tree.Children(id) {
		values = append(values, g.valueOf(child))
	}
	return values
}

func (g *generator) captures(binders []int32) []value {
	values := make([]value, 0, len(binders)+1)
	for _, binder := range binders {
		values = append(values, g.values[binder])
	}
	return values
}

// bind gives a variable its value. If the body, applied to the arguments, is
// what will be reduced next, the value may be reduced on the spot.
func (g *generator) bind(binder int32, v value, body parse.NodeID, arguments []value) {
	if g.tree.Binders[binder].Uses > 1 {
		if v.term != parse.None && body != parse.None && g.needsFirst(body, len(arguments)) == needed(binder) {
			v = g.force(v)
		}
		v = g.repeatable(v)
		if label := g.plan.CopyLabel(binder); label != 0 && v.How != Constant {
			if v.repeated {
				v = g.copy(v)
			}
			v.How, v.Word = Split, ic32.MakeLabelled[uint64](ic32.Dup0, label, 0)
		}
		v.repeated = true
	}
	g.values[binder] = v
}

// repeatable builds a value for reading more than once. Only data can stay a
// constant: the work behind a reference or a closure is to be shared.
func (g *generator) repeatable(v value) value {
	if v = g.delay(v); v.How == Constant && !ic32.Copyable.Holds(v.Word) {
		return g.copy(v)
	}
	return v
}

// declare binds the variables of a Let or a Dup.
func (g *generator) declare(id parse.NodeID, next parse.NodeID, arguments []value) {
	node, v := &g.tree.Nodes[id], g.valueOf(g.tree.Children(id)[0])
	if node.Kind == parse.Let {
		g.bind(node.Index, v, next, arguments)
		return
	}
	var halves [2]value
	if g.plan.SharesCell(id) {
		v = g.repeatable(v)
		v.repeated = true
		halves = [2]value{v, v}
	} else {
		halves = g.dup(Instr{Op: Dup, Word: ic32.MakeLabelled[uint64](ic32.Dup0, node.Value, 0)}, v)
	}
	g.bind(node.Index, halves[0], parse.None, nil)
	g.bind(node.Index+1, halves[1], parse.None, nil)
}

func (g *generator) dup(instr Instr, v value) [2]value {
	instr.Moves, instr.Size = g.moves([]value{v}), 1
	instr.Dst = g.newSlots(2)
	g.emit(instr)
	return [2]value{inSlot(instr.Dst), inSlot(instr.Dst + 1)}
}

func prepend(arguments []value, first ...value) []value { return slices.Concat(first, arguments) }

// tail ends the procedure with a term applied to arguments.
func (g *generator) tail(id parse.NodeID, arguments []value) {
	node, children := &g.tree.Nodes[id], g.tree.Children(id)
	switch {
	case node.Kind == parse.Var:
		g.tailValue(g.values[node.Index], arguments)
	case node.Kind == parse.App:
		g.tail(children[0], prepend(arguments, g.valueOf(children[1])))
	case node.Kind == parse.Lam && len(arguments) > 0:
		g.bind(node.Index, arguments[0], children[0], arguments[1:])
		g.tail(children[0], arguments[1:])
	case node.Kind == parse.Let, node.Kind == parse.Dup:
		g.declare(id, children[1], arguments)
		g.tail(children[1], arguments)
	case node.Kind == parse.Ref && len(arguments) > 0 && len(arguments) <= g.defArity(node.Index):
		g.emit(g.call(Jump, node.Index, arguments))
	case node.Kind == parse.Mat && len(arguments) > 0:
		g.match(id, g.subject(arguments[0]), arguments[1:])
	case node.Kind == parse.Swi, node.Kind == parse.DynDup, node.Kind == parse.Op && !g.isArithmetic(id):
		g.onNumber(id, arguments)
	case g.isArithmetic(id):
		g.apply(g.force(value{term: id}), arguments)
	default:
		g.apply(value{term: id}, arguments)
	}
}

func (g *generator) tailValue(v value, arguments []value) {
	if v.term == parse.None {
		g.apply(v, arguments)
	} else {
		g.tail(v.term, arguments)
	}
}

func (g *generator) defArity(def int32) int {
	reference := g.callShape(def, 0)
	return len(g.tables.Targets[reference].Procs) - 1
}

// call prepares a direct call. The argument that the definition needs first
// needs no thunk.
func (g *generator) call(op Opcode, def int32, arguments []value) Instr {
	arguments = slices.Clone(arguments)
	if i := g.strictArgument(def, len(arguments)); i >= 0 {
		arguments[i] = g.force(arguments[i])
	}
	shape := g.callShape(def, len(arguments))
	return Instr{Op: op, Proc: &g.tables.Targets[shape].Procs[0], Moves: g.moves(arguments)}
}

// spine splits an application into its head and arguments.
func (g *generator) spine(id parse.NodeID) (head value, arguments []value) {
	for head = g.valueOf(id); head.term != parse.None && g.tree.Nodes[head.term].Kind == parse.App; {
		children := g.tree.Children(head.term)
		head, arguments = g.valueOf(children[0]), append(arguments, g.valueOf(children[1]))
	}
	slices.Reverse(arguments)
	return head, arguments
}

// force compiles a value that is about to be reduced.
func (g *generator) force(v value) value {
	if v.term == parse.None {
		return v
	}
	id := v.term
	node, children := &g.tree.Nodes[id], g.tree.Children(id)
	switch node.Kind {
	case parse.Let, parse.Dup:
		g.declare(id, children[1], nil)
		return g.force(g.valueOf(children[1]))
	case parse.Suc, parse.Op:
		if g.isArithmetic(id) {
			operands := g.children(id)
			operands[0] = g.force(operands[0])
			return g.arithmetic(id, operands)
		}
	case parse.App:
		head, arguments := g.spine(id)
		if head.term == parse.None {
			return g.delay(v)
		}
		if ref := &g.tree.Nodes[head.term]; ref.Kind == parse.Ref && len(arguments) <= g.defArity(ref.Index) {
			return g.compute(g.call(Call, ref.Index, arguments))
		}
	case parse.Swi:
	default:
		return g.delay(v)
	}
	shape := g.codeShape(id)
	return g.compute(Instr{Op: Call, Proc: &g.tables.Targets[shape].Procs[0], Moves: g.moves(g.captures(g.free(id)))})
}

// delay builds a value, and reduces nothing.
func (g *generator) delay(v value) value {
	if v.term == parse.None {
		return v
	}
	id := v.term
	node, children := &g.tree.Nodes[id], g.tree.Children(id)
	switch node.Kind {
	case parse.Let, parse.Dup:
		g.declare(id, parse.None, nil)
		return g.delay(g.valueOf(children[1]))
	case parse.Lam, parse.Mat:
		return g.node(ic32.MakeExt(ic32.Clo, g.codeShape(id), 0), g.captures(g.free(id))...)
	case parse.Ctr:
		if g.isData(id) {
			return constant(g.constant(id))
		}
	case parse.Suc, parse.Op:
		if isNumeric(node) {
			return g.arithmetic(id, g.children(id))
		}
	case parse.Prim:
		call, force, arguments := g.primHeads(id)
		return g.node(call, g.node(force, g.node(arguments, g.children(id)...)))
	case parse.App:
		head, arguments := g.spine(id)
		if head.term != parse.None {
			ref := &g.tree.Nodes[head.term]
			if ref.Kind != parse.Ref {
				return g.thunk(id)
			}
			taken := min(len(arguments), g.defArity(ref.Index))
			head = g.node(ic32.MakeExt(ic32.Call, g.callShape(ref.Index, taken), 0), arguments[:taken]...)
			arguments = arguments[taken:]
		}
		for _, argument := range arguments {
			head = g.node(ic32.Make[uint64](ic32.App, 0), head, argument)
		}
		return head
	case parse.Swi, parse.DynDup:
		return g.thunk(id)
	}
	return g.node(g.head(id), g.children(id)...)
}

func (g *generator) thunk(id parse.NodeID) value {
	return g.node(ic32.MakeExt(ic32.Call, g.codeShape(id), 0), g.captures(g.free(id))...)
}

func isNumeric(node *parse.Node) bool {
	return node.Kind == parse.Suc || node.Kind == parse.Op && ic32.Operator(node.Value) <= ic32.Ge
}

// isArithmetic reports whether a term is numeric, with nothing to call for its
// right operand.
func (g *generator) isArithmetic(id parse.NodeID) bool {
	return isNumeric(&g.tree.Nodes[id]) && g.callsNothing(g.children(id)[1:])
}

func (g *generator) callsNothing(values []value) bool {
	return !slices.ContainsFunc(values, func(v value) bool {
		if v.term == parse.None {
			return false
		}
		node := &g.tree.Nodes[v.term]
		return node.Kind != parse.Num && !(isNumeric(node) && g.callsNothing(g.children(v.term)))
	})
}

// arithmetic compiles a numeric term, given its operands.
func (g *generator) arithmetic(id parse.NodeID, operands []value) value {
	if node := &g.tree.Nodes[id]; node.Kind == parse.Op {
		return g.operate(ic32.Operator(node.Value), g.head(id), operands[0], operands[1])
	}
	return g.operate(ic32.Add, g.head(id), operands[0], number(1))
}

func number(n uint32) value { return constant(ic32.Make[uint64](ic32.Num, ic32.Loc(n))) }

// operate computes on two numbers, and builds a node with head for anything else.
func (g *generator) operate(operator ic32.Operator, head uint64, left, right value) value {
	instr := Instr{Op: Arith, Operator: operator, Word: head, Size: 2}
	left, right = g.slotted(left), g.delay(right)
	if right.How == Constant && ic32.KindOf(right.Word) == ic32.Num {
		instr.Op, instr.Number = ArithConst, uint32(right.Word)
	} else {
		right = g.slotted(right)
	}
	instr.Subject, instr.Second, instr.Moves = left.Slot, right.Slot, g.moves([]value{left, right})
	return g.compute(instr)
}
