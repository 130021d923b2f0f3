package engine

import (
	"errors"
	"math"

	"github.com/ic/ic/collapse"
	"github.com/ic/ic/compile"
	"github.com/ic/ic/heap"
	"github.com/ic/ic/internal/crew"
	"github.com/ic/ic/reduce"
)

// borrower is the job of working off one loan, in an engine and a heap of its own.
type borrower struct {
	team    *team
	program *compile.Program
	config  Config
	loan    *reduce.Loan
	engine  *Engine
	depth   int
	// open is how many branches it has yet to report. Once it has lent them all, it
	// ends, and its lender takes over that loan, the successor.
	open      int
	successor *loan
	// found is the outcomes of this turn, which take foundBytes.
	found      []collapse.Outcome
	foundBytes int64
	// failure is what the lender is to make of an outcome that never comes.
	failure error
}

// borrowerConfig is for the engine that takes a loan, as a borrower or as a guest.
func (e *Engine) borrowerConfig(loan *reduce.Loan) Config {
	config := Config{Wide: e.Wide != nil, Settings: e.config.Settings}
	if config.Wide {
		config.Settings = e.Wide.Settings
	}
	if loan.Operand {
		config.Goal = WeakHead
	}
	config.Prioritize = false // the key is the lender's
	config.Unseen, config.StopAtBranch = true, config.StopAtBranch || e.collapser != nil
	return config
}

func (b *borrower) start(maxBytes int64) (err error) {
	select {
	case b.engine = <-b.team.spare:
	default:
	}
	if b.engine != nil && (b.engine.Wide != nil) != b.config.Wide {
		b.engine.reducer.Close()
		b.engine = nil
	}
	if b.engine == nil {
		b.engine = newEngine(b.program, b.config)
	}
	e := b.engine
	e.config, e.lending, e.MaxWork = b.config, newLending(b.team), math.MaxUint64
	e.depth = b.depth
	e.rewind()
	e.SetMaxBytes(maxBytes)
	e.started = true
	switch {
	case b.loan.Keys != nil:
		if e.collapser, err = collapse.Borrow(e.Wide, b.loan); err == nil {
			e.config.Goal, e.collapser.Borrowed = Lines, e.borrowed
			e.collapser.Report = b.report
		}
	case e.Wide != nil:
		_, err = e.Wide.Borrow(b.loan)
	default:
		_, err = e.Narrow.Borrow(b.loan)
	}
	b.loan.Parcel = nil
	return err
}

func (b *borrower) report(outcome collapse.Outcome) {
	const outcomeBytes, parcelBytes = 32, 80
	b.open += outcome.Branches() - 1
	b.found, b.foundBytes = append(b.found, outcome), b.foundBytes+outcomeBytes
	if outcome.Result != nil {
		b.foundBytes += parcelBytes + 8*int64(len(outcome.Result.Words))
	}
	if collapser := b.engine.collapser; collapser != nil && b.foundBytes >= b.team.MostItemBytes() {
		collapser.Yield = true
	}
}

// Turn implements [crew.Job].
func (b *borrower) Turn(maxBytes int64) (report crew.Report[collapse.Outcome]) {
	var err error
	if b.engine == nil {
		err = b.start(maxBytes)
	}
	e, state := b.engine, Yielded
	if e.SetMaxBytes(maxBytes); err == nil {
		state, err = e.turn(b.team.Turn)
	}
	if state == Found {
		if result := e.Repay(b.loan); result != nil {
			b.report(collapse.Outcome{Result: result})
		}
	}
	if l := e.awaited; l != nil && l.open > 0 && l.open == b.open && len(e.loans) == 1 {
		b.successor, e.loans, e.awaited, state = l, nil, nil, Ended
	}
	if e.awaited != nil && e.collapser == nil {
		// A chain of borrowers may be waiting, each with the garbage of its own part.
		err = e.Rest()
	}
	report.Items, report.ItemBytes, b.found, b.foundBytes = b.found, b.foundBytes, nil, 0
	report.Work, report.Bytes, report.Ended = e.Work(), e.Bytes(), err != nil || state >= Found
	if e.awaited != nil {
		report.Awaits = e.awaited.task
	}
	if b.failure = err; errors.Is(err, heap.ErrFull) {
		b.failure = errAlone
	}
	if report.Ended {
		b.freeEngine()
		report.Bytes = 0
	}
	return report
}

// Close implements [crew.Job].
func (b *borrower) Close() {
	if b.freeEngine(); b.successor != nil {
		b.team.Cancel(b.successor.task)
	}
}

func (b *borrower) freeEngine() {
	e := b.engine
	if e == nil {
		return
	}
	b.engine = nil
	e.dismiss()
	e.endLoans()
	if e.Bytes() <= b.team.spareBytes {
		select {
		case b.team.spare <- e:
			return
		default:
		}
	}
	e.reducer.Close()
}
