package ic32

import "slices"

// Rule is one case of one rule. Its code is in package reduce or collapse, under
// the same name or that of the whole rule, and reports the constant when it is due.
type Rule uint8

// The rules of the spec.
const (
	NoRule Rule = iota
	AppLam
	AppLamCommute // the labels differ
	AppSup
	DupLam
	DupSupAnnihilate // the labels are the same
	DupSupCommute
	DupNum
	DupEra
	SucNum
	SucSup
	SwiZero
	SwiSuccessor
	SwiSup

	// Those that are alike for each eliminator that has them.

	EliminatorEra
	EliminatorSup
	EliminatorInc
	EliminatorRed

	// Definitions and shared values.

	Ref
	RefNum
	RefSup
	Read
	DupAtom
	DupNode
	DupClosureWhole

	// HVM4's.

	MatCtr
	MatNum
	MatDefault
	UseVal
	Op2Num
	AndZero
	AndNonzero
	OrZero
	OrNonzero
	EqlAny
	EqlCtr
	EqlLam
	EqlMat
	EqlApp
	EqlAtom
	EqlUnlike
	DsuNum
	DduNum
	AppRedLam
	AppRedUse
	AppRedMat
	AppRedDefault
	AppRedStuck
	AppRedInert

	// Host functions.

	PriForce
	PriFill
	PriCall

	// Collapse.

	LiftSup
	LiftEra
	DropInc
	DropRed

	// Rules is the first number that no rule has.
	Rules
)

// ruleRow describes one rule.
type ruleRow struct {
	// Its name is that of the two nodes that meet in it. A few rules have only one.
	outer, inner string
	// Its figure: see [Rule.Figure].
	before, after string
	meaning       string
}

// anyNode, in a row, stands for the name of whichever node takes part.
const anyNode = "?"

var ruleTable = [Rules]ruleRow{
	AppLam: {"APP", "LAM", "⟨λx.body a⟩", "x ← a; body",
		"A function is applied. The argument goes where the variable is, and the body is what remains."},
	AppLamCommute: {"APP", "LAM", "&L(&Rλx.body a)", "x ← &Lλy.z; &Rλz.&L(body &R(a y))",
		"The application and the function have different labels, so each passes through the other."},
	AppSup: {"APP", "SUP", "⟨&L{a,b} c⟩", "!c&L = c; &L{⟨a c₀⟩,⟨b c₁⟩}",
		"Two functions stand in the place of one, so each is applied to a copy of the argument."},
	DupLam: {"DUP", "LAM", "!f&L = λx.body", "f₀ ← λy.b₀; f₁ ← λz.b₁; x ← &L{y,z}; !b&L = body",
		"A function is copied, one layer deep. The two new functions share the old body through a dup, and its variable becomes a superposition of theirs."},
	DupSupAnnihilate: {"DUP", "SUP", "!x&L = &L{a,b}", "x₀ ← a; x₁ ← b",
		"The labels are the same, so the two nodes cancel. Each variable of the dup takes one side."},
	DupSupCommute: {"DUP", "SUP", "!x&L = &R{a,b}", "x₀ ← &R{a₀,b₀}; x₁ ← &R{a₁,b₁}; !a&L = a; !b&L = b",
		"The labels differ, so the dup copies the superposition and goes on into both its sides."},
	DupNum: {"DUP", "NUM", "!x&L = n", "x₀ ← n; x₁ ← n",
		"A number has no parts, so both variables of the dup get it as it is."},
	DupEra: {"DUP", "ERA", "!x&L = &{}", "x₀ ← &{}; x₁ ← &{}",
		"An erasure has no parts, so both variables of the dup get it as it is."},
	SucNum: {"SUC", "NUM", "+n", "n + 1",
		"A number goes up by one, and wraps at 32 bits."},
	SucSup: {"SUC", "SUP", "+&L{a,b}", "&L{+a,+b}",
		"Two numbers stand in the place of one, so each goes up by one."},
	SwiZero: {"SWI", "NUM", "?0{0:z;+:s;}", "z",
		"Zero takes the first branch."},
	SwiSuccessor: {"SWI", "NUM", "?n{0:z;+:s;}", "⟨s n−1⟩",
		"A number other than zero takes the second branch, which is given the number before it."},
	SwiSup: {"SWI", "SUP", "?&L{a,b}{0:z;+:s;}", "!z&L = z; !s&L = s; &L{?a{0:z₀;+:s₀;},?b{0:z₁;+:s₁;}}",
		"Two numbers stand in the place of one, so each gets a switch with copies of the branches."},
	EliminatorEra: {anyNode, "ERA", "⟦&{}⟧", "&{}",
		"An erasure stands where the node needs a value, so the whole node is erased."},
	EliminatorSup: {anyNode, "SUP", "⟦&L{a,b}⟧", "!…; &L{⟦a⟧₀,⟦b⟧₁}",
		"Two values stand where the node needs one, so each gets a copy of the node. Dups share out any other parts that it has."},
	EliminatorInc: {anyNode, "INC", "⟦↑a⟧", "↑⟦a⟧",
		"A priority moves out of the node, which goes on with the value."},
	EliminatorRed: {anyNode, "RED", "⟦(f ~> a)⟧", "⟦a⟧",
		"The node needs only the body of a ~>, so the name is dropped."},
	Ref: {"REF", "", "@f", "the body of @f",
		"A reference gives way to its definition, with fresh variables."},
	RefNum: {"REF", "NUM", "@f, held for n", "@f",
		"A recursive reference was held back until its switch had a number. Now it may expand."},
	RefSup: {"REF", "SUP", "@f, held for &L{m,n}", "@f",
		"A recursive reference was held back until its switch had a number. A superposition of numbers frees it too."},
	Read: {"READ", "", "! s = T[a,b]; s", "! x = a; ! y = b; T[x,y]",
		"A shared value has many readers. This one takes its outermost node T, whose parts stay shared."},
	DupAtom: {"DUP", anyNode, "!x&L = k", "x₀ ← k; x₁ ← k",
		"A constant, a wildcard, or a variable that nothing will replace has no parts, so both variables of the dup get it as it is."},
	DupNode: {"DUP", anyNode, "!x&L = ⟦⟧", "x₀ ← ⟦⟧₀; x₁ ← ⟦⟧₁; !…",
		"A node is copied, one layer deep, and each of its parts gets a dup of its own."},
	DupClosureWhole: {"DUP", "LAM", "!f&L = λx.body[c]", "f₀ ← λx.body[c₀]; f₁ ← λx.body[c₁]; !c&L = c",
		"A closure is copied whole. Each value c that it takes from outside gets a dup of its own."},
	MatCtr: {"MAT", "CTR", "λ{#K:h;…}(#K{a,b})", "h(a,b)",
		"The case that names the constructor is given its fields."},
	MatNum: {"MAT", "NUM", "λ{n:h;…}(n)", "h",
		"The case for the number is taken."},
	MatDefault: {"MAT", anyNode, "λ{…;d}(v)", "d(v)",
		"No case fits the value, so the default is given the whole of it."},
	UseVal: {"USE", "VAL", "λ{f}(v)", "f(v)",
		"The argument is a value by now, so the function may have it."},
	Op2Num: {"OP2", "NUM", "(2 + 3)", "5",
		"Both operands are numbers, so the operator, whichever it is, is worked out in 32 bits."},
	AndZero: {"AND", "NUM", "(0 .&. b)", "0",
		"The left operand is 0, so the right one is never looked at."},
	AndNonzero: {"AND", "NUM", "(n .&. b)", "b",
		"The left operand is not 0, so the right one decides."},
	OrZero: {"OR", "NUM", "(0 .|. b)", "b",
		"The left operand is 0, so the right one decides."},
	OrNonzero: {"OR", "NUM", "(n .|. b)", "1",
		"The left operand is not 0, so the right one is never looked at."},
	EqlAny: {"EQL", "ANY", "⟦*⟧", "1",
		"The wildcard equals everything."},
	EqlCtr: {"EQL", "CTR", "(#K{a,b} === #K{c,d})", "((a === c) .&. (b === d))",
		"Two constructors of one name are equal if their fields are, in turn. A step along a natural or a list also adds a ↑."},
	EqlLam: {"EQL", "LAM", "(f === g)", "(f(k) === g(k))",
		"Two functions are compared by what they make of one new name."},
	EqlMat: {"EQL", "MAT", "(λ{#K:h;m} === λ{#K:i;n})", "((h === i) .&. (m === n))",
		"Two matches are compared by their first cases, and then by the rest. Two of the form λ{f} are compared by their functions."},
	EqlApp: {"EQL", anyNode, "(f(a) === g(b))", "((f === g) .&. (a === b))",
		"Two stuck applications are equal if their functions and their arguments are."},
	EqlAtom: {"EQL", anyNode, "(k === k)", "1",
		"A number or a name equals itself."},
	EqlUnlike: {"EQL", anyNode, "(a === b)", "0",
		"The two outermost nodes differ, so the terms are not equal."},
	DsuNum: {"DSU", "NUM", "&(n){a,b}", "&n{a,b}",
		"The label has been computed, so this is now an ordinary superposition."},
	DduNum: {"DDU", "NUM", "!(n)=v;f", "!x&n = v; f(x₀,x₁)",
		"The label has been computed, so this is now an ordinary dup."},
	AppRedLam: {"APP-RED", anyNode, "(f ~> g)(a)", "f(a) ~> g(a)",
		"The body of a ~> is applied, and its name keeps a record of the call."},
	AppRedUse: {"APP-RED", anyNode, "(f ~> λ{g})(v)", "f(v) ~> g(v)",
		"The argument is a value by now, so the body may have it, and the name keeps a record of the call."},
	AppRedMat: {"APP-RED", anyNode, "(f ~> λ{#K:h;…})(#K{a,b})", "((λ_.λ_.f(#K{a,b})) ~> h)(a,b)",
		"The body's case is given the fields, and the name keeps a record of the whole argument."},
	AppRedDefault: {"APP-RED", anyNode, "(f ~> λ{…;d})(v)", "(f ~> d)(v)",
		"No case of the body fits the value, so the ~> goes on with the default."},
	AppRedStuck: {"APP-RED", anyNode, "(f ~> λ{…})(stuck)", "^(f stuck)",
		"The body cannot match its argument, so the call of the name is what remains."},
	AppRedInert: {"APP-RED", anyNode, "(f ~> v)(a)", "^((f ~> v) a)",
		"The body is no function, so the application stays as it is."},
	PriForce: {"PRI", anyNode, "%force(#K{a,b})", "%fill(%force(a)), to go in #K{_,b}",
		"The argument of a host function is reduced one field at a time, starting with the first. A value that has no fields is ready as it is."},
	PriFill: {"PRI", anyNode, "%fill(v), to go in #K{_,b}", "%fill(%force(b)), to go in #K{v,_}",
		"A field that has been reduced is put back, and the next is started. After the last, the constructor is ready."},
	PriCall: {"PRI", anyNode, "%f(data)", "what f returns",
		"The arguments are all data by now, so the host function is called."},
	LiftSup: {"SUP", anyNode, "⟦&L{a,b}⟧", "!…; &L{⟦a⟧₀,⟦b⟧₁}",
		"Collapse lifts a superposition towards the root. Each of its sides gets a copy of the node that was around it."},
	LiftEra: {"ERA", anyNode, "⟦&{}⟧", "&{}",
		"A result with an erasure in any part of it is no result, so the erasure takes the node around it too."},
	DropInc: {"INC", "", "↑a", "a",
		"The priority moves this result up the queue, and is dropped."},
	DropRed: {"RED", "", "f ~> g", "g",
		"A result keeps the body of a ~>, and drops its name."},
}

// Meaning says in a sentence or two what the rule does, and why.
func (r Rule) Meaning() string { return ruleTable[r].meaning }

// Figure is the rule's redex, and what that becomes. Both are written as in HVM4, with
// "; " between lines, and with these marks:
//
//	⟨f a⟩   an application, in a rule that .ic has too
//	⟦a⟧     whichever node takes part, with a in place of the child that meets it
//	⟦a⟧₀    the same, with the first copies of its other children
//	⟦⟧      whichever node a dup copies
//	!…      a dup of each of those other children
func (r Rule) Figure() (before, after string) { return ruleTable[r].before, ruleTable[r].after }

// Unary reports whether only one node takes part in the rule.
func (r Rule) Unary() bool { return ruleTable[r].inner == "" }

// RuleName is what users call a rule, such as APP-LAM. The cases of a rule share it.
type RuleName struct{ Outer, Inner string }

// String joins the two parts.
func (n RuleName) String() string {
	if n.Inner == "" {
		return n.Outer
	}
	return n.Outer + "-" + n.Inner
}

// Name is the rule's name where it applies to nodes that are called outer and inner.
func (r Rule) Name(outer, inner string) RuleName {
	fill := func(part, node string) string {
		if part == anyNode {
			return node
		}
		return part
	}
	return RuleName{fill(ruleTable[r].outer, outer), fill(ruleTable[r].inner, inner)}
}

// Use is what the names of rules call λ{f} applied, which is a Case.
const Use = "USE"

// NodeName is a wide term as the names of rules spell it.
func NodeName(t uint64) string {
	switch kind := KindOf(t); kind {
	case Op:
		return OperatorOf(t).nodeName()
	case Clo, CloShared:
		return Lam.String()
	default:
		return kind.String()
	}
}

// Exists reports whether some rule can have the name.
func (n RuleName) Exists() bool {
	nodes := []string{Use}
	for kind := range Kind(len(kindTable)) {
		nodes = append(nodes, kind.String())
	}
	for operator := range Operator(len(operatorTable)) {
		nodes = append(nodes, operator.nodeName())
	}
	fits := func(part, name string) bool {
		return part == name && part != anyNode || part == anyNode && name != "" && slices.Contains(nodes, name)
	}
	return slices.ContainsFunc(ruleTable[NoRule+1:], func(row ruleRow) bool {
		return fits(row.outer, n.Outer) && fits(row.inner, n.Inner)
	})
}

// Redex is a rule that is due, and where.
type Redex struct {
	Rule Rule
	Name RuleName
	// Term is the wide word of the outer node, or for a dup of its variable.
	Term uint64
	// Child says which of Term's children, as written, is the inner node.
	Child Loc
}
