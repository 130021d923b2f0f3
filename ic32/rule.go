package ic32

import "slices"

// Rule is one case of one rule. Its code has the same name, in package reduce or
// collapse, and reports the constant when it is due.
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

	// Those that every eliminator has.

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
	DupClosureSides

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
	EqlAtom // also for two nodes that differ
	DsuNum
	DduNum
	AppRedLam
	AppRedUse
	AppRedMat
	AppRedDefault
	AppRedStuck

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

// ruleRow describes one rule. Its name is that of the two nodes that meet in it,
// the outer one first. A few rules have only one.
type ruleRow struct{ outer, inner string }

// anyNode, in a row, stands for the name of whichever node takes part.
const anyNode = "?"

var ruleTable = [Rules]ruleRow{
	AppLam:           {"APP", "LAM"},
	AppLamCommute:    {"APP", "LAM"},
	AppSup:           {"APP", "SUP"},
	DupLam:           {"DUP", "LAM"},
	DupSupAnnihilate: {"DUP", "SUP"},
	DupSupCommute:    {"DUP", "SUP"},
	DupNum:           {"DUP", "NUM"},
	DupEra:           {"DUP", "ERA"},
	SucNum:           {"SUC", "NUM"},
	SucSup:           {"SUC", "SUP"},
	SwiZero:          {"SWI", "NUM"},
	SwiSuccessor:     {"SWI", "NUM"},
	SwiSup:           {"SWI", "SUP"},
	EliminatorEra:    {anyNode, "ERA"},
	EliminatorSup:    {anyNode, "SUP"},
	EliminatorInc:    {anyNode, "INC"},
	EliminatorRed:    {anyNode, "RED"},
	Ref:              {"REF", ""},
	RefNum:           {"REF", "NUM"},
	RefSup:           {"REF", "SUP"},
	Read:             {"READ", ""},
	DupAtom:          {"DUP", anyNode},
	DupNode:          {"DUP", anyNode},
	DupClosureWhole:  {"DUP", "LAM"},
	DupClosureSides:  {"DUP", "LAM"},
	MatCtr:           {"MAT", "CTR"},
	MatNum:           {"MAT", "NUM"},
	MatDefault:       {"MAT", anyNode},
	UseVal:           {"USE", "VAL"},
	Op2Num:           {"OP2", "NUM"},
	AndZero:          {"AND", "NUM"},
	AndNonzero:       {"AND", "NUM"},
	OrZero:           {"OR", "NUM"},
	OrNonzero:        {"OR", "NUM"},
	EqlAny:           {"EQL", "ANY"},
	EqlCtr:           {"EQL", "CTR"},
	EqlLam:           {"EQL", "LAM"},
	EqlMat:           {"EQL", "MAT"},
	EqlApp:           {"EQL", anyNode},
	EqlAtom:          {"EQL", anyNode},
	DsuNum:           {"DSU", "NUM"},
	DduNum:           {"DDU", "NUM"},
	AppRedLam:        {"APP-RED", anyNode},
	AppRedUse:        {"APP-RED", anyNode},
	AppRedMat:        {"APP-RED", anyNode},
	AppRedDefault:    {"APP-RED", anyNode},
	AppRedStuck:      {"APP-RED", anyNode},
	PriForce:         {"PRI", anyNode},
	PriFill:          {"PRI", anyNode},
	PriCall:          {"PRI", anyNode},
	LiftSup:          {"SUP", anyNode},
	LiftEra:          {"ERA", anyNode},
	DropInc:          {"INC", ""},
	DropRed:          {"RED", ""},
}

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
