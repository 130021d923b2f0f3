package main

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/ic/ic"
)

const benchTime = time.Second

func benchCommand() *cli.Command {
	own := []cli.Flag{switchFlag("rules", "also count the uses of each rule"), silentFlag()}
	return &cli.Command{
		Name: "bench", Usage: "repeat each program for about a second, and print its speed", ArgsUsage: "FILE...",
		Flags:  slices.Concat(own, goalFlags(), threadFlags(), limitFlags(), sourceFlags()),
		Action: eachFile(bench),
	}
}

func bench(ctx context.Context, cmd *cli.Command, s *settings, out *bufio.Writer, path string) error {
	program, err := s.load(ctx, path)
	if err != nil {
		return err
	}
	if cmd.NArg() > 1 {
		fmt.Fprintf(out, "FILE: %s\n", path)
	}
	if err := timeProgram(ctx, s, out, program); err != nil || !cmd.Bool("rules") {
		return err
	}
	counts, err := countRules(ctx, s, out, program)
	if err != nil {
		return err
	}
	for _, rule := range commonestFirst(counts) {
		fmt.Fprintf(out, "RULE: %-12s %d\n", rule, counts[rule])
	}
	return nil
}

// timeProgram prints the results of a first run, which also warms the heap, and
// then times further runs on the same machine.
func timeProgram(ctx context.Context, s *settings, out *bufio.Writer, program *ic.Program) error {
	var (
		r    = &runner{settings: s, out: out, format: newTextFormat(out)}
		laps laps
		work uint64
	)
	stats, err := r.drive(ctx, program, ic.Options{Threads: s.threads}, func(ctx context.Context, machine *ic.Machine) error {
		if err := r.printResults(ctx, machine); err != nil {
			return err
		}
		r.muted = true
		for start := time.Now(); laps.total < benchTime; work += machine.Stats().Work {
			machine.Reset()
			if err := eachResult(ctx, machine, s.first, func(ic.Term) error { return nil }); err != nil {
				return err
			}
			laps.add(time.Since(start) - laps.total)
		}
		return nil
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "LOOP: %d\nWORK: %d interactions\nTIME: %.3f seconds\nPERF: %.3f MIPS\nMODE: %s\n",
		laps.count, work, laps.total.Seconds(), mips(work, laps.total), mode(stats.Threads))
	fmt.Fprintf(out, "SPREAD: %v fastest, %v median, %v slowest\n", laps.fastest, laps.median(), laps.slowest)
	return nil
}

// laps are the times of runs. Of millions, only a random sample is kept.
type laps struct {
	count                   int
	total, fastest, slowest time.Duration
	sample                  []time.Duration
}

func (l *laps) add(lap time.Duration) {
	const sampleSize = 1 << 14
	if l.count++; l.count == 1 {
		l.fastest = lap
	}
	l.total, l.fastest, l.slowest = l.total+lap, min(l.fastest, lap), max(l.slowest, lap)
	if len(l.sample) < sampleSize {
		l.sample = append(l.sample, lap)
	} else if i := rand.IntN(l.count); i < sampleSize {
		l.sample[i] = lap
	}
}

func (l *laps) median() time.Duration {
	slices.Sort(l.sample)
	return l.sample[len(l.sample)/2]
}

// countRules takes one run a step at a time.
func countRules(ctx context.Context, s *settings, out *bufio.Writer, program *ic.Program) (map[ic.Rule]uint64, error) {
	r, counts := &runner{settings: s, out: out, muted: true}, map[ic.Rule]uint64{}
	_, err := r.drive(ctx, program, ic.Options{Stepwise: true}, func(ctx context.Context, machine *ic.Machine) error {
		for range s.first {
			if state, err := machine.CountRules(ctx, ic.NoStepLimit, counts); err != nil || state == ic.Ended {
				return err
			}
		}
		return nil
	})
	return counts, err
}
