package reduce

import "github.com/ic/ic/ic32"

const swappedBit = uint64(ic32.Swapped) << 37

func isNumeric(t uint64) bool { return ic32.KindOf(t) == ic32.Op && ic32.OperatorOf(t) <= ic32.Ge }

// swap turns an operator to its other operand, and keeps t in that one's place.
func (x *extended) swap(frame, t uint64) Status {
	other := &x.Words[ic32.Val(frame)+1]
	t, *other = *other, t
	return x.become(frame^swappedBit, t)
}

// operate gives an operator an operand:
//
//	0 .&. b    n .&. b            0 .|. b    n .|. b
//	-------    ------- AND-NUM    -------    ------- OR-NUM
//	0          b                  b          1
func (x *extended) operate(frame, t uint64) Status {
	operator, other := ic32.OperatorOf(frame), x.Words[ic32.Val(frame)+1]
	switch {
	case operator == ic32.Equal:
		return x.compare(frame, t)
	case !isNumber(t):
		return x.stick(t)
	case operator <= ic32.Ge && frame&swappedBit == 0:
		return x.swap(frame, t)
	case operator <= ic32.Ge:
		return x.op2Num(frame, t)
	case !x.Spend():
		return Paused
	case (uint32(t) == 0) == (operator == ic32.And):
		return x.give(number(ic32.Truth(uint32(t) != 0)))
	}
	return x.give(other)
}

// compare gives === an operand.
func (x *extended) compare(frame, t uint64) Status {
	other := x.Words[ic32.Val(frame)+1]
	switch {
	case frame&swappedBit != 0 && constructors.Holds(t) && constructors.Holds(other):
		if !x.Spend() {
			return Paused
		}
		return x.give(x.equalConstructors(other, t))
	case ic32.KindOf(t) == ic32.Any:
		return x.rewrite(func() { x.give(number(1)) })
	case x.isMatch(t):
		x.head = opened(t)
		return running
	// A superposition on the right may have left the first operand behind a dup, and
	// the collector may have put a stuck copy's wrapper in the dup's place.
	case frame&swappedBit == 0, ic32.IsDup(other), ic32.KindOf(other) == ic32.Tmp:
		return x.swap(frame, t)
	case x.Speculative && (1<<ic32.Lam | closures).Has(ic32.KindOf(t)):
		return OutOfTurn // the names of variables are numbered in order
	case !x.Spend():
		return Paused
	}
	return x.give(x.equal(other, t))
}

// equalConstructors is the term that two constructors being equal comes to. Each
// step along a natural or a list is wrapped in ↑, so that searches favour the
// branches that keep matching.
//
//	#K{a,b} === #K{c,d}
//	------------------- EQL-CTR
//	a === c .&. b === d
func (x *extended) equalConstructors(a, b uint64) uint64 {
	const incHead = uint64(ic32.Inc) << 32
	pair := func(i ic32.Loc) uint64 {
		return x.operation(ic32.Equal, x.Words[ic32.Val(a)+i], x.Words[ic32.Val(b)+i])
	}
	switch shape := ic32.Ext(a); {
	case shape != ic32.Ext(b):
		return number(0)
	case shape == ic32.ShapeSuc:
		return x.Node(incHead, pair(0))
	case shape == ic32.ShapeCon:
		return x.Node(incHead, x.operation(ic32.And, pair(0), x.Node(incHead, pair(1))))
	}
	return x.equalWords(x.words(a), x.words(b))
}

// equal is the term that any other two reduced terms being equal comes to:
//
//	λx.a === λy.b
//	--------------------- EQL-LAM
//	a[x:=^n] === b[y:=^n]
func (x *extended) equal(a, b uint64) uint64 {
	const functions = 1<<ic32.Lam | closures
	kindA, kindB := ic32.KindOf(a), ic32.KindOf(b)
	switch {
	case functions.Has(kindA) && functions.Has(kindB):
		x.freshNames++
		name := ic32.MakeExt(ic32.Name, ic32.Fresh, ic32.Loc(x.freshNames))
		return x.operation(ic32.Equal, x.app(a, name), x.app(b, name))
	case kindA == ic32.Mat && kindB == ic32.Mat:
		return x.equalMatches(a, b)
	case !values.Has(kindA) && x.isNeutralApplication(a) && x.isNeutralApplication(b):
		return x.equalWords(x.words(a), x.words(b))
	}
	return number(ic32.Truth(a == b && x.isAtomic(a)))
}

// equalMatches compares the first cases of two matches, and then the rest:
//
//	λ{#K:h; m} === λ{#K:i; n}           λ{f} === λ{g}
//	------------------------- EQL-MAT   ------------- EQL-USE
//	h === i .&. m === n                 f === g
func (x *extended) equalMatches(a, b uint64) uint64 {
	casesA, casesB := x.Shapes[ic32.Ext(a)].Patterns, x.Shapes[ic32.Ext(b)].Patterns
	switch {
	case len(casesA) == 0 && len(casesB) == 0:
		return x.equalWords(x.words(a), x.words(b))
	case len(casesA) == 0 || len(casesB) == 0 || casesA[0] != casesB[0]:
		return number(0)
	}
	return x.equalWords([]uint64{x.words(a)[0], x.laterCases(a)}, []uint64{x.words(b)[0], x.laterCases(b)})
}

// laterCases is a match without its first case. As in HVM4, a missing default is 0.
func (x *extended) laterCases(mat uint64) uint64 {
	switch shape := &x.Shapes[ic32.Ext(mat)]; {
	case len(shape.Patterns) > 1:
		return ic32.MakeExt(ic32.Mat, ic32.Ext(mat)+1, ic32.Val(mat)+1)
	case shape.Size > 1:
		return x.words(mat)[1]
	}
	return number(0)
}

func (x *extended) operation(operator ic32.Operator, left, right uint64) uint64 {
	return x.Node(ic32.MakeExt(ic32.Op, uint32(operator), 0), left, right)
}

// isNeutral reports whether a stuck term is a name, or a name or data applied.
func (x *extended) isNeutral(t uint64) bool {
	return inert.Has(ic32.KindOf(t)) || x.isNeutralApplication(t)
}

// isNeutralApplication reports whether t is applications all the way down to a
// name or data. No other stuck term equals anything.
func (x *extended) isNeutralApplication(t uint64) bool {
	view, applied := x.View(), false
	var inner []*uint64
	for {
		switch kind := ic32.KindOf(t); {
		case kind == ic32.App:
			applied = true
		case kind == ic32.Dry, applied && (inert | constructors | 1<<ic32.Num).Has(kind):
			// Each will be compared in turn, and need not walk the rest again.
			for _, word := range inner {
				*word = ic32.Make[uint64](ic32.Dry, ic32.Val(*word))
			}
			return true
		case !ic32.IsDup(t) && kind != ic32.Cell:
			return false
		}
		if word := &x.Words[ic32.Val(t)]; ic32.Head(*word) == appHead {
			inner = append(inner, word)
		}
		t = view.Child(t, 0)
	}
}

func (x *extended) equalWords(a, b []uint64) uint64 {
	all := number(1)
	for i := range a {
		if pair := x.operation(ic32.Equal, a[i], b[i]); i == 0 {
			all = pair
		} else {
			all = x.operation(ic32.And, all, pair)
		}
	}
	return all
}
