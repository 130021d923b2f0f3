package ic32

import "cmp"

// Operator is the ext of an [Op].
type Operator uint8

// The operators. Those before Equal take two numbers.
const (
	Add Operator = iota
	Sub
	Mul
	Div
	Mod
	BitAnd
	BitOr
	Xor
	Shl
	Shr
	Not
	Eq
	Ne
	Lt
	Le
	Gt
	Ge
	Equal // structural equality
	And   // short-circuit
	Or    // short-circuit
)

// LastNumeric is the last of the operators that take two numbers.
const LastNumeric = Equal - 1

// An Op's ext holds the operator below its Swapped bit.
const _ = uint(Swapped - len(operatorTable))

// operatorRow describes one operator.
type operatorRow struct {
	symbol string
	// node is its name in the names of rules, if it has rules of its own.
	node string
}

var operatorTable = [...]operatorRow{
	Add: {symbol: "+"}, Sub: {symbol: "-"}, Mul: {symbol: "*"}, Div: {symbol: "/"}, Mod: {symbol: "%"},
	BitAnd: {symbol: "&&"}, BitOr: {symbol: "||"}, Xor: {symbol: "^"}, Not: {symbol: "~"},
	Shl: {symbol: "<<"}, Shr: {symbol: ">>"},
	Eq: {symbol: "=="}, Ne: {symbol: "!="}, Lt: {symbol: "<"}, Le: {symbol: "<="}, Gt: {symbol: ">"}, Ge: {symbol: ">="},
	Equal: {"===", "EQL"}, And: {".&.", "AND"}, Or: {".|.", "OR"},
}

// String is the operator as programs write it.
func (op Operator) String() string { return operatorTable[op].symbol }

func (op Operator) nodeName() string { return cmp.Or(operatorTable[op].node, Op.String()) }

// OperatorOf is the operator of an [Op] term.
func OperatorOf(t uint64) Operator { return Operator(Ext(t) &^ Swapped) }

// Truth is 1 for true and 0 for false.
func Truth(holds bool) uint32 {
	if holds {
		return 1
	}
	return 0
}
