package reduce

import "errors"

// ErrCycle says that the value of a dup needs that same dup.
var ErrCycle = errors.New("a dup needs its own value")

// Status is why a reducer returned. Unless it is Finished or Failed, the same
// call goes on from there.
type Status uint8

const (
	running Status = iota
	// noRule says that one part of the reducer has none for the head and the top frame.
	noRule
	// Finished says that the job is done.
	Finished
	// Paused says that a rule is due, and there is no fuel.
	Paused
	// Yielded lets the caller look at its clock.
	Yielded
	// NeedsRoom says that the heap or the stack must be refilled.
	NeedsRoom
	// NeedsCode says that a Concurrent reducer wants code that is not in its tables. All
	// in the heap must Reload at once, so that none meets a node that it does not know.
	NeedsCode
	// Outgrown says that the run needs a wide heap.
	Outgrown
	// Branched says that a run with StopAtBranch met something to collapse.
	Branched
	// Found says that a collapse has a result, and may have more.
	Found
	// Blocked says that another reducer has claimed the term at the head.
	Blocked
	// OutOfTurn says that the next step must wait for a reducer that is neither
	// Speculative nor Concurrent.
	OutOfTurn
	// Failed says that Failure has the reason.
	Failed
)

// Fail ends the run with an error.
func (r *Reducer[W]) Fail(err error) Status {
	r.err = err
	return Failed
}

// Failure is why the reducer last failed.
func (r *Reducer[W]) Failure() error { return r.err }

func (x *extended) failAt(shape uint32, message, hint string) Status {
	return x.Fail(x.program.Tree.ErrorAt(x.tables.Targets[shape].Pos, message, hint))
}
