package ic

import (
	"context"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/engine"
	"github.com/ic/ic/parse"
	"github.com/ic/ic/reduce"
	"github.com/ic/ic/trace"
)

// DefaultMaxNodes is the size of the largest term that a [Stepper] shows whole,
// unless it is told otherwise.
const DefaultMaxNodes = 400

// watchedSteps is the longest move in which a stepper looks at every step, and so
// gives the names that it would have given had it stopped at each.
const watchedSteps = 5000

// Stepper is a run that stops between interactions, shows its term there, and can
// go back. It is not safe for concurrent use.
type Stepper struct {
	program  *Program
	machine  *Machine
	recorder *trace.Recorder
	log      *replayLog

	maxNodes   int
	maxResults uint64

	redex      reduce.Redex // the one that is due, if any
	done       bool
	lines      []string
	taken      *trace.Snapshot // of this step, if there is one yet
	text       []byte          // of taken, or empty
	start, end int             // of the redex in text
}

// replayLog passes on each line of %log once, however often the run is repeated.
type replayLog struct {
	log         func(line string)
	heard, told int
}

func (l *replayLog) hear(line string) {
	if l.heard++; l.heard > l.told && l.log != nil {
		l.told = l.heard
		l.log(line)
	}
}

// NewStepper prepares a run, rule by rule and on one thread. It has no term to
// show until it is first moved, if only to step 0.
func (p *Program) NewStepper(options Options) *Stepper {
	s := &Stepper{
		program: p, recorder: trace.NewRecorder(p.compiled), log: &replayLog{log: options.Log},
		maxNodes: DefaultMaxNodes, maxResults: math.MaxUint64,
	}
	options.Stepwise, options.Threads, options.Log = true, 1, s.log.hear
	s.machine = p.newMachine(options, engine.Config{Settings: s.recorder.Settings(), KeepTerm: true})
	return s
}

// Close returns the stepper's memory to the system.
func (s *Stepper) Close() {
	s.machine.Close()
	s.redex, s.done, s.taken = reduce.Redex{}, false, nil
}

// SetMaxSteps is [Machine.SetMaxSteps].
func (s *Stepper) SetMaxSteps(steps uint64) { s.machine.SetMaxSteps(steps) }

// SetMaxResults makes a run whose goal is Lines end at that many.
func (s *Stepper) SetMaxResults(results uint64) { s.maxResults = results }

// SetMaxNodes sets about the most words of a term that is shown whole. A larger
// one is elided around its redex.
func (s *Stepper) SetMaxNodes(nodes int) { s.maxNodes, s.taken = max(nodes, 1), nil }

// Stats is what the run has taken since it last began.
func (s *Stepper) Stats() Stats { return s.machine.Stats() }

// Step is the number of interactions made.
func (s *Stepper) Step() uint64 { return s.machine.engine.Work() }

// Done reports whether the run has reached its goal.
func (s *Stepper) Done() bool { return s.done }

// Rule is the rule that is due. There is none once the run is done or has failed.
func (s *Stepper) Rule() Rule { return ruleOf(s.redex.Rule) }

func (s *Stepper) due() bool { return s.redex != reduce.Redex{} }

// Reference is the name of the definition that is due to be expanded, if one is.
func (s *Stepper) Reference() string {
	if t := s.redex.Term; ic32.KindOf(t) == ic32.Call {
		return s.machine.engine.View().Shapes[ic32.Ext(t)].Name
	}
	return ""
}

// Defines reports whether the program has a definition of that name, without its @.
func (p *Program) Defines(name string) bool {
	return slices.ContainsFunc(p.compiled.Tree.Defs, func(def parse.Def) bool { return def.Name == name })
}

// Seek moves to a step, or to the end if that comes first. To go back it runs the
// program again, which calls its host functions again.
func (s *Stepper) Seek(ctx context.Context, step uint64) error {
	if step < s.Step() {
		s.machine.Reset()
		s.recorder.Reset()
		s.redex, s.done, s.lines, s.taken, s.log.heard = reduce.Redex{}, false, nil, nil, 0
	}
	if step-s.Step() > watchedSteps {
		return s.run(ctx, step)
	}
	return s.SeekUntil(ctx, step, func() bool { return false })
}

// SeekUntil moves forward as Seek does, but stops early after a step at which
// stop reports true.
func (s *Stepper) SeekUntil(ctx context.Context, step uint64, stop func() bool) error {
	if !s.due() {
		if err := s.run(ctx, s.Step()); err != nil {
			return err
		}
	}
	for moved := 0; !s.done && s.Step() < step; moved++ {
		if moved < watchedSteps {
			s.snapshot()
		}
		if err := s.run(ctx, s.Step()+1); err != nil || stop() {
			return err
		}
	}
	return nil
}

// run goes on to a step at full speed.
func (s *Stepper) run(ctx context.Context, step uint64) error {
	for s.done = s.done || s.maxResults == 0; !s.done; {
		state, err := s.machine.Step(ctx, step-s.Step())
		s.taken, s.redex = nil, reduce.Redex{}
		if state == Paused && (err == nil || OutcomeOf(err) == StepLimit) {
			s.redex = s.machine.engine.Redex()
		}
		if err != nil || state == Paused {
			return err
		}
		if s.done = state == Ended || s.machine.options.Goal != Lines; !s.done {
			s.lines = append(s.lines, s.machine.Result().String())
			s.done = uint64(len(s.lines)) >= s.maxResults
		}
	}
	return nil
}

// Walk stops at each step from one to another, both included, and calls visit.
// If the run is shorter than from, its end is visited. If it fails, the last step
// that it made is visited before the error is returned.
func (s *Stepper) Walk(ctx context.Context, from, to uint64, visit func() error) error {
	for step := from; ; step++ {
		err := s.Seek(ctx, step)
		if err != nil && (s.Step() < step || s.machine.engine.RootSlot() == 0) {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
		if err != nil || s.done || step >= to {
			return err
		}
	}
}

// snapshot is the term at this step. It lasts until the stepper is next used.
func (s *Stepper) snapshot() *trace.Snapshot {
	defer runtime.KeepAlive(s.machine)
	if s.taken == nil {
		s.taken, s.text = s.recorder.Take(s.machine.engine, s.redex, s.maxNodes), s.text[:0]
	}
	return s.taken
}

// Text is the term at this step, in which text[start:end] is the redex. Variables
// keep their names from step to step. It lasts until the stepper is next used.
func (s *Stepper) Text() (text []byte, start, end int) {
	if s.machine.failure == ErrClosed {
		return nil, 0, 0
	}
	if len(s.text) == 0 || s.taken == nil {
		s.text, s.start, s.end = s.snapshot().Text(s.text[:0])
	}
	return s.text, s.start, s.end
}

// Redex is the text of the redex that is due, or "" if none is.
func (s *Stepper) Redex() string {
	text, start, end := s.Text()
	if start == end && s.due() {
		return string(s.snapshot().AppendRedex(nil))
	}
	return string(text[start:end])
}

// PrintResult writes what a run that is done has come to, as a [Machine] would give
// it: the result, or for Lines one result a line. There is no final newline.
func (s *Stepper) PrintResult(w io.Writer) error {
	if !s.done {
		return ErrNoResult
	}
	if s.machine.options.Goal != Lines {
		return s.machine.Result().Print(w)
	}
	_, err := io.WriteString(w, strings.Join(s.lines, "\n"))
	return err
}
