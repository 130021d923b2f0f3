// Package collapse reads a term back as a tree of superpositions over plain
// terms, and enumerates those results as it finds them.
//
// It works on one branch at a time. It reduces the branch all over, but not
// under superpositions, and lifts the leftmost one to the top; the two sides of
// that are further branches. Each lambda that it enters is frozen, so that its
// variable is an atom which dups copy. All its lists live in the reducer's heap,
// and count towards the same limit.
package collapse

import (
	"math/bits"
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/reduce"
)

// keys bounds a branch's priority key. Lower keys go first. A superposition
// raises the key and ↑ lowers it, so without ↑ the order is breadth-first.
const keys = 64

// stuckPolicy is what to do about a branch that is stuck on a variable whose lambda
// is elsewhere. Each is tried once the one before has nothing more to give.
type stuckPolicy uint8

const (
	wait      stuckPolicy = iota // for other branches to substitute it
	normalize                    // the whole branch, since the substitution may be inside the stuck part
	giveUp                       // and make the variable an atom
)

// Collapser enumerates the results of a term.
type Collapser struct {
	r      *reduce.Reducer[uint64]
	filled uint64 // a bit for each key whose queue is not empty

	// The branch in hand is the foot of the reducer's path.
	key, entryKey int
	siblings      bool     // the other side of its superposition comes next
	child         ic32.Loc // of its parent
	phase         phase
	waiting       bool   // it is stuck on a variable
	sinceWaiting  uint64 // progress when it was first found to be
	redex         ic32.Redex
	waitingParts

	// Once one branch waits, those after it are held too, for another round.
	holding     bool
	stuckPolicy stuckPolicy
	roundStart  uint64
}

type phase uint8

const (
	idle phase = iota
	normalizing
	descending
	ascending
)

// New starts to collapse the program in a reducer. Unless it is to keep the
// tree, the reducer lets go of each result after it has been seen.
func New(r *reduce.Reducer[uint64], keepTree bool) *Collapser {
	r.Freeze, r.CopyStuck, r.Prioritize, r.StopAtBranch = true, true, true, false
	r.Aim(era, 0)
	r.Held = slices.Repeat([]uint64{era}, rootCount)
	c := &Collapser{r: r, waitingParts: waitingParts{firstNumber: 1}}
	c.push(0, r.Root, 0, false)
	if !keepTree {
		r.Root = era
	}
	return c
}

// Next works towards the next result. If the status is Found it returns that, and
// the term is valid until the reducer next runs. If it is Finished there are no more.
func (c *Collapser) Next() (result uint64, status reduce.Status) {
	r := c.r
	for {
		if r.Low() && c.phase == idle {
			return 0, reduce.NeedsRoom
		}
		if c.phase == idle && !c.nextBranch() {
			return 0, reduce.Finished
		}
		if status := c.walk(); status != reduce.Finished {
			return 0, status
		}
		t := *r.Focus()
		c.key, r.Raised = c.key-int(min(r.Raised, uint64(c.key))), 0
		parent, child := r.Parent()
		r.Ascend()
		c.phase = idle
		switch kind := ic32.KindOf(t); {
		case kind == ic32.Era:
		case kind == ic32.Sup:
			c.push(min(c.key+1, keys-1), t, 0, true)
		case c.waiting || c.holding:
			c.holding = true
			c.push(held, parent, child, false)
		default:
			return t, reduce.Found
		}
	}
}

// Redex is the rule that is due, once Next has paused.
func (c *Collapser) Redex() ic32.Redex {
	if c.redex.Term == 0 {
		return c.r.Redex()
	}
	return c.redex
}

// progress grows whenever a variable may have been substituted.
func (c *Collapser) progress() uint64 { return c.r.Work() + c.r.Frozen }

// nextBranch puts the next branch in hand, if there is one.
func (c *Collapser) nextBranch() bool {
	r := c.r
	child := ic32.Loc(1)
	if c.siblings {
		c.siblings = false
	} else {
		if c.filled == 0 && !c.nextRound() {
			return false
		}
		c.entryKey = bits.TrailingZeros64(c.filled)
		r.Held[inHand], child, c.siblings = c.pop(c.entryKey)
	}
	c.key, c.waiting = c.entryKey, false
	if c.stuckPolicy == normalize {
		r.Aim(r.Held[inHand], child)
		c.phase, r.Freeze, c.child = normalizing, false, child
	} else {
		r.Descend(r.Held[inHand], child)
		c.phase = descending
	}
	return true
}

// nextRound puts the held branches back in the queue, if there are any.
func (c *Collapser) nextRound() bool {
	if !c.holding {
		return false
	}
	if c.progress() == c.roundStart {
		c.stuckPolicy = min(c.stuckPolicy+1, giveUp)
	} else {
		c.stuckPolicy = wait
	}
	c.r.Orphans = c.stuckPolicy == giveUp
	c.holding, c.roundStart = false, c.progress()
	c.release()
	return true
}
