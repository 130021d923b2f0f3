package engine

import (
	"errors"
	"sync/atomic"

	"github.com/ic/ic/collapse"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/crew"
	"github.com/ic/ic/internal/sharing"
	"github.com/ic/ic/reduce"
)

// Pace says how readily a run shares its work.
type Pace struct {
	// Turn is how many interactions a worker makes between looks at the others.
	Turn uint64
	// Eager lends whatever can be lent, however little it is worth, and sees that
	// it runs even if no other worker wakes in time.
	Eager bool
	// InPlace copies no term that it can lend in place.
	InPlace bool
}

const defaultTurn = 1 << 15

// team is what the engines of one run have in common.
type team struct {
	*crew.Crew[collapse.Outcome]
	Pace
	workers int
	loans   atomic.Uint32
	// spare engines keep their memory warm, up to spareBytes each.
	spare      chan *Engine
	spareBytes int64
}

// lending is the part of an engine that works with others.
type lending struct {
	team    *team  // nil on one thread
	party   *party // nil unless its heap is shared
	loans   map[uint32]*loan
	awaited *loan
	// An engine next looks for work to lend once its effort reaches lendAt,
	// and waits longer each time that looking is not worth it.
	lendAt, patience uint64
	// trialAt is the same for putting a party on trial, which afterTrial says that the last was.
	trialAt    uint64
	afterTrial bool
	judgeAt    uint64 // the effort at which to collect, if only that can tell whether it has strayed
	depth      int    // how many borrowers its results must pass through
	relied     bool   // on some other engine's result
	refused    error  // why the awaited branch will never come
}

// newLending is for an engine that is starting. It does a little work before it
// lends, to see what shape its term has.
func newLending(t *team) lending {
	if t == nil {
		return lending{}
	}
	return lending{team: t, lendAt: t.Turn / 4}
}

// errAlone says that only one thread can tell what the run comes to.
var errAlone = errors.New("the run must start again on one thread")

func (e *Engine) wantsToLend() bool { return e.Effort() >= e.lendAt && e.team.Hungry() }

const (
	// leastBudget is how many words an engine may always read.
	leastBudget = 1 << 12
	// An engine does workPerWord for each word that it reads, which costs as much as
	// up to six interactions, and workPerWastedWord if it then lends nothing.
	workPerWord, workPerWastedWord = 24, 128
	// turnBudget is how many words a term may grow to in one turn.
	turnBudget = 8 * defaultTurn
	// mostDepth is how deep the borrowers of terms may nest.
	mostDepth = 64
)

// lend hands out some work, if it finds any.
func (e *Engine) lend() {
	for id, l := range e.loans {
		if l.open == 0 && !e.Needs(id) {
			e.endLoan(id)
		}
	}
	id, budget := 1+e.team.loans.Add(1)%(ic32.NarrowVals-1), ic32.Loc(leastBudget+min(e.patience, 1<<26)/4)
	offer := reduce.Offer{ID: id, Turn: e.team.Turn, Budget: budget}
	lent, cost := e.lendBranches(offer)
	if lent == nil {
		var more ic32.Loc
		lent, more = e.lendTerm(offer)
		cost += more
	}
	wait := workPerWord * uint64(min(cost, budget))
	if lent == nil || lent.Parcel == nil && !e.invite(lent) {
		wait = workPerWastedWord * uint64(min(cost, budget))
		e.backOff()
	} else if lent.Parcel != nil {
		e.startLoan(id, lent)
	}
	if !e.team.Eager {
		e.lendAt = e.Effort() + max(e.patience, wait)
	}
}

func (e *Engine) lendBranches(offer reduce.Offer) (*reduce.Loan, ic32.Loc) {
	// A loan of branches cannot be taken back, as a call of the host would need.
	if e.collapser == nil || e.party != nil || e.Program.Effects {
		return nil, 0
	}
	// A search's terms grow with its work, and so are cheapest to copy at the start.
	if e.Effort() < 6*defaultTurn {
		offer.Budget = max(offer.Budget, turnBudget)
	}
	return e.collapser.Lend(offer)
}

func (e *Engine) lendTerm(offer reduce.Offer) (*reduce.Loan, ic32.Loc) {
	afterTrial, mayInvite := e.afterTrial, e.mayInvite()
	// Guests would be recalled at once from a run that is waiting, or about to pause.
	e.afterTrial, offer.InPlace = false, mayInvite && e.awaited == nil && !e.exceeds(e.team.Turn)
	// A large term on dups spends on atomics about all that a second core gives.
	strategy := e.Program.Sharing.Strategy
	offer.LargeInPlace = strategy == sharing.Closures || strategy == sharing.Affine && !e.Program.Affine
	switch {
	case e.party != nil, e.depth >= mostDepth, offer.InPlace && e.team.InPlace:
		offer.MostCopied = 0
	case afterTrial:
		offer.Budget, offer.MostCopied = max(offer.Budget, turnBudget), turnBudget
	case mayInvite && offer.LargeInPlace:
		offer.MostCopied = leastBudget
	default:
		offer.MostCopied = offer.Budget
	}
	lent, cost := e.Lend(offer)
	if afterTrial && (lent == nil || lent.Parcel == nil) {
		e.trialAt = e.Effort() + workPerWastedWord*uint64(cost) + e.team.Turn
	}
	return lent, cost
}

func (e *Engine) backOff() { e.patience = max(e.patience+e.patience/2, e.team.Turn) }

// judge makes an engine readier to lend after a loan that paid, and slower after any other.
func (e *Engine) judge(paid bool) {
	if paid {
		e.patience /= 4
	} else {
		e.backOff()
	}
}
