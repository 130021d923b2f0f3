package suite

import (
	"context"
	"errors"
	"math"

	"github.com/ic/ic"
	compiler "github.com/ic/ic/compile"
	"github.com/ic/ic/heap"
	"github.com/ic/ic/internal/engine"
	"github.com/ic/ic/internal/parallel"
	"github.com/ic/ic/parse"
	"github.com/ic/ic/reduce"
	"github.com/ic/ic/stringify"
	"github.com/ic/ic/trace"
)

// This file is all that the suites know of what lies behind the API. It serves the
// ways that collect or widen between steps, or make threads share tiny terms.

// compiled is the program as the engine takes it.
type compiled = compiler.Program

func compileForEngine(c ic.Compiler, source ic.Source, syntax ic.Syntax) *compiled {
	options := parse.Options{Open: c.Open, FS: c.FS, Hosts: map[string]int{}}
	if syntax == ic.HVM4 {
		options.Syntax = parse.HVM4
	}
	for name, function := range c.Funcs {
		options.Hosts[name] = function.Arity
	}
	tree, err := parse.Parse(options, parse.Source(source))
	if err != nil {
		panic(err) // the API has accepted the same source
	}
	program, err := compiler.Compile(nil, tree, false)
	if err != nil {
		panic(err)
	}
	return program
}

// engineRun is a run of the engine itself.
type engineRun struct {
	*parallel.Run
	goal     ic.Goal
	maxSteps uint64
}

func (w way) startEngine(p *program, options ic.Options) *engineRun {
	config := engine.Config{
		Goal: engine.Goal(options.Goal), Arguments: toData(options.Args...), MaxBytes: options.MaxMemory, Wide: w.wide,
	}
	config.Log, config.Stepwise, config.Hosts = options.Log, options.Stepwise, map[string]reduce.Host{}
	for name, function := range p.funcs {
		config.Hosts[name] = func(arguments []reduce.Data) (reduce.Data, error) {
			value, err := function.Call(toValues(arguments))
			return toData(value)[0], err
		}
	}
	workers := parallel.Config{Workers: w.threads, Turn: w.turn}
	run := &engineRun{Run: parallel.New(p.compiled(), config, workers), goal: options.Goal, maxSteps: options.MaxSteps}
	if run.maxSteps == 0 {
		run.maxSteps = math.MaxUint64
	}
	return run
}

func toData(values ...ic.Value) (data []reduce.Data) {
	for _, v := range values {
		data = append(data, reduce.Data{Constructor: v.Constructor, Number: v.Number, Fields: toData(v.Fields...)})
	}
	return data
}

func toValues(data []reduce.Data) (values []ic.Value) {
	for _, d := range data {
		values = append(values, ic.Value{Constructor: d.Constructor, Number: d.Number, Fields: toValues(d.Fields)})
	}
	return values
}

func (r *engineRun) step(ctx context.Context, count uint64) (ic.State, error) {
	const pollEvery = 1 << 19
	target := r.Work() + min(count, math.MaxUint64-r.Work())
	end := min(target, r.maxSteps)
	for ctx.Err() == nil {
		state, err := r.Run.Run(min(end-min(r.Work(), end), pollEvery))
		switch {
		case errors.Is(err, heap.ErrFull), errors.Is(err, heap.ErrNarrow):
			return ic.Paused, r.stop(ic.MemoryLimit)
		case errors.Is(err, reduce.ErrCycle):
			return ic.Paused, r.stop(ic.Cycle)
		case err != nil:
			return ic.Paused, err
		case state == engine.Found:
			return ic.Found, nil
		case state == engine.Ended:
			return ic.Ended, nil
		case state == engine.Paused && r.Work() == target:
			return ic.Paused, nil
		case state == engine.Paused && r.Work() >= r.maxSteps:
			return ic.Paused, r.stop(ic.StepLimit)
		}
	}
	return ic.Paused, r.stop(ic.TimeLimit)
}

func (r *engineRun) stop(outcome ic.Outcome) *ic.Stop {
	return &ic.Stop{Outcome: outcome, Work: r.Work()}
}

func (r *engineRun) result() string {
	view, term := r.Result()
	if r.goal == ic.WeakHead {
		view, term = trace.Whole(nil, r.Engine)
	}
	printer := stringify.NewPrinter(engine.Style(r.Program, r.Collapsed()))
	return string(printer.Append(nil, &view, view.Resolve(term)))
}
