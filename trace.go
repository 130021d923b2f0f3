package ic

import (
	"context"
	"io"
	"math"
	"runtime"
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/engine"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/parse"
	"github.com/ic/ic/trace"
)

// DefaultMaxNodes is the size of the largest term that a [Stepper] shows whole,
// unless it is told otherwise.
const DefaultMaxNodes = 400

// watchedSteps is the longest move in which a stepper takes a snapshot of every step.
// Up to there, variables get the same names as in a trace that stops at each.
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

	redex      ic32.Redex // the one that is due, if any
	done       bool
	lines      limit.Buffer // the results of Lines so far
	results    uint64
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
// show until it is first moved, if only to step 0. Its heap may take half of
// MaxMemory, and the rest is for its names, texts and pictures.
func (p *Program) NewStepper(options Options) *Stepper {
	half := max(memoryOr(options.MaxMemory)/2, 1)
	budget := limit.NewLazy(context.Background(), func() int64 { return half })
	s := &Stepper{
		program: p, recorder: trace.NewRecorder(budget, p.compiled), lines: limit.Buffer{Budget: budget}, log: &replayLog{log: options.Log},
		maxNodes: DefaultMaxNodes, maxResults: math.MaxUint64,
	}
	options.Stepwise, options.Threads, options.Log, options.MaxMemory = true, 1, s.log.hear, half
	s.machine = p.newMachine(options, engine.Config{Settings: s.recorder.Settings(), KeepTerm: true})
	s.machine.budget, s.machine.watched = budget, true
	return s
}

// Close returns the stepper's memory to the system.
func (s *Stepper) Close() {
	s.machine.Close()
	s.redex, s.done, s.taken = ic32.Redex{}, false, nil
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
func (s *Stepper) Rule() Rule { return Rule(s.redex.Name) }

func (s *Stepper) due() bool { return s.redex != ic32.Redex{} }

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
		s.redex, s.done, s.taken, s.log.heard = ic32.Redex{}, false, nil, 0
		s.lines.Truncate(0)
		s.results = 0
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
			if err := s.look(ctx, func(*trace.Snapshot) {}); err != nil {
				return err
			}
		}
		if err := s.run(ctx, s.Step()+1); err != nil || stop() {
			return err
		}
	}
	return nil
}

// run goes on to a step at full speed.
func (s *Stepper) run(ctx context.Context, step uint64) error {
	// The recorder is asked for its failure after at most this many steps.
	const stride = 1 << 16
	for s.done = s.done || s.maxResults == 0; !s.done; {
		// The recorder must follow every step that is made, even after ctx has ended.
		s.machine.budget.Renew(context.Background())
		state, err := s.machine.Step(ctx, min(step-s.Step(), stride))
		s.taken, s.redex = nil, ic32.Redex{}
		if state == Paused && (err == nil || OutcomeOf(err) == StepLimit) {
			s.redex = s.machine.engine.Redex()
		}
		if state != Paused && err == nil {
			if s.done = state == Ended || s.machine.options.Goal != Lines; !s.done {
				err = s.keepLine(ctx)
			}
		}
		if failure := s.recorder.Failure(); failure != nil && err == nil {
			err = stopped(failure, s.Step())
		}
		if err != nil || state == Paused && s.Step() == step {
			return err
		}
	}
	return nil
}

// keepLine adds the result that was just found to the lines. If that meets a limit,
// the machine gives the result again.
func (s *Stepper) keepLine(ctx context.Context) error {
	kept := s.lines.Len()
	err := s.machine.beside(ctx, func() error {
		if s.results > 0 {
			s.lines.Write([]byte("\n"))
		}
		return s.machine.Result().PrintContext(ctx, &s.lines)
	})
	if err != nil {
		s.lines.Truncate(kept)
		s.machine.found = true
		return err
	}
	s.results++
	s.done = s.results >= s.maxResults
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

// look gives see the term at this step, within ctx and the stepper's memory. The
// snapshot lasts until the stepper next moves.
func (s *Stepper) look(ctx context.Context, see func(*trace.Snapshot)) error {
	defer runtime.KeepAlive(s.machine)
	if s.machine.failure == ErrClosed {
		return ErrClosed
	}
	return s.machine.beside(ctx, func() error {
		if s.taken == nil {
			s.taken, s.text = s.recorder.Take(s.machine.engine.Engine, s.redex, s.maxNodes), s.text[:0]
		}
		see(s.taken)
		return nil
	})
}

// Text is the term at this step, in which text[start:end] is the redex. Variables
// keep their names from step to step. It lasts until the stepper is next used, and
// is empty where TextContext would fail.
func (s *Stepper) Text() (text []byte, start, end int) {
	text, start, end, _ = s.TextContext(context.Background())
	return text, start, end
}

// TextContext is Text, and returns a [*Stop] if ctx ends or the memory runs out.
func (s *Stepper) TextContext(ctx context.Context) (text []byte, start, end int, err error) {
	err = s.look(ctx, func(snapshot *trace.Snapshot) {
		if len(s.text) == 0 {
			s.text, s.start, s.end = snapshot.Text(s.text)
		}
		text, start, end = s.text, s.start, s.end
	})
	return text, start, end, err
}

// Redex is the text of the redex that is due, or "" if none is.
func (s *Stepper) Redex() string {
	text, start, end := s.Text()
	redex := text[start:end]
	if start == end && s.due() {
		s.look(context.Background(), func(snapshot *trace.Snapshot) { redex = snapshot.AppendRedex(nil) })
	}
	return string(redex)
}

// PrintResult writes what a run that is done has come to, as a [Machine] would give
// it: the result, or for Lines one result a line. There is no final newline.
func (s *Stepper) PrintResult(w io.Writer) error {
	return s.PrintResultContext(context.Background(), w)
}

// PrintResultContext is PrintResult, within limits as [Term.PrintContext] is.
func (s *Stepper) PrintResultContext(ctx context.Context, w io.Writer) error {
	if !s.done {
		return ErrNoResult
	}
	if s.machine.options.Goal != Lines {
		return s.machine.Result().PrintContext(ctx, w)
	}
	return s.machine.beside(ctx, func() error {
		for i, piece := range s.lines.Pieces() {
			if i > 0 {
				s.machine.budget.Poll()
			}
			if _, err := w.Write(piece); err != nil {
				return err
			}
		}
		return nil
	})
}
