package reduce

import "github.com/ic/ic/ic32"

// calculate applies an operator that takes two numbers. Dividing by zero gives zero.
func calculate(operator ic32.Operator, left, right uint32) uint32 {
	if operator == ic32.Add { // the most frequent by far, and little enough to inline
		return left + right
	}
	return calculateOther(operator, left, right)
}

func calculateOther(operator ic32.Operator, left, right uint32) uint32 {
	switch operator {
	case ic32.Sub:
		return left - right
	case ic32.Mul:
		return left * right
	case ic32.Div:
		if right != 0 {
			return left / right
		}
	case ic32.Mod:
		if right != 0 {
			return left % right
		}
	case ic32.BitAnd:
		return left & right
	case ic32.BitOr:
		return left | right
	case ic32.Xor:
		return left ^ right
	case ic32.Shl:
		return left << (right % 32)
	case ic32.Shr:
		return left >> (right % 32)
	case ic32.Not:
		return ^right
	case ic32.Eq:
		return ic32.Truth(left == right)
	case ic32.Ne:
		return ic32.Truth(left != right)
	case ic32.Lt:
		return ic32.Truth(left < right)
	case ic32.Le:
		return ic32.Truth(left <= right)
	case ic32.Gt:
		return ic32.Truth(left > right)
	case ic32.Ge:
		return ic32.Truth(left >= right)
	}
	return 0
}
