package reduce

import (
	"errors"

	"github.com/ic/ic/ic32"
)

// Host is a function of the embedder's, which a program calls as %name.
type Host func(arguments []Data) (Data, error)

var errNotText = errors.New("its argument is not a string")

// primitive gives a value to one of the three nodes of a host call. The first two
// reduce the arguments field by field, so that a superposition or an erasure at any
// depth passes through the call like through any other eliminator.
func (x *extended) primitive(frame, t uint64) Status {
	switch ic32.Ext(frame) {
	case ic32.ShapeForce:
		return x.priForce(t)
	case ic32.ShapeFill:
		return x.priFill(frame, t)
	}
	return x.priCall(frame, t)
}

// priForce starts on the fields of a constructor:
//
//	force(#K{a,b})                 force(v)
//	-------------------------      -------- PRI
//	fill(force(a), #K{_,b}, 0)     v
func (x *extended) priForce(t uint64) Status {
	if !x.Fire(ic32.PriForce) {
		return Paused
	}
	if !isCtr(t) || x.isAtomic(t) {
		return x.give(t)
	}
	return x.forceField(x.unshare(t), 0)
}

// priFill puts a field back, and goes on to the next:
//
//	fill(v, #K{_,b}, 0)            fill(v, #K{a,_}, 1)
//	-------------------------      ------------------- PRI
//	fill(force(b), #K{v,_}, 1)     #K{a,v}
func (x *extended) priFill(frame, t uint64) Status {
	if !x.Fire(ic32.PriFill) {
		return Paused
	}
	constructor, i := x.words(frame)[1], ic32.Val(x.words(frame)[2])
	fields := x.words(constructor)
	if fields[i] = t; int(i)+1 < len(fields) {
		return x.forceField(constructor, i+1)
	}
	return x.give(constructor)
}

func (x *extended) forceField(constructor uint64, i ic32.Loc) Status {
	field := &x.Words[ic32.Val(constructor)+i]
	forced := x.Node(ic32.MakeExt(ic32.Prim, ic32.ShapeForce, 0), *field)
	*field = eraWord
	return x.give(x.Node(ic32.MakeExt(ic32.Prim, ic32.ShapeFill, 0), forced, constructor, number(uint32(i))))
}

// priCall calls the host. What that returns is kept while the heap makes room for it.
//
//	%f(data)
//	-------- PRI
//	what f returns
func (x *extended) priCall(frame, t uint64) Status {
	if x.fuel == 0 {
		return x.pause(ic32.PriCall)
	}
	name := x.Shapes[ic32.Ext(frame)].Name
	if x.Concurrent || x.Speculative {
		return OutOfTurn
	}
	if x.returned == nil {
		host := x.Hosts[name] // nil for %log
		given, err := x.readArguments(t, host == nil)
		switch {
		case err != nil:
			return x.overBudget(err)
		case ic32.IsDup(given.obstacle):
			// A superposition on the way left the earlier fields behind dups.
			x.head = x.Node(ic32.MakeExt(ic32.Prim, ic32.ShapeForce, 0), t)
			return running
		case given.obstacle != 0:
			return x.failAt(ic32.Ext(frame), "%"+name+" was given a function or a stuck term", "it takes numbers and constructors")
		}
		returned := Data{Constructor: "NIL"}
		switch {
		case host != nil:
			returned, err = host(given.Fields)
		case !given.isLine:
			err = errNotText
		case x.Log != nil:
			x.Log(given.line)
		}
		if err != nil {
			x.failAt(ic32.Ext(frame), "%"+name+" failed: "+err.Error(), "")
			return x.Fail(&HostError{At: x.err, Cause: err})
		}
		x.returned = &returned
	}
	x.head = t
	if x.Reserve(x.measure(*x.returned), 0); x.Low() {
		return running
	}
	x.Fire(ic32.PriCall)
	returned := *x.returned
	x.returned = nil
	return x.give(x.encode(returned))
}

// HostError is the failure of a host function.
type HostError struct{ At, Cause error }

func (e *HostError) Error() string { return e.At.Error() }

// Unwrap gives the place of the call, and the host's own error.
func (e *HostError) Unwrap() []error { return []error{e.At, e.Cause} }
