package reduce

import (
	"slices"

	"github.com/ic/ic/ic32"
)

// compare gives === an operand. Once it has both, the first is in the node.
func (x *extended) compare(frame, b uint64) Status {
	a := x.Words[ic32.Val(frame)+1]
	switch {
	case isComparing(frame) && isCtr(a) && isCtr(b):
		return x.eqlCtr(a, b)
	case is(b, ic32.Any):
		return x.eqlAny()
	case x.isMatch(b):
		x.head = opened(b)
		return running
	// A superposition on the right may have left the first operand behind a dup, and
	// the collector may have put a stuck copy's wrapper in the dup's place.
	case !isComparing(frame), isDup(a), is(a, ic32.Tmp):
		return x.swap(frame, b)
	case functions.Holds(a) && functions.Holds(b):
		return x.eqlLam(a, b)
	case is(a, ic32.Mat) && is(b, ic32.Mat):
		return x.eqlMat(a, b)
	case x.isNeutralApplication(a) && x.isNeutralApplication(b):
		return x.eqlApp(a, b)
	}
	return x.eqlAtom(a, b)
}

// eqlAny takes a wildcard on either side:
//
//	(* === b)
//	--------- EQL-ANY
//	1
func (x *extended) eqlAny() Status {
	if !x.Fire(ic32.EqlAny) {
		return Paused
	}
	return x.give(number(1))
}

// eqlCtr compares two constructors. Each step along a natural or a list is wrapped
// in ↑, so that searches favour the branches that keep matching.
//
//	#K{a,b} === #K{c,d}
//	------------------- EQL-CTR
//	a === c .&. b === d
func (x *extended) eqlCtr(a, b uint64) Status {
	const incHead = uint64(ic32.Inc) << 32
	if ic32.Ext(a) != ic32.Ext(b) {
		return x.eqlUnlike()
	}
	if !x.Fire(ic32.EqlCtr) {
		return Paused
	}
	pair := func(i ic32.Loc) uint64 {
		return x.operation(ic32.Equal, x.Words[ic32.Val(a)+i], x.Words[ic32.Val(b)+i])
	}
	switch ic32.Ext(a) {
	case ic32.ShapeSuc:
		return x.give(x.Node(incHead, pair(0)))
	case ic32.ShapeCon:
		return x.give(x.Node(incHead, x.operation(ic32.And, pair(0), x.Node(incHead, pair(1)))))
	}
	return x.give(x.allEqual(x.words(a), x.words(b)))
}

// eqlLam applies two functions to one new name:
//
//	λx.a === λy.b
//	--------------------- EQL-LAM
//	a[x:=^n] === b[y:=^n]
func (x *extended) eqlLam(a, b uint64) Status {
	if x.Speculative {
		return OutOfTurn // a name may show in the result, and they are numbered in order
	}
	if !x.Fire(ic32.EqlLam) {
		return Paused
	}
	x.freshNames++
	name := ic32.MakeExt(ic32.Name, ic32.Fresh, ic32.Loc(x.freshNames))
	return x.give(x.operation(ic32.Equal, x.bodyWith(a, name), x.bodyWith(b, name)))
}

// eqlMat compares the first cases of two matches, and then the rest:
//
//	λ{#K:h; m} === λ{#K:i; n}    λ{f} === λ{g}
//	-------------------------    ------------- EQL-MAT
//	h === i .&. m === n          f === g
func (x *extended) eqlMat(a, b uint64) Status {
	casesA, casesB := x.Shapes[ic32.Ext(a)].Patterns, x.Shapes[ic32.Ext(b)].Patterns
	switch {
	case !slices.Equal(casesA[:min(len(casesA), 1)], casesB[:min(len(casesB), 1)]):
		return x.eqlUnlike()
	case !x.Fire(ic32.EqlMat):
		return Paused
	case len(casesA) == 0:
		return x.give(x.allEqual(x.words(a), x.words(b)))
	}
	return x.give(x.allEqual([]uint64{x.words(a)[0], x.laterCases(a)}, []uint64{x.words(b)[0], x.laterCases(b)}))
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

// eqlApp compares two applications that are stuck on a name or on data:
//
//	^(f a) === ^(g b)
//	------------------- EQL-APP, EQL-DRY
//	f === g .&. a === b
func (x *extended) eqlApp(a, b uint64) Status {
	if !x.Fire(ic32.EqlApp) {
		return Paused
	}
	return x.give(x.allEqual(x.words(a), x.words(b)))
}

// eqlAtom compares anything else. Only a term without parts can be equal:
//
//	k === k
//	------- EQL-NUM, EQL-NAM, …
//	1
func (x *extended) eqlAtom(a, b uint64) Status {
	if a != b || !x.isAtomic(a) {
		return x.eqlUnlike()
	}
	return x.fireAndGive(ic32.EqlAtom, number(1))
}

// eqlUnlike takes two terms whose outermost nodes differ:
//
//	a === b
//	------- EQL-NUM, EQL-CTR, …
//	0
func (x *extended) eqlUnlike() Status { return x.fireAndGive(ic32.EqlUnlike, number(0)) }

func (x *extended) allEqual(a, b []uint64) uint64 {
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

// isNeutral reports whether a stuck term is a name, or a name or data applied.
func (x *extended) isNeutral(t uint64) bool {
	return ic32.Inert.Holds(t) || x.isNeutralApplication(t)
}

// isNeutralApplication reports whether t is applications all the way down to a
// name or data. No other stuck term equals anything.
func (x *extended) isNeutralApplication(t uint64) bool {
	if ic32.Values.Has(ic32.KindOf(t)) {
		return false
	}
	view, applied := x.View(), false
	var inner []*uint64
	for {
		switch kind := ic32.KindOf(t); {
		case kind == ic32.App:
			applied = true
		case kind == ic32.Dry, applied && (ic32.Inert.Has(kind) || isData(t)):
			// Each will be compared in turn, and need not walk the rest again.
			for _, word := range inner {
				*word = ic32.Make[uint64](ic32.Dry, ic32.Val(*word))
			}
			return true
		case !ic32.Floating.Has(kind):
			return false
		}
		if word := &x.Words[ic32.Val(t)]; ic32.Head(*word) == appHead {
			inner = append(inner, word)
		}
		t = view.Child(t, 0)
	}
}

// bodyWith is a function applied to a name. A real lambda's variable is substituted at
// once, since the other function may be using it out of scope.
func (x *extended) bodyWith(function, name uint64) uint64 {
	if !is(function, ic32.Lam) {
		return x.app(function, name)
	}
	body := x.Words[ic32.Val(function)]
	x.publish(ic32.Val(function), name|subBit)
	return body
}
