package reduce

import "github.com/ic/ic/ic32"

// spine is the term that is being reduced. The stack holds the path to it, and then,
// while it is taken out of its place, a hole and its frames.
type spine[W ic32.Word] struct {
	head W
	// floor is the height of the path.
	floor    ic32.Loc
	reducing bool
}

// whnf reduces the head until it meets the hole at the foot of the spine.
func whnf[M mode, W ic32.Word](r *Reducer[W]) Status {
	for !r.Low() {
		status := core[M](r)
		if status == noRule && r.wide != nil && !r.Low() {
			status = exec[M](r.wide)
		}
		if status == noRule && !r.Low() {
			status = r.settle()
		}
		if status != running && status != noRule {
			return status
		}
	}
	return NeedsRoom
}

// settle deals with a head that has no rule: it is the result, is stuck, or waits.
func (r *Reducer[W]) settle() Status {
	t, frame := r.head, r.Stack[r.Top-1]
	switch kind := ic32.KindOf(t); {
	case t == ic32.Hole[W]():
		return r.Fail(ErrCycle)
	case kind == ic32.Tmp:
		return r.enterWrapper(t)
	case ic32.Floating.Has(kind):
		return Blocked // a concurrent reducer has claimed it
	case kind == ic32.Var && ic32.IsSub(r.read(ic32.Val(t))):
		return running // one has just substituted it
	case kind == ic32.Var && r.Orphans:
		r.head = ic32.Make[W](ic32.Atom, ic32.Val(t))
		return running
	case kind == ic32.Var:
		return r.unwind(t, t)
	case frame == ic32.Hole[W]() && !ic32.Inert.Has(kind):
		r.Stuck = NotStuck
		return Finished
	}
	return r.unwind(t, ic32.Hole[W]())
}
