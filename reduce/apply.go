package reduce

import "github.com/ic/ic/ic32"

// apply gives an application anything but a lambda with its own label.
func (x *extended) apply(frame, t uint64) Status {
	app, function := ic32.Val(frame), ic32.Val(t)
	argument := x.Words[app+1]
	switch kind := ic32.KindOf(t); {
	case kind == ic32.Lam:
		return x.appLamCommute(frame, t)
	case kind == ic32.Mat:
		x.Words[app+1] = t
		return x.become(ic32.Make[uint64](ic32.Case, app), argument)
	case kind == ic32.Red:
		guarded := x.Node(ic32.Make[uint64](ic32.RedApp, 0), holeWord, x.Words[function], argument)
		return x.become(guarded, x.Words[function+1])
	case closures.Has(kind):
		// walk calls a closure, unless it is a side or either has a label.
		if ic32.Ext(frame) != 0 || isSide(t) || x.lambdaShape(t) != 0 {
			x.expand(t)
		}
		return running
	}
	return x.stick(t)
}

// appLamCommute passes an application and a function through each other:
//
//	&L(&Rλx.body a)
//	--------------- APP-LAM, with different labels
//	x <- &Lλy.z; &Rλz.&L(body &R(a y))
func (x *extended) appLamCommute(frame, t uint64) Status {
	if !x.Fire(ic32.AppLamCommute) {
		return Paused
	}
	app, function := ic32.Val(frame), ic32.Val(t)
	y, z := x.Alloc(1), x.Alloc(1)
	x.Words[y] = ic32.Make[uint64](ic32.Var, z)
	x.Words[z] = frame
	x.Words[app] = x.Words[function]
	x.Words[app+1] = x.Node(ic32.MakeExt(ic32.App, ic32.Ext(t), 0), x.Words[app+1], ic32.Make[uint64](ic32.Var, y))
	x.publish(function, ic32.MakeExt(ic32.Lam, ic32.Ext(frame), y)|subBit)
	return x.give(ic32.Head(t) | uint64(z))
}

func (x *extended) app(function, argument uint64) uint64 { return x.Node(appHead, function, argument) }

func (x *extended) applyToWords(function, t uint64) uint64 {
	for _, word := range x.words(t) {
		function = x.app(function, word)
	}
	return function
}
