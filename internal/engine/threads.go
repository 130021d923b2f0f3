package engine

import (
	"errors"

	"github.com/ic/ic/collapse"
	"github.com/ic/ic/heap"
	"github.com/ic/ic/internal/crew"
)

// mayShare reports whether a run can use more than one worker. The order of its
// work must not matter, a weak head form shows the work put off, and the host's
// functions must not be called twice.
func (e *Engine) mayShare() bool {
	p := e.Program
	return e.config.Threads > 1 && !e.alone && !e.config.KeepTerm && e.config.Built == nil &&
		e.config.Goal != WeakHead && !p.Escapes && !p.Ordered && !(p.Effects && len(e.config.Hosts) > 0)
}

func (e *Engine) formTeam() {
	maxBytes, workers := e.config.MaxBytes, e.config.Threads
	if maxBytes == 0 {
		maxBytes = heap.DefaultMaxBytes()
	}
	spareBytes := maxBytes / 4
	e.team = &team{
		Crew: crew.New[collapse.Outcome](workers, maxBytes-spareBytes), Pace: e.config.Pace, workers: workers,
		spare: make(chan *Engine, workers), spareBytes: spareBytes / int64(workers),
	}
	if e.team.Turn == 0 {
		e.team.Turn = defaultTurn
	}
	e.lendAt = newLending(e.team).lendAt
}

// disband leaves the engine on one thread, with all the memory.
func (e *Engine) disband() {
	if e.team == nil {
		return
	}
	e.dismiss()
	e.endLoans()
	e.team.Close()
	for len(e.team.spare) > 0 {
		(<-e.team.spare).reducer.Close()
	}
	e.othersPeak = max(e.othersPeak, e.team.PeakBytes())
	e.lending = lending{relied: e.relied}
	e.reducer.SetMaxBytes(e.config.MaxBytes)
}

// runShared is Run for the root of a team.
func (e *Engine) runShared(fuel uint64) (State, error) {
	e.reducer.SetMaxBytes(e.team.Check(e.Bytes()))
	state, err := e.turn(fuel)
	if e.awaited != nil {
		e.team.Help(e.awaited.task)
	} else if e.team.Eager && state <= Yielded {
		e.team.Assist()
	}
	if errors.Is(err, heap.ErrFull) {
		// The others may be holding the memory that one thread would have had.
		if e.alone, err = true, nil; e.lendsBranches() || e.hadGuests {
			return Yielded, errAlone
		}
		e.disband()
	}
	return state, err
}

// turn runs for one turn at most, and then lends some work if it can.
func (e *Engine) turn(fuel uint64) (state State, err error) {
	e.awaited = nil
	if e.collapser != nil {
		// Branches cannot be lent while the one in hand is inside what they share.
		e.collapser.Yield = e.wantsToLend()
	}
	if fuel = min(fuel, e.team.Turn); e.lendAt > e.Effort() {
		fuel = min(fuel, e.lendAt-e.Effort())
	}
	state, err = e.advance(fuel)
	if err == nil && e.hasGuests() && (e.party.busy.Load() == 0 || e.CommonsClosed()) {
		return Yielded, e.recall()
	}
	if err == nil && state <= Yielded && e.wantsToLend() {
		if e.collapser == nil || e.collapser.Between() || e.collapser.Yield && state == Paused {
			e.lend()
		}
	}
	return state, err
}

func (e *Engine) lendsBranches() bool {
	for _, l := range e.loans {
		if l.open > 0 {
			return true
		}
	}
	return e.collapser != nil && e.collapser.OnLoan()
}

// scoped reports whether the program is known to keep its variables in scope.
func (e *Engine) scoped() bool {
	// Finding out takes about as long as this much work.
	const workPerNode = 32
	work := e.Work() + uint64(e.depth)*e.team.Turn/4
	return (e.team.Eager || work > workPerNode*uint64(len(e.Program.Tree.Nodes))) && e.Program.Scoped()
}

// strayed reports whether a variable has left its scope in a run that others have
// had a part in, so that one thread might have given something else.
func (e *Engine) strayed(state State, err error) bool {
	ending := state >= Found || err != nil || e.Work() >= e.MaxWork
	if e.HasSuspects() && (ending || e.Effort() >= e.judgeAt) {
		if e.judgeAt = 2 * e.Effort(); e.CollectNow() != nil {
			return true
		}
	}
	if state == Found && e.relied {
		e.CheckResult(e.found())
	}
	return (e.config.Unseen || e.relied || e.collapser != nil && len(e.loans) > 0) && e.Strayed()
}

// startAlone begins the run again on one thread, and keeps quiet until it has
// caught up with what it has shown.
func (e *Engine) startAlone() {
	e.disband()
	e.rewind()
	e.alone, e.relied, e.results.seen, e.logs.seen = true, false, 0, 0
}

// replay counts the things that a run shows, so that it shows each only once.
type replay struct{ seen, shown uint64 }

func (r *replay) isNew() bool {
	r.seen++
	isNew := r.seen > r.shown
	r.shown = max(r.shown, r.seen)
	return isNew
}
