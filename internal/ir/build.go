package ir

import (
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/parse"
)

// builder compiles one procedure. It compiles a term in one of three ways:
// tail if it is the procedure's value, force if its value is needed next, and
// delay if it may never be. None of them reduces anything that the rules would
// not, but for arithmetic on operands that are numbers already.
type builder struct {
	*Program
	proc   *Proc
	block  *Block          // which the next step goes in
	values map[int32]value // by binder
}

// value is what a variable or an argument stands for: an operand, or a term that is
// used once and so can be compiled where it is used.
type value struct {
	term parse.NodeID // or parse.None
	Operand
	repeated bool // some variable of the source may read the operand again
}

func inVariable(v Var) value { return value{term: parse.None, Operand: Operand{Var: v}} }

func constant(word uint64) value {
	return value{term: parse.None, Operand: Operand{How: Constant, Word: word}}
}

// build gives a procedure its body.
func build(p *Program, proc *Proc) {
	symbol := p.Symbols[proc.Key.Shape]
	proc.Body, proc.Vars = p.scratch.blocks.New(Block{}), make([]Variable, 0, 16)
	p.steps = p.steps[:0]
	b := &builder{Program: p, proc: proc, block: proc.Body, values: make(map[int32]value, len(symbol.Captured)+proc.Key.Arguments)}
	inputs := b.params(len(symbol.Captured) + proc.Key.Arguments)
	for i, binder := range symbol.Captured {
		b.bind(binder, inputs[i], parse.None, nil)
	}
	term, arguments := symbol.Term, inputs[len(symbol.Captured):]
	switch {
	case p.needsTemplate(term):
		operands := b.operands(append(b.captures(symbol.Captured), arguments...)...)
		b.apply(b.compute(Step{Op: Build, Operands: operands}), nil)
	case symbol.IsMatch && len(arguments) == 0:
		b.apply(b.node(p.Head(term), b.children(term)...), nil)
	default:
		b.tail(term, arguments)
	}
}

// Template is the term that a procedure builds if it has no steps for it, and the
// binders of its inputs. Only a closure's takes an argument, and then builds its body.
func (p *Program) Template(key Key) (term parse.NodeID, inputs []int32) {
	symbol := &p.Symbols[key.Shape]
	if key.Arguments == 0 {
		return symbol.Term, symbol.Captured
	}
	return p.tree.Children(symbol.Term)[0], append(slices.Clip(symbol.Captured), p.tree.Nodes[symbol.Term].Index)
}

func (b *builder) newVariable() Var {
	b.proc.Vars = limit.Push(b.budget, b.proc.Vars, Variable{binder: -1})
	return Var(len(b.proc.Vars) - 1)
}

// params gives the block in hand its parameters.
func (b *builder) params(count int) []value {
	b.proc.charge(b.budget, bytesPerOperand*count)
	values := b.scratch.values.Make(count)
	b.block.Params = b.scratch.vars.Make(count)
	for i := range values {
		b.block.Params[i] = b.newVariable()
		values[i] = inVariable(b.block.Params[i])
	}
	return values
}

func (b *builder) emit(step Step) {
	b.budget.Tick()
	const longBlock = 1 << 10
	switch b.steps = limit.Push(b.budget, b.steps, step); {
	case !ops[step.Op].ends:
	case len(b.steps) >= longBlock: // not worth copying, or keeping
		b.block.Steps, b.steps = b.steps, nil
	default:
		b.proc.charge(b.budget, bytesPerStep*(len(b.steps)+1))
		b.block.Steps, b.steps = b.scratch.steps.Clone(b.steps), b.steps[:0]
	}
}

// compute emits a step that sets a new variable.
func (b *builder) compute(step Step) value {
	step.Result = b.newVariable()
	b.emit(step)
	return inVariable(step.Result)
}

// operands builds any of values that is still a term.
func (b *builder) operands(values ...value) []Operand {
	b.proc.charge(b.budget, bytesPerOperand*len(values))
	operands := b.scratch.operands.Make(len(values))
	for i, v := range values {
		b.budget.Tick()
		operands[i] = b.delay(v).Operand
	}
	return operands
}

// copy gives a value a variable of its own.
func (b *builder) copy(v value) value { return b.compute(Step{Op: Copy, Operands: b.operands(v)}) }

func (b *builder) node(head uint64, words ...value) value {
	if len(words) == 0 {
		return constant(head)
	}
	return b.compute(Step{Op: Node, Head: head, Operands: b.operands(words...)})
}

// apply ends the block with a function applied to arguments, if there are any.
func (b *builder) apply(function value, arguments []value) {
	if len(arguments) == 0 {
		b.emit(Step{Op: Return, Operands: b.operands(function)})
	} else {
		b.emit(Step{Op: Apply, Operands: b.operands(b.prepend(arguments, function)...)})
	}
}

// valueOf is a term as a value: for a variable, what it stands for.
func (b *builder) valueOf(id parse.NodeID) value {
	if node := &b.tree.Nodes[id]; node.Kind == parse.Var {
		return b.values[node.Index]
	}
	return value{term: id}
}

func (b *builder) children(id parse.NodeID) []value {
	children := b.tree.Children(id)
	b.proc.charge(b.budget, bytesPerOperand*len(children))
	values := b.scratch.values.Make(len(children))
	for i, child := range children {
		values[i] = b.valueOf(child)
	}
	return values
}

func (b *builder) captures(binders []int32) []value {
	values := b.scratch.values.Make(len(binders))
	for i, binder := range binders {
		values[i] = b.values[binder]
	}
	return values
}

// bind gives a variable its value. If the body, applied to the arguments, is
// what will be reduced next, the value may be reduced on the spot.
func (b *builder) bind(binder int32, v value, body parse.NodeID, arguments []value) {
	if b.tree.Binders[binder].Uses > 1 {
		if v.term != parse.None && body != parse.None && b.needsFirst(body, len(arguments)) == needed(binder) {
			v = b.force(v)
		}
		v = b.repeatable(v)
		if label := b.plan.CopyLabel(binder); label != 0 && v.How != Constant {
			if v.repeated {
				v = b.copy(v)
			}
			v.How, v.Word = Split, ic32.MakeLabelled[uint64](ic32.Dup0, label, 0)
		}
		v.repeated = true
	}
	if v.term == parse.None && v.How != Constant && b.proc.Vars[v.Var].binder < 0 {
		b.proc.Vars[v.Var].binder = binder
	}
	b.values[binder] = v
}

// repeatable builds a value for reading more than once. Only data can stay a
// constant: the work behind a reference or a closure is to be shared.
func (b *builder) repeatable(v value) value {
	if v = b.delay(v); v.How == Constant && !ic32.Copyable.Holds(v.Word) {
		return b.copy(v)
	}
	return v
}

// declare binds the variables of a Let or a Dup.
func (b *builder) declare(id parse.NodeID, next parse.NodeID, arguments []value) {
	node, v := &b.tree.Nodes[id], b.valueOf(b.tree.Children(id)[0])
	if node.Kind == parse.Let {
		b.bind(node.Index, v, next, arguments)
		return
	}
	var halves [2]value
	if b.plan.SharesCell(id) {
		v = b.repeatable(v)
		v.repeated = true
		halves = [2]value{v, v}
	} else {
		halves = b.dup(Dup, ic32.MakeLabelled[uint64](ic32.Dup0, node.Value, 0), v)
	}
	b.bind(node.Index, halves[0], parse.None, nil)
	b.bind(node.Index+1, halves[1], parse.None, nil)
}

func (b *builder) dup(op Op, head uint64, operands ...value) [2]value {
	first := b.compute(Step{Op: op, Head: head, Operands: b.operands(operands...)})
	return [2]value{first, inVariable(b.newVariable())}
}

func (b *builder) prepend(arguments []value, first ...value) []value {
	b.budget.Tick()
	return b.scratch.values.Clone(first, arguments...)
}

// tail ends the procedure with a term applied to arguments.
func (b *builder) tail(id parse.NodeID, arguments []value) {
	node, children := &b.tree.Nodes[id], b.tree.Children(id)
	switch {
	case node.Kind == parse.Var:
		b.tailValue(b.values[node.Index], arguments)
	case node.Kind == parse.App:
		b.tail(children[0], b.prepend(arguments, b.valueOf(children[1])))
	case node.Kind == parse.Lam && len(arguments) > 0:
		b.bind(node.Index, arguments[0], children[0], arguments[1:])
		b.tail(children[0], arguments[1:])
	case node.Kind == parse.Let, node.Kind == parse.Dup:
		b.declare(id, children[1], arguments)
		b.tail(children[1], arguments)
	case node.Kind == parse.Ref && len(arguments) > 0 && len(arguments) <= b.defArity(node.Index):
		b.emit(b.call(Jump, node.Index, arguments))
	case node.Kind == parse.Mat && len(arguments) > 0:
		b.match(id, b.subject(arguments[0]), arguments[1:])
	case node.Kind == parse.Swi, node.Kind == parse.DynDup, node.Kind == parse.Op && !b.isArithmetic(id):
		b.onNumber(id, arguments)
	case b.isArithmetic(id):
		b.apply(b.force(value{term: id}), arguments)
	default:
		b.apply(value{term: id}, arguments)
	}
}

func (b *builder) tailValue(v value, arguments []value) {
	if v.term == parse.None {
		b.apply(v, arguments)
	} else {
		b.tail(v.term, arguments)
	}
}

func (b *builder) defArity(def int32) int {
	reference := b.callShape(def, 0)
	return b.Symbols[reference].Procs - 1
}

// call prepares a direct call. The argument that the definition needs first
// needs no thunk.
func (b *builder) call(op Op, def int32, arguments []value) Step {
	arguments = b.scratch.values.Clone(arguments)
	if i := b.strictArgument(def, len(arguments)); i >= 0 {
		arguments[i] = b.force(arguments[i])
	}
	head := ic32.MakeExt(ic32.Call, b.callShape(def, len(arguments)), 0)
	return Step{Op: op, Head: head, Operands: b.operands(arguments...)}
}

// spine splits an application into its head and arguments.
func (b *builder) spine(id parse.NodeID) (head value, arguments []value) {
	for head = b.valueOf(id); head.term != parse.None && b.tree.Nodes[head.term].Kind == parse.App; {
		children := b.tree.Children(head.term)
		head, arguments = b.valueOf(children[0]), append(arguments, b.valueOf(children[1]))
	}
	slices.Reverse(arguments)
	return head, arguments
}

// force compiles a value that is about to be reduced.
func (b *builder) force(v value) value {
	if v.term == parse.None {
		return v
	}
	id := v.term
	node, children := &b.tree.Nodes[id], b.tree.Children(id)
	switch node.Kind {
	case parse.Let, parse.Dup:
		b.declare(id, children[1], nil)
		return b.force(b.valueOf(children[1]))
	case parse.Suc, parse.Op:
		if b.isArithmetic(id) {
			operands := b.children(id)
			operands[0] = b.force(operands[0])
			return b.arithmetic(id, operands)
		}
	case parse.App:
		head, arguments := b.spine(id)
		if head.term == parse.None {
			return b.delay(v)
		}
		if ref := &b.tree.Nodes[head.term]; ref.Kind == parse.Ref && len(arguments) <= b.defArity(ref.Index) {
			return b.compute(b.call(Call, ref.Index, arguments))
		}
	case parse.Swi:
	default:
		return b.delay(v)
	}
	head, captured := b.suspend(ic32.Call, id)
	return b.compute(Step{Op: Call, Head: head, Operands: b.operands(captured...)})
}

// delay builds a value, and reduces nothing.
func (b *builder) delay(v value) value {
	if v.term == parse.None {
		return v
	}
	id := v.term
	node, children := &b.tree.Nodes[id], b.tree.Children(id)
	switch node.Kind {
	case parse.Let, parse.Dup:
		b.declare(id, parse.None, nil)
		return b.delay(b.valueOf(children[1]))
	case parse.Lam, parse.Mat:
		head, captured := b.suspend(ic32.Clo, id)
		return b.node(head, captured...)
	case parse.Ctr, parse.Repeat:
		if b.isData(id) {
			return constant(b.constant(id))
		}
		if node.Kind == parse.Repeat { // only a natural can end in more than data
			v = value{term: children[0]}
			for range node.Value {
				v = b.node(b.Head(children[0]), v)
			}
			return v
		}
	case parse.Suc, parse.Op:
		if isNumeric(node) {
			return b.arithmetic(id, b.children(id))
		}
	case parse.Prim:
		call, force, arguments := b.PrimHeads(id)
		return b.node(call, b.node(force, b.node(arguments, b.children(id)...)))
	case parse.App:
		head, arguments := b.spine(id)
		if head.term != parse.None {
			ref := &b.tree.Nodes[head.term]
			if ref.Kind != parse.Ref {
				return b.thunk(id)
			}
			taken := min(len(arguments), b.defArity(ref.Index))
			head = b.node(ic32.MakeExt(ic32.Call, b.callShape(ref.Index, taken), 0), arguments[:taken]...)
			arguments = arguments[taken:]
		}
		for _, argument := range arguments {
			head = b.node(ic32.Make[uint64](ic32.App, 0), head, argument)
		}
		return head
	case parse.Swi, parse.DynDup:
		return b.thunk(id)
	}
	return b.node(b.Head(id), b.children(id)...)
}

func (b *builder) thunk(id parse.NodeID) value {
	head, captured := b.suspend(ic32.Call, id)
	return b.node(head, captured...)
}

// suspend gives a term code of its own. It returns the head and the words of a
// thunk or a closure of it.
func (b *builder) suspend(kind ic32.Kind, id parse.NodeID) (head uint64, captured []value) {
	shape := b.codeShape(id)
	return ic32.MakeExt(kind, shape, 0), b.captures(b.Symbols[shape].Captured)
}

func isNumeric(node *parse.Node) bool {
	return node.Kind == parse.Suc || node.Kind == parse.Op && ic32.Operator(node.Value) <= ic32.LastNumeric
}

// isArithmetic reports whether a term is numeric, with nothing to call for its
// right operand.
func (b *builder) isArithmetic(id parse.NodeID) bool {
	return isNumeric(&b.tree.Nodes[id]) && b.callsNothing(b.children(id)[1:])
}

func (b *builder) callsNothing(values []value) bool {
	return !slices.ContainsFunc(values, func(v value) bool {
		if v.term == parse.None {
			return false
		}
		node := &b.tree.Nodes[v.term]
		return node.Kind != parse.Num && !(isNumeric(node) && b.callsNothing(b.children(v.term)))
	})
}

// arithmetic compiles a numeric term, given its operands.
func (b *builder) arithmetic(id parse.NodeID, operands []value) value {
	if node := &b.tree.Nodes[id]; node.Kind == parse.Op {
		return b.operate(ic32.Operator(node.Value), b.Head(id), operands[0], operands[1])
	}
	return b.operate(ic32.Add, b.Head(id), operands[0], number(1))
}

func number(n uint32) value { return constant(ic32.Make[uint64](ic32.Num, ic32.Loc(n))) }

// operate computes on two numbers, and builds a node with head for anything else.
func (b *builder) operate(operator ic32.Operator, head uint64, left, right value) value {
	return b.compute(Step{Op: Arith, Operator: operator, Head: head, Operands: b.operands(left, right)})
}
