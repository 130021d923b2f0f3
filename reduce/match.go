package reduce

import (
	"slices"
	"strconv"

	"github.com/ic/ic/ic32"
)

// isUse reports whether t is λ{f}, which reduces its argument and matches nothing.
func (x *extended) isUse(t uint64) bool {
	return ic32.KindOf(t) == ic32.Mat && len(x.Shapes[ic32.Ext(t)].Patterns) == 0
}

// choose returns the handler of mat that fits a number or a constructor, and
// whether that is the default. It fails if there is none.
func (x *extended) choose(mat, t uint64) (handler uint64, isDefault bool, status Status) {
	value := ic32.Pattern{Number: uint32(t)}
	if !isNumber(t) {
		value = ic32.Pattern{Constructor: x.Shapes[ic32.Ext(t)].Name}
	}
	handlers, patterns := x.words(mat), x.Shapes[ic32.Ext(mat)].Patterns
	if i := slices.Index(patterns, value); i >= 0 {
		return handlers[i], false, running
	}
	if len(handlers) > len(patterns) {
		return handlers[len(patterns)], true, running
	}
	head := "#" + value.Constructor
	if isNumber(t) {
		head = strconv.FormatUint(uint64(value.Number), 10)
	}
	return 0, false, x.failAt(ic32.Ext(mat), "no case matches "+head, "add a case for it, or a default: λ{…; λx. …}")
}

// match applies a match to a value:
//
//	λ{#K:h; m}(#K{a,b})           λ{n:h; m}(n)           λ{…; m}(v)    λ{f}(v)
//	------------------- MAT-CTR   ------------ MAT-NUM   ----------    ------- USE-VAL
//	h(a,b)                        h                      m(v)          f(v)
func (x *extended) match(frame, t uint64) Status {
	node := ic32.Val(frame)
	mat := x.Words[node+1]
	if x.isUse(mat) {
		return x.rewrite(func() {
			x.Words[node+1] = t
			x.become(appHead|uint64(node), x.Words[ic32.Val(mat)])
		})
	}
	if !isNumber(t) && !constructors.Has(ic32.KindOf(t)) {
		return x.stick(t)
	}
	if x.fuel == 0 {
		return Paused
	}
	handler, isDefault, status := x.choose(mat, t)
	if status != running {
		return status
	}
	x.fuel--
	if isDefault {
		x.Words[node+1] = t
		return x.become(appHead|uint64(node), handler)
	}
	return x.give(x.applyToWords(handler, t))
}

// stuckMatch is the term that a match comes to when its argument is stuck for good.
// If that is neutral, no superposition that is lifted out of it may wake the match.
//
//	λ{…}(^n)
//	-----------
//	^(λ{…} ^n)
func (x *extended) stuckMatch(frame uint64) uint64 {
	node, view := x.words(frame), x.View()
	if !x.isNeutral(view.Resolve(node[0])) {
		return frame
	}
	node[0], node[1] = node[1], node[0]
	return ic32.Make[uint64](ic32.Dry, ic32.Val(frame))
}

func (x *extended) applyToWords(function, t uint64) uint64 {
	for _, word := range x.words(t) {
		function = x.app(function, word)
	}
	return function
}

// applyGuarded applies f ~> g, which reduces as g does, and remembers in f what
// to be if g gets stuck:
//
//	(f ~> λx.b)(a)     (f ~> λ{#K:h; m})(#K{a,b})            (f ~> λ{…})(stuck)
//	--------------     ----------------------------------    ------------------
//	f(a) ~> b[x:=a]    ((λ_.λ_.f(#K{a,b})) ~> h)(a,b)        ^(f stuck)
func (x *extended) applyGuarded(frame, t uint64) Status {
	node, kind := x.words(frame), ic32.KindOf(t)
	name, other := node[1], node[2]
	red := func(name, body uint64) uint64 { return x.Node(ic32.Make[uint64](ic32.Red, 0), name, body) }
	dry := func(function, argument uint64) uint64 {
		return x.Node(ic32.Make[uint64](ic32.Dry, 0), function, argument)
	}
	applyBoth := func(body, argument uint64) uint64 {
		argument = x.share(argument)
		return red(x.app(name, argument), x.app(body, argument))
	}
	first := !isSecondPhase(frame, ic32.RedApp)
	switch {
	case first && x.isMatch(t):
		x.head = opened(t)
		return running
	case first && kind == ic32.Mat:
		node[2] = t
		return x.become(ic32.MakeExt(ic32.RedApp, ic32.Swapped, ic32.Val(frame)), other)
	case !x.Spend():
		return Paused
	case first && (kind == ic32.Lam || kind == ic32.Red || closures.Has(kind)):
		return x.give(applyBoth(t, other))
	case first:
		return x.give(dry(red(name, t), other))
	case x.isUse(other) && !x.isNeutral(t):
		return x.give(applyBoth(x.Words[ic32.Val(other)], t))
	case kind != ic32.Num && !constructors.Has(kind):
		return x.give(dry(name, t))
	}
	handler, isDefault, status := x.choose(other, t)
	if status != running {
		return status
	}
	if isDefault {
		return x.give(x.app(red(name, handler), t))
	}
	if !copyable(t) {
		t = x.shareWords(t)
	}
	name = x.app(name, t)
	for range x.words(t) {
		name = x.Node(ic32.Make[uint64](ic32.Lam, 0), name)
	}
	return x.give(x.applyToWords(red(name, handler), t))
}
