package reduce

import "github.com/ic/ic/ic32"

// f ~> g reduces as g does, and remembers in f what to be if g gets stuck. Applied, it
// first reduces g. If that is a match, the node swaps and reduces the argument too.

// applyRed gives (f ~> g)(a) the value of g or, in its second phase, of a.
func (x *extended) applyRed(frame, t uint64) Status {
	node := x.words(frame)
	name, other := node[1], node[2]
	if isSecondPhase(frame, ic32.RedApp) {
		return x.matchRed(name, other, t)
	}
	switch kind := ic32.KindOf(t); {
	case x.isMatch(t):
		x.head = opened(t)
		return running
	case kind == ic32.Mat:
		node[2] = t
		return x.become(ic32.MakeExt(ic32.RedApp, ic32.Swapped, ic32.Val(frame)), other)
	case kind == ic32.Red || functions.Has(kind):
		return x.appRedLam(ic32.AppRedLam, name, t, other)
	}
	return x.appRedInert(name, t, other)
}

func (x *extended) matchRed(name, mat, t uint64) Status {
	if x.isUse(mat) && !x.isNeutral(t) {
		return x.appRedLam(ic32.AppRedUse, name, x.Words[ic32.Val(mat)], t)
	}
	if !isData(t) {
		return x.appRedStuck(name, t)
	}
	switch handler, isDefault := x.choose(mat, t); {
	case handler == 0:
		return x.noCase(mat, t)
	case isDefault:
		return x.appRedDefault(name, handler, t)
	default:
		return x.appRedMat(name, handler, t)
	}
}

// appRedLam applies both the name and the body:
//
//	(f ~> g)(a)     (f ~> λ{g})(v)
//	------------    -------------- APP-RED
//	f(a) ~> g(a)    f(v) ~> g(v)
func (x *extended) appRedLam(rule ic32.Rule, name, body, argument uint64) Status {
	if !x.Fire(rule) {
		return Paused
	}
	argument = x.share(argument)
	return x.give(x.red(x.app(name, argument), x.app(body, argument)))
}

// appRedMat takes a case, and gives the name the whole value:
//
//	(f ~> λ{#K:h; m})(#K{a,b})
//	------------------------------ APP-RED
//	((λ_.λ_.f(#K{a,b})) ~> h)(a,b)
func (x *extended) appRedMat(name, handler, t uint64) Status {
	if !x.Fire(ic32.AppRedMat) {
		return Paused
	}
	if !copyable(t) {
		t = x.shareWords(t)
	}
	name = x.app(name, t)
	for range x.words(t) {
		name = x.Node(ic32.Make[uint64](ic32.Lam, 0), name)
	}
	return x.give(x.applyToWords(x.red(name, handler), t))
}

// appRedDefault goes on with the default:
//
//	(f ~> λ{…; d})(v)
//	----------------- APP-RED
//	(f ~> d)(v)
func (x *extended) appRedDefault(name, handler, t uint64) Status {
	if !x.Fire(ic32.AppRedDefault) {
		return Paused
	}
	return x.give(x.app(x.red(name, handler), t))
}

// appRedInert gives up on a body that is no function:
//
//	(f ~> v)(a)
//	------------- APP-RED
//	^((f ~> v) a)
func (x *extended) appRedInert(name, body, argument uint64) Status {
	if !x.Fire(ic32.AppRedInert) {
		return Paused
	}
	return x.give(x.dry(x.red(name, body), argument))
}

// appRedStuck falls back on the name:
//
//	(f ~> λ{…})(stuck)
//	------------------ APP-RED
//	^(f stuck)
func (x *extended) appRedStuck(name, t uint64) Status {
	if !x.Fire(ic32.AppRedStuck) {
		return Paused
	}
	return x.give(x.dry(name, t))
}

func (x *extended) red(name, body uint64) uint64 {
	return x.Node(ic32.Make[uint64](ic32.Red, 0), name, body)
}

func (x *extended) dry(function, argument uint64) uint64 {
	return x.Node(ic32.Make[uint64](ic32.Dry, 0), function, argument)
}
