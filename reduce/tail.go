package reduce

import "github.com/ic/ic/ic32"

// A list has only its tail to lend, and the lender would reach that after one item.
// So a guest first runs ahead along the spine, and leaves those items to the lender.

// tail is the longest run of steps in the path that are at last children, as far as
// it was known when Work was lookedAt.
type tail struct {
	from, to ic32.Loc
	lookedAt uint64
}

// skipTail returns the first step from this one that has children left, and how
// many of those on the way are new since the last look.
func (r *Reducer[W]) skipTail(step ic32.Loc) (end, fresh ic32.Loc) {
	if end = step; step == r.tail.from {
		end = max(step, r.tail.to)
	}
	for ; end < r.floor && ic32.Val(r.Stack[end+1])+1 == r.Children(r.Stack[end]); end += 2 {
		fresh++
	}
	if end-step+r.tail.from >= r.tail.to {
		r.tail.from, r.tail.to = step, end
	}
	return end, fresh
}

// RunAhead moves a new guest past the first items of its list, to an errand of its
// own there. If the fuel runs out first, it carries on from where it is.
func (r *Reducer[W]) RunAhead(loan *Loan) {
	r.nextRoot()
	for passed := uint64(0); passed < loan.Lead; {
		status := r.ReduceFocus()
		if status == Yielded {
			continue
		}
		if status != Finished {
			return
		}
		t := *r.Focus()
		if ic32.Convert[uint64](ic32.Head(t)) != loan.link {
			break
		}
		r.Descend(t, r.Children(t)-1)
		passed++
	}
	if r.Depth() > 1 && !r.Low() && !r.isErrand(*r.Focus()) {
		errand := r.errandAt(r.focusLoc())
		r.Words[ic32.Val(errand)+2] = ic32.Hole[W]()
		r.Deliver()
		r.Root, r.granted, r.fuel, r.charged = errand, 0, 0, 0
		r.Aim(errand, 0)
	}
}
