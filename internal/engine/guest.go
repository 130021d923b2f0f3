package engine

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/ic/ic/collapse"
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/crew"
	"github.com/ic/ic/reduce"
)

// party is the guests in one heap, from its opening until the owner recalls them.
type party struct {
	owner    *Engine
	codeSize int // the owner's, at the opening
	// A party on trial ends after its guest's first turn. By then many a term has used
	// all that it shared, and is still small enough to go on as a copy.
	onTrial bool
	// turns is read-locked for each turn of a guest, and guards over.
	turns sync.RWMutex
	over  bool
	busy  atomic.Int32 // how many guests have not stopped

	mutex  sync.Mutex // guards guests, since they invite others
	guests []*guest
}

// guest is the job of working off one loan in the lender's own heap.
type guest struct {
	engine *Engine
	task   *crew.Task[collapse.Outcome]
}

var errStalled = errors.New("a guest can go no further")

func (e *Engine) hasGuests() bool { return e.party != nil && e.party.owner == e }

// mayInvite reports whether two workers that share this run's terms would give
// what one gives.
func (e *Engine) mayInvite() bool {
	p := e.Program
	switch {
	case p.Effects, !p.Affine && e.config.Stepwise:
		return false // a host call reads cells without a claim, and a step may add code
	case p.Affine && e.config.StopAtBranch:
		return false // a collapse may drop an errand but keep its dups, and so miscount
	}
	return e.party != nil || e.scoped()
}

// invite starts a guest on a loan in place, if there is room for one.
func (e *Engine) invite(loan *reduce.Loan) bool {
	if e.party == nil {
		if e.Open(e.team.workers, ic32.Loc(e.team.Turn)) != nil {
			return false
		}
		e.party = &party{owner: e, codeSize: e.CodeSize(), onTrial: loan.Small && e.Effort() >= e.trialAt}
		e.hadGuests = true
	}
	g := newEngine(e.Program, e.borrowerConfig(loan))
	g.started, g.lending = true, newLending(e.team)
	g.party = e.party
	if g.Join(e.reducer, loan) != nil {
		g.reducer.Close()
		return false
	}
	if loan.Lead > 0 {
		// On this worker, since the lender would be there before another woke up.
		g.Grant(2*e.team.Turn, g.MaxWork)
		g.RunAhead(loan)
	}
	job := &guest{engine: g}
	e.party.busy.Add(1)
	e.party.mutex.Lock()
	defer e.party.mutex.Unlock()
	job.task, e.party.guests = e.team.Start(job), append(e.party.guests, job)
	return true
}

// Turn implements [crew.Job].
func (g *guest) Turn(maxBytes int64) (report crew.Report[collapse.Outcome]) {
	e := g.engine
	e.party.turns.RLock()
	defer e.party.turns.RUnlock()
	// A guest that closed the commons may have code that the others lack.
	if report.Ended = e.party.over || e.CommonsClosed(); report.Ended {
		return report
	}
	// A deeper spine would cost more to put down than its work had saved.
	const mostStackBytes = 4 << 20
	e.SetMaxBytes(min(maxBytes, mostStackBytes))
	state, err := e.turn(e.team.Turn)
	if state == Found {
		e.Deliver()
	}
	if e.party.onTrial && e.Effort() >= e.team.Turn {
		e.CloseCommons()
	}
	if report.Ended = state == Found || err != nil || e.CommonsClosed(); report.Ended {
		e.party.busy.Add(-1)
	}
	report.Bytes = e.Bytes()
	return report
}

// Close implements [crew.Job]. The owner frees a guest, once it has its spine.
func (*guest) Close() {}

// endParty stops the guests, and hands them to use before it frees them.
func (e *Engine) endParty(use func([]*guest)) {
	p := e.party
	e.CloseCommons()
	p.turns.Lock()
	p.over = true
	p.turns.Unlock()
	for _, g := range p.guests {
		e.team.Cancel(g.task)
	}
	use(p.guests)
	for _, g := range p.guests {
		g.engine.reducer.Close()
	}
	e.party = nil
}

// dismiss drops any guests, and so spoils the term.
func (e *Engine) dismiss() {
	if e.hasGuests() {
		e.endParty(func([]*guest) { e.Enclose() })
	}
}

// recall takes over the work of any guests, and plans when to lend again.
func (e *Engine) recall() (err error) {
	if !e.hasGuests() {
		return nil
	}
	p, effort, frames := e.party, uint64(0), ic32.Loc(0)
	e.endParty(func(guests []*guest) {
		var reducers []reduce.Worker
		for _, g := range guests {
			reducers, effort = append(reducers, g.engine.reducer), effort+g.engine.Effort()
		}
		frames, err = e.Recall(reducers, e.team.Turn/4)
	})
	if errors.Is(err, heap.ErrFull) {
		return errAlone
	}
	// Putting a frame down and picking it up again costs several interactions.
	const workPerFrame = 8
	cost := e.team.Turn + workPerFrame*uint64(frames)
	e.relied, e.afterTrial = e.relied || effort > 0, p.onTrial && effort >= e.team.Turn/4
	// One rule lets the owner claim whatever it stalled on, before it lends again.
	e.lendAt = e.Effort() + 1
	// Stopping for new code, or to end a trial, says nothing of what is to come.
	if !e.team.Eager && !e.afterTrial && e.CodeSize() == p.codeSize {
		if e.judge(effort >= cost); effort < cost {
			e.lendAt += max(e.patience, 2*cost)
		}
	}
	return err
}
