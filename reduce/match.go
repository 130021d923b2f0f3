package reduce

import (
	"slices"
	"strconv"

	"github.com/ic/ic/ic32"
)

// match gives a match its argument.
func (x *extended) match(frame, t uint64) Status {
	mat := x.Words[ic32.Val(frame)+1]
	if x.isUse(mat) {
		return x.useVal(frame, mat, t)
	}
	if !isData(t) {
		return x.stick(t)
	}
	switch handler, isDefault := x.choose(mat, t); {
	case handler == 0:
		return x.noCase(mat, t)
	case isDefault:
		return x.matDefault(frame, handler, t)
	case isNumber(t):
		return x.matNum(handler)
	default:
		return x.matCtr(handler, t)
	}
}

// isUse reports whether t is λ{f}, which reduces its argument and matches nothing.
func (x *extended) isUse(t uint64) bool {
	return is(t, ic32.Mat) && len(x.Shapes[ic32.Ext(t)].Patterns) == 0
}

// choose returns the handler of mat that fits a number or a constructor, or 0.
func (x *extended) choose(mat, t uint64) (handler uint64, isDefault bool) {
	handlers, patterns := x.words(mat), x.Shapes[ic32.Ext(mat)].Patterns
	if i := slices.Index(patterns, x.patternOf(t)); i >= 0 {
		return handlers[i], false
	}
	if len(handlers) > len(patterns) {
		return handlers[len(patterns)], true
	}
	return 0, false
}

func (x *extended) patternOf(t uint64) ic32.Pattern {
	if isNumber(t) {
		return ic32.Pattern{Number: uint32(t)}
	}
	return ic32.Pattern{Constructor: x.Shapes[ic32.Ext(t)].Name}
}

func (x *extended) noCase(mat, t uint64) Status {
	head := "#" + x.patternOf(t).Constructor
	if isNumber(t) {
		head = strconv.FormatUint(uint64(uint32(t)), 10)
	}
	return x.failAt(ic32.Ext(mat), "no case matches "+head, "add a case for it, or a default: λ{…; λx. …}")
}

// matCtr gives a constructor's fields to its case:
//
//	λ{#K:h; m}(#K{a,b})
//	------------------- MAT-CTR
//	h(a,b)
func (x *extended) matCtr(handler, t uint64) Status {
	if !x.Fire(ic32.MatCtr) {
		return Paused
	}
	return x.give(x.applyToWords(handler, t))
}

// matNum takes a number's case:
//
//	λ{n:h; m}(n)
//	------------ MAT-NUM
//	h
func (x *extended) matNum(handler uint64) Status {
	if !x.Fire(ic32.MatNum) {
		return Paused
	}
	return x.give(handler)
}

// matDefault gives the default a value that has no case:
//
//	λ{…; d}(v)
//	---------- MAT-CTR, MAT-NUM
//	d(v)
func (x *extended) matDefault(frame, handler, t uint64) Status {
	if !x.Fire(ic32.MatDefault) {
		return Paused
	}
	return x.becomeApplication(frame, handler, t)
}

// useVal applies a function to an argument that has been reduced:
//
//	λ{f}(v)
//	------- USE-VAL
//	f(v)
func (x *extended) useVal(frame, use, t uint64) Status {
	if !x.Fire(ic32.UseVal) {
		return Paused
	}
	return x.becomeApplication(frame, x.Words[ic32.Val(use)], t)
}

// becomeApplication reuses the node of the top frame for (function argument).
func (x *extended) becomeApplication(frame, function, argument uint64) Status {
	x.Words[ic32.Val(frame)+1] = argument
	return x.become(appHead|uint64(ic32.Val(frame)), function)
}

// stuckMatch is the term that a match comes to when its argument is stuck for good.
// If that is neutral, the match becomes an application that never reduces, so that no
// superposition that is lifted out of the argument can wake it.
func (x *extended) stuckMatch(frame uint64) uint64 {
	node, view := x.words(frame), x.View()
	if !ic32.Inert.Holds(node[0]) && !x.isNeutral(view.Resolve(node[0])) {
		return frame
	}
	node[0], node[1] = node[1], node[0]
	return ic32.Make[uint64](ic32.Dry, ic32.Val(frame))
}
