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
	// Operand says that the term is wanted in weak head normal form, not in full.
	Operand bool
	// Keys has, if the terms are superpositions to collapse, the key of each.
	Keys []uint8
	// Sibling says that the one term with a key holds just one branch.
	Sibling bool

	// Small says that an errand was too entangled to copy, rather than too large.
	Small bool
	// Lead is, for the tail of a list, how many items its guest is to leave alone.
	Lead uint64

	errand, link uint64   // link is the head of the list's nodes
	names, label uint32   // the lender's next
	slack        ic32.Loc // which its arguments may have raised
}

// Branches is how many branches of a collapse the loan begins with.
func (l *Loan) Branches() int { return 2*len(l.Keys) - int(ic32.Truth(l.Sibling)) }

// Offer is how a reducer may lend.
type Offer struct {
	// ID names the loan.
	ID uint32
	// Turn is the least work that is worth lending.
	Turn uint64
	// Budget is about how many words it may read.
	Budget ic32.Loc
	// A term of up to MostCopied words goes as a copy if it can, since that needs no
	// atomics. If it is entangled, or no copy is tried, it may go InPlace.
	MostCopied            ic32.Loc
	InPlace, LargeInPlace bool
}

// Lend looks for the outermost term that is due after the one in hand, and can
// be lent as offered. It returns the words that it read.
func (r *Reducer[W]) Lend(offer Offer) (loan *Loan, cost ic32.Loc) {
	// A rule may take the value of a floating dup while it is walked, and want less of
	// its parts than a borrower would do.
	if r.Low() || ic32.KindOf(r.open) == ic32.Tmp {
		return nil, 0
	}
	s := search[W]{Reducer: r, Offer: offer}
	if !s.tryChildren() && r.wide != nil {
		if s.tryOperands(); s.loan != nil {
			s.loan.Operand = true
		}
	}
	return s.loan, s.cost
}

// search is one call of Lend. A try reports whether the search is over.
type search[W ic32.Word] struct {
	*Reducer[W]
	Offer
	loan *Loan
	cost ic32.Loc
}

func (s *search[W]) tryChildren() bool {
	// A guest leaves a list's lender this many turns of work, and at most so many items.
	const leadTurns, mostLead = 8, 1 << 16
	since := max(s.Work()-s.tail.lookedAt, 1)
	s.tail.lookedAt = s.Work()
	for step := ic32.Loc(2); s.cost < s.Budget; step += 2 {
		var items ic32.Loc
		if step, items = s.skipTail(step); step >= s.floor {
			return false
		}
		s.cost += 1 + items
		parent, inHand := s.Stack[step], ic32.Val(s.Stack[step+1])
		child, link := s.Children(parent)-1, ic32.Head(parent)
		lead := min(leadTurns*s.Turn*uint64(items)/since, mostLead)
		// A copy of a list of short items would only pass its tail on, and so on.
		if items > 1 && ic32.Head(s.Stack[step-2]) == link && (lead > 0 && s.InPlace || lead >= leadTurns) {
			if s.try(ic32.Val(parent)+WordOf(parent, child), 0); s.loan != nil {
				s.loan.Lead, s.loan.link = lead, ic32.Convert[uint64](link)
				return true
			}
			child--
		}
		for ; child > inHand; child-- {
			if s.try(ic32.Val(parent)+WordOf(parent, child), s.MostCopied) {
				return true
			}
		}
	}
	return true
}

func (s *search[W]) tryOperands() {
	if s.cost+s.Top-s.floor > s.Budget {
		return
	}
	s.cost += s.Top - s.floor
	for _, at := range slices.Backward(s.wide.forks()) {
		converted := ic32.KindOf(s.Stack[at]) == ic32.Ret
		if converted {
			if at = s.wide.frameFork(at); at == 0 {
				break
			}
		}
		// Converting moves the frames above, so the rest wait for the next time.
		if s.try(ic32.Val(s.Stack[at])+1, s.MostCopied) || converted {
			break
		}
	}
}

// try lends the word at loc, if it can.
func (s *search[W]) try(loc, mostCopied ic32.Loc) bool {
	const nothingToDo = inert | 1<<ic32.Num | 1<<ic32.Era | 1<<ic32.Any | 1<<ic32.Done | 1<<ic32.Tmp
	s.cost++
	if t := s.Words[loc]; s.Low() || nothingToDo.Has(ic32.KindOf(t)) && !(s.isErrand(t) && s.mayRelend(t)) {
		return s.cost >= s.Budget
	}
	why, size := large, ic32.Loc(0)
	if most := min(mostCopied, s.Budget-min(s.cost, s.Budget)); most > 0 {
		s.loan, size, why = s.lendCopy(loc, s.Offer, most)
	}
	suits := why == entangled || why == large && (s.LargeInPlace || mostCopied == 0)
	if s.cost += size; s.loan == nil && suits && s.InPlace && len(s.floating) == 0 {
		s.loan = &Loan{errand: ic32.Convert[uint64](s.errandAt(loc)), Small: why == entangled}
	}
	return s.loan != nil || s.cost >= s.Budget
}

// forks is the outermost places on the spine where arithmetic has a right operand
// still to come, from the top down.
func (x *extended) forks() (found []ic32.Loc) {
	const enough = 256
	for top := x.Top; top > x.floor; top-- {
		if len(found) == 2*enough {
			found = slices.Delete(found, 0, enough)
		}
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
	walk[inCompany](x)
	frames, built := slices.Clone(x.Stack[top:x.Top]), x.head == holeWord
	if x.head, x.Top = head, top; !built {
		return 0
	}
	x.Top = ic32.Loc(len(slices.Replace(x.Stack[:top], int(first), int(at)+1, frames...)))
	return first + ic32.Loc(len(frames)) - 1
}
