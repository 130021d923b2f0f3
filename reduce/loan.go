package reduce

import (
	"slices"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
)

// A borrower works on a copy of a term, in a heap of its own. The lender keeps the
// original, in a wrapper whose blocker is the loan's number and whose last word
// lists the atoms and the unreduced cells that the copy came from. On reaching
// the wrapper it either takes the borrower's result or reduces the original.

// mostTies is how many atoms and unreduced cells a lent term may have.
const mostTies = 16

// Any two kinds of two words serve to link them. The link says which a tie was,
// since a cell's value may come to take its place.
const atomLink, cellLink = ic32.Dry, ic32.Red

// refusal is why a term was not copied.
type refusal uint8

const (
	large refusal = iota
	entangled
	busy // part of it is being reduced
)

// lendCopy lends the word at loc if it takes at most budget words, and shares no dup
// or variable with the rest. Otherwise it says why not.
func (r *Reducer[W]) lendCopy(loc ic32.Loc, offer Offer, budget ic32.Loc) (loan *Loan, size ic32.Loc, why refusal) {
	t, id := r.Words[loc], offer.ID
	parcel, originals := r.Pack([]W{r.Holder(t)}, budget)
	if parcel == nil {
		return nil, budget, large
	}
	size = ic32.Loc(len(parcel.Words))
	if parcel.Busy() {
		return nil, size, busy
	}
	if parcel.SplitsDups(originals) || parcel.Orphans != 0 {
		return nil, size, entangled
	}
	// A frozen lambda's variable must not need its cell, which is about to hold a tie's index.
	for i, word := range parcel.Words {
		if t := word &^ subBit; ic32.KindOf(t) == ic32.Var && ic32.IsSub(parcel.Words[ic32.Val(t)-r.Static]) {
			parcel.Words[i] = word | ic32.Make[uint64](ic32.Atom, 0)
		}
	}
	var ties []W
	copies := parcel.Words
	for _, node := range originals {
		switch kind := ic32.KindOf(node.Term); {
		case kind == ic32.Atom:
			copies[0] = number(uint32(len(ties)))
			ties = append(ties, W(node.Term))
		case kind == ic32.Cell && !ic32.IsSub(copies[0]):
			if offer.InPlace {
				return nil, size, entangled // both sides might reduce the cell
			}
			ties = append(ties, W(node.Term))
		}
		copies = copies[ic32.Size(node.Term, r.Shapes):]
	}
	if len(ties) > mostTies {
		return nil, size, entangled
	}
	list := ic32.Make[W](ic32.Era, 0)
	for _, tie := range slices.Backward(ties) {
		link := atomLink
		if ic32.KindOf(tie) == ic32.Cell {
			link = cellLink
		}
		list = r.Node(ic32.Make[W](link, 0), tie, list)
	}
	wrapper := r.Node(ic32.Make[W](ic32.Tmp, 0), t, ic32.Make[W](ic32.Num, ic32.Loc(id)), list)
	if r.loans == nil {
		r.loans = map[uint32]ic32.Loc{}
	}
	r.Words[loc], r.loans[id] = wrapper, ic32.Val(wrapper)
	return r.NewLoan(parcel), size, why
}

// NewLoan readies a parcel of this reducer's for another.
func (r *Reducer[W]) NewLoan(parcel *heap.Parcel) *Loan {
	if r.wide == nil {
		return &Loan{Parcel: parcel}
	}
	return &Loan{Parcel: parcel, names: r.wide.freshNames, label: r.wide.nextLabel, slack: r.Slack}
}

// Borrow puts the terms of a loan in the heap, in place of whatever was there,
// and aims at the first.
func (r *Reducer[W]) Borrow(loan *Loan) (terms []W, err error) {
	if r.wide != nil {
		r.wide.loadCode()
		r.Reserve(loan.slack, 0)
	}
	// The borrower of superpositions needs a link of three words for each.
	room := ic32.Loc(len(loan.Words) + 3*len(loan.Roots))
	if err := r.reset(r.Code.Start.Words[:1+r.Code.Constants], room); err != nil {
		return nil, err
	}
	if r.wide != nil {
		r.wide.freshNames, r.wide.nextLabel = loan.names, loan.label
	}
	_, terms = r.Unpack(loan.Parcel)
	r.Root, r.asOperand = terms[0], loan.Operand
	r.Aim(r.Root, 0)
	return terms, nil
}

// Repay packs the result of a borrowed term. It is nil if the lender cannot use it.
func (r *Reducer[W]) Repay(loan *Loan) *heap.Parcel {
	// Labels are handed out in order, and may show in the result.
	if r.wide != nil && r.wide.nextLabel != loan.label {
		return nil
	}
	if parcel := r.PackResult(r.Root); parcel != nil && !r.strayed && parcel.Orphans == 0 {
		return parcel
	}
	return nil
}

// Needs reports whether a lent term may still be reached.
func (r *Reducer[W]) Needs(id uint32) bool {
	_, needed := r.loans[id]
	return needed
}

// Awaited is the loan whose wrapper is the head, or 0.
func (r *Reducer[W]) Awaited() uint32 {
	if ic32.KindOf(r.head) == ic32.Tmp {
		if id := r.Words[ic32.Val(r.head)+1]; ic32.KindOf(id) == ic32.Num && r.Needs(uint32(ic32.Val(id))) {
			return uint32(ic32.Val(id))
		}
	}
	return 0
}

// ties returns what the awaited term's copy came from, and whether any of its
// cells has been reduced here since: work that the borrower will do again.
func (r *Reducer[W]) ties() (ties []W, overtaken bool) {
	for link := r.Words[ic32.Val(r.head)+2]; ic32.KindOf(link) != ic32.Era; link = r.Words[ic32.Val(link)+1] {
		tie := r.Words[ic32.Val(link)]
		if ties = append(ties, tie); ic32.KindOf(link) == cellLink {
			overtaken = overtaken || ic32.KindOf(tie) != ic32.Cell || ic32.IsSub(r.Words[ic32.Val(tie)])
		}
	}
	return ties, overtaken
}

// Overtaken reports whether waiting for the awaited loan may take longer than
// reducing its original.
func (r *Reducer[W]) Overtaken() bool {
	_, overtaken := r.ties()
	return overtaken
}

// Forgive ends a loan, so that its original is reduced like any term.
func (r *Reducer[W]) Forgive(id uint32) { delete(r.loans, id) }

// Receive makes room for a parcel, which may move every node, and unpacks it.
func (r *Reducer[W]) Receive(parcel *heap.Parcel) (words, roots []W, err error) {
	if r.wide != nil && (len(parcel.Words) > 0 || r.Stepwise) {
		r.wide.loadCode()
	}
	if size := ic32.Loc(len(parcel.Words)); r.Next+size >= r.Limit {
		if err := r.Ensure(size, r.roots); err != nil {
			return nil, nil, err
		}
	}
	words, roots = r.Unpack(parcel)
	return words, roots, nil
}

// Settle puts the result of the awaited loan in its place, unless there is no
// room for it.
func (r *Reducer[W]) Settle(result *heap.Parcel, work uint64) bool {
	words, roots, err := r.Receive(result)
	if err != nil {
		return false
	}
	ties, _ := r.ties()
	for i, word := range words {
		if t := word &^ ic32.SubBit[W](); ic32.KindOf(t) == ic32.Atom {
			if index := r.Words[ic32.Val(t)]; ic32.KindOf(index) == ic32.Num {
				words[i] = word ^ t | ties[ic32.Val(index)]
			}
		}
	}
	r.Forgive(r.Awaited())
	r.head = r.Words[ic32.Val(roots[0])]
	r.Charge(work)
	return true
}
