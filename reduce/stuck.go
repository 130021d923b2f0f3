package reduce

import "github.com/ic/ic/ic32"

// Stuckness says whether a term in weak head normal form may yet reduce.
type Stuckness uint8

const (
	// NotStuck is a value.
	NotStuck Stuckness = iota
	// Rigid is stuck for good: on an atom, a constant, or a value of the wrong kind.
	Rigid
	// Flexible is stuck on a variable, which may yet be substituted.
	Flexible
)

// Note [Wrappers]. A stuck term that may be entered again is kept in a Tmp node, so
// that entering takes one step instead of a walk down its spine. Without that,
// normalising (f a b c …) under a dup would be quadratic. The node's second word
// says why the term waits:
//
//	reason  the term                                     third word
//	hole    is rigid                                     the pass that listed it
//	Var     is stuck on that variable                    the same
//	Era     was, until the variable was substituted      the same
//	Tmp     needs the floating dup that is being walked  the same
//	Num     is a task: see Note [Tasks]
//	Dry     is wanted by compiled code that was suspended, and those are its slots
//
// Collapse also wraps a lambda's body, with an Era and a number: see Note [Waiting parts].

// enterWrapper goes on from a wrapper at the head.
func (r *Reducer[W]) enterWrapper(wrapper W) Status {
	switch reason := r.read(ic32.Val(wrapper) + 1); {
	case ic32.KindOf(reason) == ic32.Num:
		return r.enterTask(ic32.Val(wrapper))
	case r.blocked(wrapper):
		return r.unwind(wrapper, r.blockerOf(wrapper))
	default:
		r.resume(reason)
		r.head = r.unwrap(wrapper)
		return running
	}
}

func (r *Reducer[W]) wrap(t, blocker W) W {
	if ic32.KindOf(t) == ic32.Tmp {
		return t
	}
	return r.Node(ic32.Make[W](ic32.Tmp, 0), t, blocker, ic32.Make[W](ic32.Num, 0))
}

// unwrap empties a wrapper, which the list of floating dups may still hold.
func (r *Reducer[W]) unwrap(t W) W {
	if ic32.KindOf(t) == ic32.Tmp {
		loc := ic32.Val(t)
		t, r.Words[loc] = r.Words[loc], ic32.Make[W](ic32.Era, 0)
	}
	return t
}

// peek is the term in a wrapper, unless that is being walked and must not be taken.
func (r *Reducer[W]) peek(t W) W {
	if ic32.KindOf(t) == ic32.Tmp && t != r.open {
		return r.Words[ic32.Val(t)]
	}
	return t
}

// blocked reports whether a wrapper's term is still stuck.
func (r *Reducer[W]) blocked(wrapper W) bool {
	blocker := r.read(ic32.Val(wrapper) + 1)
	if wrapper == r.open {
		// Its term is being walked, and must not be taken. If its very head is being
		// reduced, then that needs itself, and the hole there will say so.
		return r.Words[ic32.Val(wrapper)] != ic32.Hole[W]()
	}
	if blocker == ic32.Hole[W]() {
		// A dup that was left floating may be able to copy by now.
		return !r.CopyStuck || !ic32.IsDup(r.Words[ic32.Val(wrapper)])
	}
	return r.blocks(blocker)
}

// blocks reports whether a term that waited for blocker must still wait.
func (r *Reducer[W]) blocks(blocker W) bool {
	if ic32.KindOf(blocker) == ic32.Tmp {
		return blocker == r.open
	}
	return ic32.KindOf(blocker) == ic32.Var && !ic32.IsSub(r.read(ic32.Val(blocker))) && !r.Orphans
}

// blockerOf is what a reader of a blocked wrapper waits for: its variable or, if it is
// being walked and the variable has been substituted, the wrapper itself.
func (r *Reducer[W]) blockerOf(wrapper W) W {
	blocker := r.Words[ic32.Val(wrapper)+1]
	if wrapper == r.open && blocker != ic32.Hole[W]() && !r.blocks(blocker) {
		return wrapper
	}
	return blocker
}

// unwind puts a stuck term back in the frames above it, which are stuck in turn.
func (r *Reducer[W]) unwind(t, blocker W) Status {
	for {
		frame := r.Stack[r.Top-1]
		if frame == ic32.Hole[W]() {
			r.head, r.Stuck, r.StuckOn = r.unwrap(t), Flexible, ic32.Val(blocker)
			if blocker == ic32.Hole[W]() {
				r.Stuck = Rigid
			}
			return Finished
		}
		if r.Low() || ic32.KindOf(frame) == ic32.Ret {
			r.head = r.wrap(t, blocker)
			return running
		}
		if r.wide != nil {
			if status := r.wide.interactStuck(uint64(frame), uint64(t), uint64(blocker)); status != noRule {
				return status
			}
		}
		if ic32.Floating.Has(ic32.KindOf(frame)) {
			r.publish(ic32.Val(frame), r.wrap(t, blocker))
		} else if blocker != ic32.Hole[W]() && Slot(frame, 0) != ic32.Val(frame) {
			// Another child is read back first, such as the cases of a match, and may
			// substitute the variable. The wrapper will tell.
			r.Words[ic32.Val(frame)] = r.wrap(t, blocker)
		} else {
			r.Words[ic32.Val(frame)] = t
		}
		if t = frame; ic32.KindOf(frame) == ic32.Case && blocker == ic32.Hole[W]() {
			t = W(r.wide.stuckMatch(uint64(frame)))
		}
		r.Top--
		r.walked++
	}
}
