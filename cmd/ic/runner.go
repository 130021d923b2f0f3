package main

import (
	"bufio"
	"cmp"
	"context"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/ic/ic"
)

// format is how a run appears on standard output: as text or as JSON.
type format interface {
	begin(goal ic.Goal)
	log(line string)
	result(ctx context.Context, term ic.Term) error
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
	muted    bool          // the log is dropped

	// The run has a goroutine of its own, which holds mutex while it uses the output
	// or stats. Once it is abandoned it uses neither again.
	mutex     sync.Mutex
	abandoned bool
	stats     ic.Stats
}

func newRunner(ctx context.Context, s *settings) *runner {
	r := &runner{settings: s, out: newOutput(ctx)}
	if s.json {
		r.format = newJSONFormat(r.out, s.silent, s.compiler.MaxMemory)
	} else {
		r.format = newTextFormat(r.out)
	}
	return r
}

func (r *runner) run(ctx context.Context, program *ic.Program) (ic.Stats, error) {
	r.format.begin(r.goal(program))
	return r.drive(ctx, program, ic.Options{Threads: r.threads}, r.printResults)
}

// drive has use work a machine. It does not wait for one that is slow to see the
// end of ctx, and then gives the last statistics that it heard.
func (r *runner) drive(ctx context.Context, program *ic.Program, options ic.Options, use func(context.Context, *ic.Machine) error) (ic.Stats, error) {
	options, err := r.prepare(ctx, program, options)
	if err != nil {
		return ic.Stats{}, err
	}
	_, err = await(ctx, runGrace, func() (struct{}, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		options.Log, options.Progress = r.log, func(stats ic.Stats) {
			if r.tick(stats) != nil {
				cancel() // finish meets the same error when it flushes
			}
		}
		machine := program.NewMachine(options)
		defer machine.Close()
		machine.SetMaxSteps(r.maxSteps)
		err := use(ctx, machine)
		r.tick(machine.Stats())
		return struct{}{}, err
	})
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.abandoned = true
	r.progress.erase()
	return r.stats, asStop(err, r.stats.Work)
}

// unlessAbandoned lets the run's goroutine use the output.
func (r *runner) unlessAbandoned(use func() error) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.abandoned {
		return context.Canceled
	}
	return use()
}

func (r *runner) printResults(ctx context.Context, machine *ic.Machine) error {
	return eachResult(ctx, machine, r.first, func(term ic.Term) error {
		return r.unlessAbandoned(func() error {
			if r.stats = machine.Stats(); !r.silent {
				r.progress.erase()
				if err := r.format.result(ctx, term); err != nil {
					return err
				}
			}
			return r.flushIfDue()
		})
	})
}

func (r *runner) trace(ctx context.Context, program *ic.Program) (ic.Stats, error) {
	stepper, err := r.newStepper(ctx, program, r.out, nil)
	if err != nil {
		return ic.Stats{}, err
	}
	defer stepper.Close()
	err = writeTextTrace(ctx, r.out, stepper, stepRange{to: lastStep})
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
	if r.muted {
		return
	}
	r.unlessAbandoned(func() error {
		r.progress.erase()
		r.format.log(line)
		return nil
	})
}

func (r *runner) tick(stats ic.Stats) error {
	return r.unlessAbandoned(func() error {
		r.stats = stats
		return r.flushIfDue()
	})
}

func (r *runner) flushIfDue() error {
	if r.stats.Elapsed-r.flushed < flushEvery {
		return nil
	}
	r.flushed = r.stats.Elapsed
	if runtime.GOARCH == "wasm" {
		runtime.Gosched() // nothing preempts there, so --timeout would never fire
	}
	err := r.out.Flush()
	r.progress.update(r.stats)
	return err
}

// finish ends the output, and says how the run went.
func (r *runner) finish(stats ic.Stats, err error) error {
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
