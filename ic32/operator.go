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

// Apply computes a numeric operator. Dividing by zero gives 0, and shift
// counts wrap at 32.
func (op Operator) Apply(a, b uint32) uint32 {
	switch op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case Div, Mod:
		if b == 0 {
			return 0
		}
		if op == Div {
			return a / b
		}
		return a % b
	case BitAnd:
		return a & b
	case BitOr:
		return a | b
	case Xor:
		return a ^ b
	case Shl:
		return a << (b & 31)
	case Shr:
		return a >> (b & 31)
	case Not:
		return ^b
	case Eq:
		return Truth(a == b)
	case Ne:
		return Truth(a != b)
	case Lt:
		return Truth(a < b)
	case Le:
		return Truth(a <= b)
	case Gt:
		return Truth(a > b)
	default:
		return Truth(a >= b)
	}
}

// Truth is 1 for true and 0 for false.
func Truth(holds bool) uint32 {
	if holds {
		return 1
	}
	return 0
}
