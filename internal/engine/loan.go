package engine

import (
	"github.com/ic/ic/collapse"
	"github.com/ic/ic/internal/crew"
	"github.com/ic/ic/reduce"
)

// loan is an engine's record of a copy that it has lent.
type loan struct {
	task     *crew.Task[collapse.Outcome]
	borrower *borrower
	outcomes []collapse.Outcome // taken, and not yet used
	open     int                // branches, if it is a loan of branches
	charged  uint64             // the work of those used
}

func (e *Engine) startLoan(id uint32, lent *reduce.Loan) {
	b := &borrower{
		team: e.team, program: e.Program, config: e.borrowerConfig(lent), loan: lent,
		depth: e.depth + 1, open: lent.Branches(),
	}
	if e.loans == nil {
		e.loans = map[uint32]*loan{}
	}
	e.loans[id] = &loan{task: e.team.Start(b), borrower: b, open: lent.Branches()}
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
		if e.relied = true; !e.scoped() {
			e.Watch()
		}
		e.judge(work >= e.team.Turn)
		e.endLoan(id)
		return nil
	case !ended && !e.Overtaken() && (work >= e.team.Turn || e.team.Eager):
		e.awaited = l
		return nil
	case ended && len(outcomes) == 0 && e.config.Unseen:
		// Or each borrower in a chain would do it all again, only to stop as well.
		e.Charge(work)
		return errAlone
	}
	// Whatever stopped the borrower, one thread will meet it in its turn. One that has
	// hardly begun is not worth waiting for.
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
				e.Charge(work - min(work, l.charged))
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
