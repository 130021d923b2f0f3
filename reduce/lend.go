package reduce

import (
	"slices"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
)

// Loan is work that one reducer hands to another.
type Loan struct {
	// Parcel is a copy of it, for a borrower. Without one it is an errand, for a guest.
	*heap.Parcel
	// Operand says that the term is wanted as a number, rather than in normal form.
	Operand bool
	// Keys has, if the terms are superpositions to collapse, the key of each.
	Keys []uint8

	// Small says that an errand was too entangled to copy, rather than too large.
	Small        bool
	errand       uint64
	names, label uint32   // the lender's next
	slack        ic32.Loc // which its arguments may have raised
}

// Offer is how a reducer may lend.
type Offer struct {
	// ID names the loan.
	ID uint32
	// Budget is about how many words it may read.
	Budget ic32.Loc
	// A term of up to MostCopied words goes as a copy if it can, since that needs no
	// atomics. Any other may go InPlace.
	MostCopied ic32.Loc
	InPlace    bool
}

// Lend looks for the outermost term that is due after the one in hand, and can
// be lent as offered. It returns the words that it read.
func (r *Reducer[W]) Lend(offer Offer) (loan *Loan, cost ic32.Loc) {
	budget := offer.Budget
	if r.Low() {
		return nil, 0
	}
	try := func(loc ic32.Loc) bool {
		var size ic32.Loc
		loan, size = r.lendWord(loc, offer, budget-min(cost, budget))
		cost += 1 + size
		return loan != nil || cost >= budget
	}
	for step := ic32.Loc(2); step < r.floor && cost < budget; step, cost = step+2, cost+1 {
		parent, inHand := r.Stack[step], ic32.Val(r.Stack[step+1])
		for child := r.Children(parent) - 1; child > inHand; child-- {
			if try(ic32.Val(parent) + WordOf(parent, child)) {
				return loan, cost
			}
		}
	}
	if r.wide == nil || cost+r.Top-r.floor > budget {
		return nil, cost
	}
	cost += r.Top - r.floor
	for _, at := range slices.Backward(r.wide.forks()) {
		converted := ic32.KindOf(r.Stack[at]) == ic32.Ret
		if converted {
			if at = r.wide.frameFork(at); at == 0 {
				break
			}
		}
		// Converting moves the frames above, so the rest wait for the next time.
		if try(ic32.Val(r.Stack[at])+1) || converted {
			break
		}
	}
	if loan != nil {
		loan.Operand = true
	}
	return loan, cost
}

// forks is where on the spine arithmetic has a right operand still to come,
// from the top down.
func (x *extended) forks() (found []ic32.Loc) {
	for top := x.Top; top > x.floor; top-- {
		switch frame := x.Stack[top-1]; {
		case isNumeric(frame) && frame&swappedBit == 0:
			found = append(found, top-1)
		case ic32.KindOf(frame) == ic32.Ret:
			if in := x.tables.Instrs[ic32.Val(frame)]; in.Cases != nil && in.Cases.Forks && in.Result == in.Subject {
				found = append(found, top-1)
			}
			top -= ic32.Loc(ic32.Ext(frame))
		}
	}
	return found
}

// frameFork replaces compiled code that waits for a left operand with the frames
// that the rules would have there, in which the right one is a term. It returns
// where the operator's frame is, or 0 if there is no room.
func (x *extended) frameFork(at ic32.Loc) ic32.Loc {
	head, top, in := x.head, x.Top, x.tables.Instrs[ic32.Val(x.Stack[at])]
	first := at - ic32.Loc(ic32.Ext(x.Stack[at]))
	// Given a hole for an operand, the code's own fallback builds them and stops.
	copy(x.Stack[top:], x.Stack[first:at])
	x.Stack[top+ic32.Loc(in.Subject)] = holeWord
	run[inCompany](x, in.Cases.Rules)
	frames, built := slices.Clone(x.Stack[top:x.Top]), x.head == holeWord
	if x.head, x.Top = head, top; !built {
		return 0
	}
	x.Top = ic32.Loc(len(slices.Replace(x.Stack[:top], int(first), int(at)+1, frames...)))
	return first + ic32.Loc(len(frames)) - 1
}

func (r *Reducer[W]) lendWord(loc ic32.Loc, offer Offer, budget ic32.Loc) (loan *Loan, size ic32.Loc) {
	const nothingToDo = inert | 1<<ic32.Num | 1<<ic32.Era | 1<<ic32.Any | 1<<ic32.Done | 1<<ic32.Tmp
	t, busy := r.Words[loc], false
	if r.Low() || nothingToDo.Has(ic32.KindOf(t)) && !(r.isErrand(t) && r.mayRelend(t)) {
		return nil, 0
	}
	if budget = min(budget, offer.MostCopied); budget > 0 {
		loan, size, busy = r.lendCopy(loc, offer, budget)
	}
	if loan == nil && !busy && offer.InPlace && len(r.floating) == 0 {
		loan = &Loan{errand: ic32.Convert[uint64](r.errandAt(loc)), Small: size < budget}
	}
	return loan, size
}
