package parse

import (
	"slices"

	"github.com/ic/ic/ic32"
)

// precedence says how tightly an operator binds.
type precedence uint8

const (
	loosest precedence = iota
	disjunction
	conjunction
	equality
	comparison
	shift
	sum
	product
	exclusion
	// suffix takes only the atom on its left, whatever precedes that.
	suffix
	atomOnly
)

// infix is a token that stands between two terms.
type infix struct {
	token string
	kind  Kind // Op, Red, or Ctr for a cons
	op    ic32.Operator
	// left is the operator's own precedence. right is the lowest that an operator
	// may have and still belong to this one's right operand.
	left, right precedence
}

// infixes lists the operators by their first byte, longest first.
var infixes = func() (table [256][]infix) {
	operator := func(op ic32.Operator, left, right precedence) infix { return infix{op.String(), Op, op, left, right} }
	leftward := func(op ic32.Operator, level precedence) infix { return operator(op, level, level+1) }
	for _, in := range []infix{
		{token: "~>", kind: Red, left: suffix, right: loosest},
		{token: "<>", kind: Ctr, left: suffix, right: loosest},
		operator(ic32.Equal, suffix, comparison),
		operator(ic32.And, suffix, conjunction),
		operator(ic32.Or, suffix, disjunction),
		leftward(ic32.Not, loosest),
		leftward(ic32.BitOr, disjunction),
		leftward(ic32.BitAnd, conjunction),
		leftward(ic32.Eq, equality), leftward(ic32.Ne, equality),
		leftward(ic32.Shl, shift), leftward(ic32.Shr, shift),
		leftward(ic32.Le, comparison), leftward(ic32.Lt, comparison),
		leftward(ic32.Ge, comparison), leftward(ic32.Gt, comparison),
		leftward(ic32.Add, sum), leftward(ic32.Sub, sum),
		leftward(ic32.Mul, product), leftward(ic32.Div, product), leftward(ic32.Mod, product),
		leftward(ic32.Xor, exclusion),
	} {
		alike := append(table[in.token[0]], in)
		slices.SortFunc(alike, func(a, b infix) int { return len(b.token) - len(a.token) })
		table[in.token[0]] = alike
	}
	return table
}()

// nextInfix is the operator that comes next, or nil.
func (p *hvm4Parser) nextInfix() *infix {
	candidates := infixes[p.peek()]
	for i := range candidates {
		if p.seesText(candidates[i].token) {
			return &candidates[i]
		}
	}
	return nil
}

// suffix begins the call or operator after a term, if one that belongs to the
// present operand is next. It returns None while a term is due, and the node
// for a call with no arguments.
func (p *hvm4Parser) suffix(left NodeID) (_ NodeID, found bool) {
	pos, in := p.pos(), p.nextInfix()
	isCall := p.peek() == '(' && p.operand.floor != atomOnly
	if !isCall && (in == nil || in.left < p.operand.floor) {
		return None, false
	}
	p.fits(pos, int(p.operand.suffixes))
	p.operand.suffixes++
	if isCall {
		p.advance(1)
		return p.startItems(callForm, pos, int32(left)), true
	}
	p.advance(len(in.token))
	return p.start(bracket{form: infixForm, kind: in.kind, pos: pos, value: uint32(in.op), index: int32(left)}, in.right), true
}
