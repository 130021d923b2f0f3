package reduce

import (
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
)

// operate gives an operator an operand, unless that is a number for arithmetic,
// which interact deals with itself.
func (x *extended) operate(frame, t uint64) Status {
	switch operator := ic32.OperatorOf(frame); {
	case operator == ic32.Equal:
		return x.compare(frame, t)
	case !isNumber(t):
		return x.stick(t)
	case operator == ic32.And:
		return x.andNum(frame, uint32(t))
	}
	return x.orNum(frame, uint32(t))
}

// swap turns an operator to its other operand, and keeps t in that one's place.
func (x *extended) swap(frame, t uint64) Status {
	other := &x.Words[ic32.Val(frame)+1]
	t, *other = *other, t
	return x.become(frame^swappedBit, t)
}

// op2Num gives arithmetic its right operand. The left is in the node.
//
//	a + b
//	----- OP2-NUM
//	a+b
func (x *extended) op2Num(frame, t uint64) Status {
	if !x.Fire(ic32.Op2Num) {
		return Paused
	}
	left := heap.MemOf(x.Words).At(locOf(frame) + 1)
	return x.give(number(calculate(ic32.OperatorOf(frame), uint32(left), uint32(t))))
}

// andNum looks at the right operand only if it must:
//
//	0 .&. b    n .&. b
//	-------    ------- AND-NUM
//	0          b
func (x *extended) andNum(frame uint64, left uint32) Status {
	if left == 0 {
		return x.fireAndGive(ic32.AndZero, number(0))
	}
	return x.fireAndGive(ic32.AndNonzero, x.Words[ic32.Val(frame)+1])
}

// orNum does likewise:
//
//	0 .|. b    n .|. b
//	-------    ------- OR-NUM
//	b          1
func (x *extended) orNum(frame uint64, left uint32) Status {
	if left == 0 {
		return x.fireAndGive(ic32.OrZero, x.Words[ic32.Val(frame)+1])
	}
	return x.fireAndGive(ic32.OrNonzero, number(1))
}

func (x *extended) fireAndGive(rule ic32.Rule, result uint64) Status {
	if !x.Fire(rule) {
		return Paused
	}
	return x.give(result)
}

func (x *extended) operation(operator ic32.Operator, left, right uint64) uint64 {
	return x.Node(ic32.MakeExt(ic32.Op, uint32(operator), 0), left, right)
}
