package reduce

import "github.com/ic/ic/ic32"

// normalizer is how far Normalize has come.
type normalizer[W ic32.Word] struct {
	// goal is the node whose child it works on, floating the wrappers of the floating
	// dups of this pass, and open the one that it is inside, if any.
	goal, open W
	floating   []W
	passState
}

// passState is the part of a normalizer that holds no terms.
type passState struct {
	goalChild ic32.Loc
	inPass    bool
	pass      ic32.Loc // marks the wrappers of the floating dups met in this pass
	visited   int      // of those
	// sawVariable says that this pass met a term stuck on a variable. Any rule or
	// frozen lambda since then may have substituted it, so it notes their counts.
	sawVariable                      bool
	workAtVariable, frozenAtVariable uint64
	// walked counts the nodes passed since the caller last had a look at its clock.
	// Passing them spends no fuel, and a term may be walked any number of times.
	walked uint32
	// metStuckSwitch says that the reader has gone into a stuck switch.
	metStuckSwitch bool
}

// Aim makes a child of parent the term to normalise, and empties the path.
func (r *Reducer[W]) Aim(parent W, child ic32.Loc) {
	r.goal, r.goalChild, r.inPass, r.open = parent, child, false, ic32.Make[W](ic32.Era, 0)
	r.floating, r.visited = r.floating[:0], 0
	r.floor, r.Top = 0, 0
}

// Normalize reduces the term aimed at to normal form: the head, then the
// children from left to right, then the values of the floating dups; and again,
// while a late substitution may have made a redex in a part already visited.
func (r *Reducer[W]) Normalize() Status {
	for r.Depth() > 0 || r.nextRoot() {
		if status := r.reduceFocus(ownedOrConstant); status != Finished {
			return status
		}
		t := *r.Focus()
		kind := ic32.KindOf(t)
		if r.StopAtBranch && (kind >= ic32.Sup || kind == ic32.Era) || r.StopAtVariable && r.Stuck == Flexible {
			return Branched
		}
		if r.Stuck == Flexible && !r.sawVariable {
			r.sawVariable, r.workAtVariable, r.frozenAtVariable = true, r.Work(), r.Frozen
		}
		// A term that waits for a variable may yet apply its lambdas, so they must not be frozen.
		waits := r.Stuck == Flexible && r.Freeze
		if ic32.Floating.Has(kind) && !r.Speculative && !waits {
			if r.Concurrent {
				return OutOfTurn // floating dups are marked and walked without a claim
			}
			wrapper := r.Words[ic32.Val(t)]
			if mark := &r.Words[ic32.Val(wrapper)+2]; ic32.Val(*mark) != r.pass {
				*mark, r.floating = ic32.Make[W](ic32.Num, r.pass), append(r.floating, wrapper)
			}
		}
		if r.Children(t) > 0 && !waits && !r.isConstant(t) {
			r.Descend(t, 0)
			continue
		}
		for r.Depth() > 1 && !r.Advance() {
			r.Ascend()
		}
		if r.Depth() == 1 {
			r.Ascend()
		}
	}
	return Finished
}

// InFloatingDup reports whether Normalize is inside the value of one.
func (r *Reducer[W]) InFloatingDup() bool { return ic32.KindOf(r.open) == ic32.Tmp }

// nextRoot starts on the next floating dup or the next pass, if there is any.
func (r *Reducer[W]) nextRoot() bool {
	r.open = ic32.Make[W](ic32.Era, 0)
	if r.visited < len(r.floating) {
		r.open = r.floating[r.visited]
		r.visited++
		r.Descend(r.open, 0)
		return true
	}
	if r.inPass && (r.Speculative || !r.sawVariable) {
		return false
	}
	if r.inPass && r.workAtVariable == r.Work() && r.frozenAtVariable == r.Frozen {
		if !r.Freeze {
			return false
		}
		r.Freeze = false // only what waits for those variables can substitute them now
	}
	r.floating, r.visited = r.floating[:0], 0
	r.inPass, r.pass, r.sawVariable = true, r.pass%(ic32.NarrowVals-1)+1, false
	r.Descend(r.goal, r.goalChild)
	return true
}
