package reduce

import (
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
)

// The path leads from a root to the word in focus. It lies at the foot of the
// stack, two words to a step: a term, and the index of one of its children.

// Depth is the number of steps in the path.
func (r *Reducer[W]) Depth() int { return int(r.floor / 2) }

// Descend moves the focus to a child of parent.
func (r *Reducer[W]) Descend(parent W, child ic32.Loc) {
	r.Push(parent)
	r.Push(ic32.Make[W](ic32.Num, child))
	r.floor += 2
	r.metStuckSwitch = r.metStuckSwitch || ic32.Tag(parent) == W(ic32.Swi)
}

// Ascend undoes the last Descend.
func (r *Reducer[W]) Ascend() {
	r.floor -= 2
	r.Top = r.floor
}

// Step is one step of the path, counted from its root.
func (r *Reducer[W]) Step(depth int) (parent W, child ic32.Loc) {
	return r.Stack[2*depth], ic32.Val(r.Stack[2*depth+1])
}

// Parent is the last step of the path.
func (r *Reducer[W]) Parent() (parent W, child ic32.Loc) {
	return r.Stack[r.floor-2], ic32.Val(r.Stack[r.floor-1])
}

// Focus is the word in focus.
func (r *Reducer[W]) Focus() *W { return &r.Words[r.focusLoc()] }

// focusLoc is Slot of Parent, spelled out to spare each step of a walk a call.
func (r *Reducer[W]) focusLoc() ic32.Loc {
	path := heap.MemOf(r.Stack)
	parent, child := path.At(r.floor-2), ic32.Val(path.At(r.floor-1))
	return ic32.Val(parent) + ic32.ChildWord(uint64(parent), child)
}

// Slot is where a term's nth child is, as written.
func Slot[W ic32.Word](parent W, child ic32.Loc) ic32.Loc {
	return ic32.Val(parent) + ic32.ChildWord(uint64(parent), child)
}

// Advance moves the focus to the next child, if there is one.
func (r *Reducer[W]) Advance() bool {
	if parent, child := r.Parent(); child+1 >= r.Children(parent) {
		return false
	}
	r.Stack[r.floor-1]++
	return true
}

// Children is [ic32.Children] for a term in this heap.
func (r *Reducer[W]) Children(t W) ic32.Loc { return ic32.Children(ic32.Convert[uint64](t), r.Shapes) }

// ReduceFocus brings the word in focus to weak head normal form, as a node that
// has one owner and is no closure, and sets Stuck. It leaves room for one rule.
func (r *Reducer[W]) ReduceFocus() Status { return r.reduceFocus(owned) }

// readiness is how a head normal form is wanted.
type readiness uint8

const (
	// asIs is how a rule would take it: it may be shared, or a closure.
	asIs readiness = iota
	owned
	// ownedOrConstant leaves constant data in place, since that is normal already.
	ownedOrConstant
)

func (r *Reducer[W]) isConstant(t W) bool {
	return ic32.KindOf(t) == ic32.CtrShared && ic32.Val(t) < r.Static
}

func (r *Reducer[W]) reduceFocus(want readiness) Status {
	if !r.reducing {
		if r.Low() {
			return NeedsRoom
		}
		const walkedPerYield = 1 << 18
		if r.walked++; r.walked > walkedPerYield {
			r.walked = 0
			return Yielded
		}
		plain := ic32.Values &^ (1<<ic32.Lam | 1<<ic32.CtrShared | 1<<ic32.Inc | closures)
		focus := r.focusLoc()
		kind := ic32.KindOf(r.Words[focus])
		if plain.Has(kind) || kind == ic32.Lam && !r.Freeze {
			r.Stuck = NotStuck
			return Finished
		}
		// The first word of a stuck term is stuck too, and its parent has said on what.
		if parent, _ := r.Parent(); ic32.Eliminators.Has(kind) && ic32.Eliminators.Has(ic32.KindOf(parent)) &&
			focus == ic32.Val(parent) && r.Depth() > 1 {
			r.Stuck = Rigid
			return Finished
		}
		// A lambda's body is in its variable's cell, which a concurrent reducer may be reading.
		r.head, r.reducing = r.Words[focus], true
		r.publish(focus, ic32.Hole[W]())
		r.Push(ic32.Hole[W]())
	}
	for {
		var status Status
		if r.Concurrent {
			status = whnf[concurrent](r)
		} else {
			status = whnf[sequential](r)
		}
		if status != Finished {
			return status
		}
		if r.wide == nil || want == asIs || want == ownedOrConstant && r.isConstant(r.head) {
			break
		}
		if ic32.KindOf(r.head) == ic32.CtrShared && ic32.Val(r.head) != 0 && !r.Fire(ic32.Read) {
			return Paused
		}
		if r.wide.expose() {
			break
		}
	}
	r.finishFocus(r.head)
	return Finished
}

// finishFocus puts t in place of the word that was taken out to be reduced.
func (r *Reducer[W]) finishFocus(t W) {
	r.publish(r.focusLoc(), t)
	r.head, r.reducing, r.Top = ic32.Make[W](ic32.Era, 0), false, r.floor
}

// Reducing reports whether the word in focus is taken out, part reduced.
func (r *Reducer[W]) Reducing() bool { return r.reducing }

// Whnf reduces the root's term to weak head normal form. Unless it is for reading
// back, the term is left as a rule would take it: shared, or a closure.
func (r *Reducer[W]) Whnf(readBack bool) Status {
	if r.Depth() == 0 {
		r.Descend(r.Root, 0)
	}
	if readBack {
		return r.reduceFocus(owned)
	}
	return r.reduceFocus(asIs)
}

// expose readies the head for being read back. It reports false if that takes
// more reducing.
func (x *extended) expose() bool {
	t := x.head
	switch kind := ic32.KindOf(t); {
	case kind == ic32.CtrShared && ic32.Val(t) != 0:
		x.head = x.unshare(t)
	case x.isMatch(t):
		x.head = opened(t)
		return false
	case kind == ic32.Lam:
	case closures.Has(kind):
		if !x.expand(t) {
			return false
		}
	default:
		return true
	}
	if ic32.KindOf(x.head) == ic32.Lam && (x.Freeze || ic32.IsDup(x.Stack[x.Top-1])) {
		cell := ic32.Val(x.head)
		atom := ic32.Make[uint64](ic32.Atom, cell)
		x.head = x.Node(ic32.MakeExt(ic32.Bound, ic32.Ext(x.head), 0), x.Words[cell], atom)
		x.publish(cell, atom|subBit)
		x.Frozen++
	}
	return true
}
