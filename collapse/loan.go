package collapse

import (
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/reduce"
)

// A collapser lends a share of its queue by sending copies of those branches to
// another worker, and leaving the loan's number in their place. The borrower takes
// its branches, and those that they lead to, in the order that the lender would.
// So whenever the lender comes to one, its outcome is the borrower's next.

// Outcome is what a branch came to.
type Outcome struct {
	// Result is nil if the branch was erased, or became a superposition.
	Result *heap.Parcel
	// Head is that of the erasure or the superposition.
	Head uint64
	Work uint64
	Key  uint8
}

// Branches is how many further branches it has made.
func (o Outcome) Branches() int {
	return 2 * int(ic32.Truth(o.Result == nil && ic32.KindOf(o.Head) == ic32.Sup))
}

const loanHead = uint64(ic32.Name)<<32 | (ic32.Fresh+1)<<37

func isLoan(t uint64) bool { return ic32.Head(t) == loanHead }

// Lend hands over the later half of each queue or, failing that, the sibling of the
// branch in hand. It returns the words that it read.
func (c *Collapser) Lend(offer reduce.Offer) (loan *reduce.Loan, cost ic32.Loc) {
	r, id, budget := c.r, offer.ID, offer.Budget
	// Passing a branch's outcome on costs about as much as this much work.
	const workPerBranch = 8
	tooShort := r.Effort()-c.lookedAt < min(workPerBranch, offer.Turn/workPerBranch)*c.begun
	if c.begun, c.lookedAt = 0, r.Effort(); tooShort || r.Strayed() || r.Low() {
		return nil, 0
	}
	roots, rootKeys, cost := c.laterHalves(budget)
	sibling := ic32.Val(r.Held[inHand]) + 1
	lendsSibling := len(roots) == 0 && c.siblings && !c.Between() && !isLoan(r.Words[sibling])
	if lendsSibling {
		roots, rootKeys = []uint64{r.Holder(r.Words[sibling])}, []uint8{uint8(c.entryKey)}
	}
	if len(roots) == 0 || cost >= budget {
		return nil, cost
	}
	parcel, originals := r.Pack(roots, budget-cost)
	if parcel == nil {
		return nil, budget
	}
	// Both sides would resolve a split dup, and an affine count would show it.
	if cost += ic32.Loc(len(parcel.Words)); parcel.Busy() || r.Program.Affine && parcel.SplitsDups(originals) {
		return nil, cost
	}
	if lendsSibling {
		r.Words[sibling] = loanHead | uint64(id)
	} else {
		for _, sup := range roots {
			r.Words[ic32.Val(sup)], r.Words[ic32.Val(sup)+1] = loanHead|uint64(id), loanHead|uint64(id)
		}
	}
	// A frontier soon stops growing, and no core is left to fault its pages in.
	loan, r.Frugal = r.NewLoan(parcel), true
	loan.Keys, loan.Sibling = rootKeys, lendsSibling
	return loan, cost
}

// laterHalves is the superpositions that are worth lending, and their keys.
func (c *Collapser) laterHalves(budget ic32.Loc) (sups []uint64, supKeys []uint8, cost ic32.Loc) {
	r, kept := c.r, 0
	for key := range keys {
		first := len(sups)
		for link := r.Held[2*key]; link != era; link = r.Words[ic32.Val(link)+2] {
			if cost++; cost > budget {
				return nil, nil, cost
			}
			if sup := r.Words[ic32.Val(link)]; ic32.KindOf(sup) == ic32.Sup && !isLoan(r.Words[ic32.Val(sup)]) {
				sups = append(sups, sup)
			}
		}
		half := (len(sups) - first) / 2
		if kept == 0 && c.phase == idle {
			half = max(half, min(1, len(sups)-first)) // or the lender would only pass outcomes on
		}
		sups, kept = append(sups[:first], sups[first+half:]...), kept+half
		for range sups[first:] {
			supKeys = append(supKeys, uint8(key))
		}
	}
	return sups, supKeys, cost
}

// Between reports whether no branch is in hand.
func (c *Collapser) Between() bool { return c.phase == idle || c.phase == borrowed }

// OnLoan reports whether the branch in hand is one that was lent.
func (c *Collapser) OnLoan() bool { return c.phase == borrowed }

// Borrow starts to collapse the branches of a loan.
func Borrow(r *reduce.Reducer[uint64], loan *reduce.Loan) (*Collapser, error) {
	sups, err := r.Borrow(loan)
	if err != nil {
		return nil, err
	}
	c := newEmpty(r)
	r.Root, r.Frugal = era, true
	for i, sup := range sups {
		c.push(int(loan.Keys[i]), sup, 0, !loan.Sibling)
	}
	return c, nil
}

func (c *Collapser) report(t uint64) bool {
	r := c.r
	outcome := Outcome{Head: ic32.Head(t), Work: r.Work() - c.reported, Key: uint8(c.key)}
	if t != era && ic32.KindOf(t) != ic32.Sup {
		if outcome.Result = r.PackResult(t); outcome.Result == nil {
			r.Fail(heap.ErrFull)
			return false
		}
	}
	if c.reported = r.Work(); !r.Strayed() {
		c.Report(outcome)
	}
	return true
}

// takeOutcome finishes a branch in hand that is on loan.
func (c *Collapser) takeOutcome() reduce.Status {
	r, loan := c.r, *c.r.Focus()
	if r.Low() {
		return r.MakeRoom()
	}
	outcome, ready := c.Borrowed(uint32(loan))
	if !ready {
		return reduce.Waiting
	}
	t := outcome.Head
	if outcome.Result != nil {
		_, roots, err := r.Receive(outcome.Result)
		if err != nil {
			return r.Fail(err)
		}
		t = roots[0]
	} else if t != era {
		t = r.Node(t, loan, loan)
	}
	r.Charge(outcome.Work)
	*r.Focus(), c.key = t, int(outcome.Key)
	return reduce.Finished
}
