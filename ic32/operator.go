package ic32

// Operator is the ext of an [Op].
type Operator uint8

// The operators. Those up to Ge take two numbers.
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

var operatorSymbols = [...]string{
	"+", "-", "*", "/", "%", "&&", "||", "^", "<<", ">>", "~",
	"==", "!=", "<", "<=", ">", ">=", "===", ".&.", ".|.",
}

// String is the operator as programs write it.
func (op Operator) String() string { return operatorSymbols[op] }

// OperatorOf is the operator of an [Op] term.
func OperatorOf(t uint64) Operator { return Operator(Ext(t) &^ Swapped) }

// Truth is 1 for true and 0 for false.
func Truth(holds bool) uint32 {
	if holds {
		return 1
	}
	return 0
}
