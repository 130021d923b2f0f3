package engine

import (
	"errors"
	"sync/atomic"

	"github.com/ic/ic/collapse"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/crew"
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

// loan is an engine's record of work that it has lent.
type loan struct {
	task     *crew.Task[collapse.Outcome]
	borrower *borrower
	outcomes []collapse.Outcome // taken, and not yet used
	open     int                // branches, if it is a loan of branches
	charged  uint64             // the work of those used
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
	depth      int   // how many borrowers its results must pass through
	relied     bool  // on some other engine's result
	refused    error // why the awaited branch will never come
}

// newLending is for an engine that is starting. It does a little work before it
// lends, to see what shape its term has.
func (t *team) newLending() lending { return lending{team: t, lendAt: t.Turn / 4} }

// errAlone says that only one thread can tell what the run comes to.
var errAlone = errors.New("the run must start again on one thread")

func (e *Engine) wantsToLend() bool { return e.Effort() >= e.lendAt && e.team.Hungry() }

// Reading a word to lend it costs about as much as an interaction.
const (
	// leastBudget is how many words an engine may always read.
	leastBudget = 1 << 12
	// workPerWord is how much work an engine does for each word that it reads.
	workPerWord = 32
	// turnBudget is how many words a term may grow to in one turn.
	turnBudget = 8 * defaultTurn
	// mostDepth is how deep borrowers nest before their terms stay in place.
	mostDepth = 64
)

// lend hands out some work, if it finds any.
func (e *Engine) lend() {
	for id, l := range e.loans {
		if l.open == 0 && !e.Needs(id) {
			e.endLoan(id)
		}
	}
	offer := reduce.Offer{ID: 1 + e.team.loans.Add(1)%(ic32.NarrowVals-1), Turn: e.team.Turn, Budget: ic32.Loc(leastBudget + min(e.patience, 1<<26)/4)}
	lent, cost := e.lendBranches(offer)
	if lent == nil {
		var more ic32.Loc
		lent, more = e.lendTerm(offer)
		cost += more
	}
	if lent == nil || lent.Parcel == nil && !e.invite(lent) {
		e.backOff()
	} else if lent.Parcel != nil {
		b := &borrower{team: e.team, program: e.Program, config: e.borrowerConfig(lent), loan: lent, depth: e.depth + 1, open: lent.Branches()}
		if e.loans == nil {
			e.loans = map[uint32]*loan{}
		}
		e.loans[offer.ID] = &loan{task: e.team.Start(b), borrower: b, open: lent.Branches()}
	}
	if !e.team.Eager {
		e.lendAt = e.Effort() + max(e.patience, workPerWord*uint64(min(cost, offer.Budget)))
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
	return e.collapser.Lend(offer.ID, offer.Budget)
}

func (e *Engine) lendTerm(offer reduce.Offer) (*reduce.Loan, ic32.Loc) {
	afterTrial := e.afterTrial
	e.afterTrial, offer.InPlace = false, e.mayInvite()
	switch {
	case !offer.InPlace && e.party == nil:
		offer.MostCopied = offer.Budget
	case e.party != nil || e.team.InPlace || e.depth >= mostDepth:
	case afterTrial:
		offer.Budget, offer.MostCopied = max(offer.Budget, turnBudget), turnBudget
	default:
		offer.MostCopied = leastBudget
	}
	lent, cost := e.Lend(offer)
	if afterTrial && (lent == nil || lent.Parcel == nil) {
		e.trialAt = e.Effort() + 4*workPerWord*uint64(cost) + e.team.Turn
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

func (e *Engine) endLoan(id uint32) {
	e.team.Cancel(e.loans[id].task)
	e.Forgive(id)
	delete(e.loans, id)
}

func (e *Engine) endLoans() {
	for id := range e.loans {
		e.endLoan(id)
	}
}

// exceeds reports whether more work would take the run past its limit.
func (e *Engine) exceeds(more uint64) bool { return more > e.MaxWork-min(e.Work(), e.MaxWork) }

// collect deals with a reducer that is waiting for a loan. If the loan has not
// come to anything yet, awaited is set.
func (e *Engine) collect() error {
	id := e.Awaited()
	if id == 0 {
		return e.refused
	}
	l := e.loans[id]
	outcomes, ended, work := e.team.Take(l.task)
	switch {
	case e.exceeds(work):
	case len(outcomes) > 0 && e.Settle(outcomes[0].Result, work):
		e.relied = true
		e.judge(work >= e.team.Turn)
		e.endLoan(id)
		return nil
	case !ended && !e.Overtaken():
		e.awaited = l
		return nil
	}
	// Whatever stopped the borrower, one thread will meet it in its turn.
	if e.backOff(); !e.team.Eager || e.exceeds(work) {
		e.lendAt = e.Effort() + work + e.patience
	}
	e.endLoan(id)
	return nil
}

// borrowed is the collapser's way to the outcomes of the branches that it lent.
func (e *Engine) borrowed(id uint32) (outcome collapse.Outcome, ready bool) {
	l := e.loans[id]
	if len(l.outcomes) == 0 {
		var ended bool
		var work uint64
		if l.outcomes, ended, work = e.team.Take(l.task); len(l.outcomes) == 0 {
			switch {
			case ended && l.borrower.successor != nil:
				task, successor := l.task, l.borrower.successor
				l.borrower.successor, *l = nil, *successor
				e.team.Cancel(task)
				return e.borrowed(id)
			case e.exceeds(work - min(work, l.charged)):
				e.refused = errAlone
			case ended:
				e.Wide.Charge(work - min(work, l.charged))
				l.charged, e.refused = work, l.borrower.failure
			default:
				e.awaited = l
			}
			return outcome, false
		}
	}
	if outcome = l.outcomes[0]; e.exceeds(outcome.Work) {
		e.refused = errAlone
		return outcome, false
	}
	l.outcomes, l.charged, e.relied = l.outcomes[1:], l.charged+outcome.Work, true
	if l.open += outcome.Branches() - 1; l.open == 0 {
		if l.charged < e.team.Turn {
			e.backOff()
		}
		e.endLoan(id)
	}
	return outcome, true
}

// Relied reports whether the run has used another worker's result.
func (e *Engine) Relied() bool { return e.relied }
