package ic

import (
	"context"
	"errors"
	"fmt"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/reduce"
)

// Outcome is how a run ended.
type Outcome string

// The outcomes.
const (
	Normal      Outcome = "normal"
	Failed      Outcome = "error"
	StepLimit   Outcome = "step-limit"
	MemoryLimit Outcome = "memory-limit"
	TimeLimit   Outcome = "time-limit"  // the context's deadline passed
	Interrupted Outcome = "interrupted" // the context was cancelled
	Cycle       Outcome = "cycle"       // a dup needs its own value
)

var (
	// ErrNoResult says that a machine has given all its results.
	ErrNoResult = errors.New("no more results")
	// ErrClosed says that a machine is closed.
	ErrClosed = errors.New("the machine is closed")
	// ErrStale says that a term's machine has moved on.
	ErrStale = errors.New("the term's machine has run, been reset or been closed since")

	errSteps = errors.New("out of steps")
)

// Stop is a run that did not reach its result, through no error in the program's
// text, or any other work that met a limit. Except after a Cycle, a machine can go
// on once the limit is raised.
type Stop struct {
	Outcome Outcome
	// Work is the number of interactions made.
	Work  uint64
	cause error
}

func (s *Stop) Error() string {
	work := fmt.Sprintf("%d interactions", s.Work)
	if s.Work == 1 {
		work = "1 interaction"
	}
	if s.Outcome == Cycle {
		return fmt.Sprintf("%s: %v, after %s", s.Outcome, s.cause, work)
	}
	return fmt.Sprintf("%s: stopped after %s", s.Outcome, work)
}

// Unwrap gives the context's error, if that was the cause.
func (s *Stop) Unwrap() error { return s.cause }

// OutcomeOf is the outcome of a run that returned err.
func OutcomeOf(err error) Outcome {
	if stop, stopped := errors.AsType[*Stop](err); stopped {
		return stop.Outcome
	}
	if err == nil || err == ErrNoResult {
		return Normal
	}
	return Failed
}

// stopped words why work ended: as a [*Stop], or as an [*Error] if the program is at fault.
func stopped(cause error, work uint64) error {
	stop := &Stop{Work: work, cause: cause}
	switch cause {
	case errSteps:
		stop.Outcome = StepLimit
	case heap.ErrFull, heap.ErrNarrow, limit.ErrMemory:
		stop.Outcome = MemoryLimit
	case context.DeadlineExceeded:
		stop.Outcome = TimeLimit
	case context.Canceled:
		stop.Outcome = Interrupted
	case reduce.ErrCycle:
		stop.Outcome = Cycle
	default:
		return exported(cause)
	}
	return stop
}

// stop is stopped for a run, which it ends for good unless a limit was the cause.
func (m *Machine) stop(cause error) error {
	err := stopped(cause, m.engine.Work())
	if outcome := OutcomeOf(err); outcome == Cycle || outcome == Failed {
		m.failure = err
	}
	return err
}
