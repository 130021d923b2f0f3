package main

import (
	"bufio"
	"cmp"
	"context"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/ic/ic"
)

func runCommand() *cli.Command {
	return &cli.Command{
		Name: "run", Usage: "normalise a program; - is standard input", ArgsUsage: "FILE",
		Flags: runFlags(), Action: runAction("FILE", readSource),
	}
}

func evalCommand() *cli.Command {
	return &cli.Command{
		Name: "eval", Usage: "normalise a program given as an argument", ArgsUsage: "TERM",
		Flags: runFlags(),
		Action: runAction("TERM", func(_ context.Context, term string) (ic.Source, error) {
			return ic.Source{Name: termName, Text: []byte(term)}, nil
		}),
	}
}

func runFlags() []cli.Flag {
	return slices.Concat(goalFlags(), threadFlags(), limitFlags(), outputFlags(), sourceFlags())
}

// runAction runs the source that read makes of the command's operand.
func runAction(what string, read func(context.Context, string) (ic.Source, error)) cli.ActionFunc {
	return func(ctx context.Context, cmd *cli.Command) error {
		s, operand, err := readCommand(cmd, what)
		if err != nil {
			return err
		}
		ctx, release := s.interruptible(ctx)
		defer release()

		r := newRunner(ctx, s)
		source, err := read(ctx, operand)
		if err != nil {
			return r.finish(ic.Stats{}, err)
		}
		program, err := s.compile(ctx, source)
		if err != nil {
			return r.finish(ic.Stats{}, err)
		}
		if cmd.Bool("trace") {
			return r.finish(r.trace(ctx, program))
		}
		return r.finish(r.run(ctx, program))
	}
}

// format is how a run appears on standard output: as text or as JSON.
type format interface {
	begin(goal ic.Goal)
	log(line string)
	result(term ic.Term) error
	end(stats ic.Stats, err error)
}

// flushEvery bounds how long a line waits in the buffer while the run goes on.
const flushEvery = 5 * time.Millisecond

// runner streams the results of one run.
type runner struct {
	*settings
	out      *bufio.Writer
	format   format
	progress progressLine
	flushed  time.Duration // the run's clock at the last flush
}

func newRunner(ctx context.Context, s *settings) *runner {
	r := &runner{settings: s, out: newOutput(ctx)}
	if s.json {
		r.format = newJSONFormat(ctx, r.out, s.silent)
	} else {
		r.format = newTextFormat(ctx, r.out)
	}
	return r
}

func (r *runner) run(ctx context.Context, program *ic.Program) (ic.Stats, error) {
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	tick := func(stats ic.Stats) {
		if r.tick(stats) != nil {
			abandon() // finish meets the same error when it flushes
		}
	}
	machine := r.newMachine(program, ic.Options{Log: r.log, Progress: tick})
	defer machine.Close()

	r.format.begin(r.goal(program))
	err := eachResult(ctx, machine, r.first, func(term ic.Term) error {
		defer tick(machine.Stats())
		if r.silent {
			return nil
		}
		r.progress.erase()
		return r.format.result(term)
	})
	return machine.Stats(), err
}

func (r *runner) trace(ctx context.Context, program *ic.Program) (ic.Stats, error) {
	stepper := r.newStepper(program, r.out)
	defer stepper.Close()
	err := writeTextTrace(ctx, r.out, stepper, stepRange{to: lastStep})
	return stepper.Stats(), err
}

// eachResult visits at most limit results, and does no work for those that follow.
func eachResult(ctx context.Context, machine *ic.Machine, limit uint64, visit func(ic.Term) error) error {
	for range limit {
		term, err := machine.Run(ctx)
		if err == ic.ErrNoResult {
			break
		}
		if err != nil {
			return err
		}
		if err := visit(term); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) log(line string) {
	r.progress.erase()
	r.format.log(line)
}

func (r *runner) tick(stats ic.Stats) error {
	if stats.Elapsed-r.flushed < flushEvery {
		return nil
	}
	r.flushed = stats.Elapsed
	if runtime.GOARCH == "wasm" {
		runtime.Gosched() // nothing preempts there, so --timeout would never fire
	}
	err := r.out.Flush()
	r.progress.update(stats)
	return err
}

// finish ends the output, and says how the run went.
func (r *runner) finish(stats ic.Stats, err error) error {
	r.progress.erase()
	err = asStop(err, stats.Work)
	r.format.end(stats, err)
	showStats := !r.quiet && !r.json && ic.OutcomeOf(err) != ic.Failed
	if showStats && r.statsOnStdout {
		writeStats(r.out, stats)
	}
	err = cmp.Or(asStop(r.out.Flush(), stats.Work), err)
	if !showStats || r.statsOnStdout || ic.OutcomeOf(err) == ic.Failed {
		return err
	}
	report(err)
	writeStats(os.Stderr, stats)
	if err != nil {
		return reported{err}
	}
	return nil
}
