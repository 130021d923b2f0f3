package trace

import (
	"math"

	"github.com/ic/ic/compile"
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/code"
	"github.com/ic/ic/internal/engine"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/reduce"
	"github.com/ic/ic/stringify"
)

// surroundings is how many of the nodes around a redex an elided term shows.
const surroundings = 8

// Recorder takes the snapshots of one stepwise run.
type Recorder struct {
	copier   copier
	namer    namer
	snapshot Snapshot
	failure  error
}

// NewRecorder prepares to watch a program. The run must have its Settings.
// Whoever calls Take or Frame, or reads a snapshot's text, must defer [limit.Catch].
func NewRecorder(budget *limit.Budget, program *compile.Program) *Recorder {
	r := &Recorder{copier: copier{source: source{budget: budget}}, namer: newNamer(budget, program)}
	s := &r.snapshot
	s.Style = engine.Style(program, false)
	s.printer = stringify.NewPrinter(s.Style)
	s.printer.Budget, s.printer.BinderName, s.printer.NameCells = budget, s.Name, true
	return r
}

// Settings are those by which the recorder follows variables through a run.
func (r *Recorder) Settings() reduce.Settings {
	return reduce.Settings{Stepwise: true, Built: r.built, Collected: r.collected}
}

// Failure returns, once, the error that made the recorder stop following the run.
// The reducer cannot be unwound from within, so the run itself has gone on.
func (r *Recorder) Failure() (err error) {
	err, r.failure = r.failure, nil
	return err
}

func (r *Recorder) built(template *code.Template, base ic32.Loc) {
	if r.failure == nil {
		defer limit.Catch(&r.failure)
		r.namer.built(template, base)
	}
}

func (r *Recorder) collected(moved func(ic32.Loc) (ic32.Loc, bool)) {
	defer limit.Catch(&r.failure)
	r.copier.shortcuts.Reset()
	r.namer.collected(moved)
}

// Reset forgets all names, for a run that begins again.
func (r *Recorder) Reset() {
	r.copier.shortcuts.Reset()
	r.namer.reset()
}

// Take copies the term of a run, with the redex that is due, if any. A term of
// more than most words is cut down to a quarter of that, around the redex.
func (r *Recorder) Take(run *engine.Engine, redex ic32.Redex, most int) *Snapshot {
	c, root := &r.copier, run.RootSlot()
	c.open(run, most)
	r.namer.follow(&c.source, run.Work())
	anchor := root
	if len(c.trail) >= most || !c.copy(root, redex.Term, most, 0) {
		if len(c.trail) > 0 {
			anchor = c.trail[min(surroundings, len(c.trail)-1)].Slot
		}
		c.copy(anchor, redex.Term, most/4, surroundings+1)
	}
	r.namer.expect(redex.Rule, c, run.Work())
	return r.finish(run, redex, anchor != root)
}

// Frame copies the term that is level nodes out from the head of a run, within
// most words. It is nil if the run is not that deep.
func (r *Recorder) Frame(run *engine.Engine, level, most int) *Snapshot {
	c := &r.copier
	if c.open(run, level+1); level >= len(c.trail) {
		return nil
	}
	c.copy(c.trail[level].Slot, 0, most, 1)
	c.elided = true
	return r.finish(run, ic32.Redex{}, false)
}

func (r *Recorder) finish(run *engine.Engine, due ic32.Redex, cut bool) *Snapshot {
	c, s := &r.copier, &r.snapshot
	s.View, s.Root, s.Redex = c.view(), c.words[0], c.redexCopy
	s.Rule, s.RuleName, s.Child = due.Rule, due.Name, due.Child
	s.Step, s.Elided, s.Cut = run.Work(), c.elided || cut, cut
	s.names = r.namer.name(s.names, c, !s.Elided)
	return s
}

// Whole copies the term of a stepwise run that has ended, with a lambda for each
// closure. A value that is shared in the run is copied once, behind a Done or a Cell.
func Whole(budget *limit.Budget, run *engine.Engine) (heap.View, uint64) {
	c := copier{source: source{budget: budget}, keepSharing: true}
	c.open(run, math.MaxInt)
	c.copy(run.RootSlot(), 0, math.MaxInt, 0)
	return c.view(), c.words[0]
}

const hole = uint64(ic32.Tmp) << 32
