package main

import (
	"bufio"
	"context"
	"fmt"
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
	counts, err := countRules(ctx, s, program)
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
	text, timing := newTextFormat(ctx, out), false
	machine := s.newMachine(program, ic.Options{Log: func(line string) {
		if !timing {
			text.log(line)
		}
	}})
	defer machine.Close()
	discard := func(ic.Term) error { return nil }
	show := text.result
	if s.silent {
		show = discard
	}
	if err := eachResult(ctx, machine, s.first, show); err != nil {
		return asStop(err, machine.Stats().Work)
	}

	var (
		laps    []time.Duration
		work    uint64
		elapsed time.Duration
	)
	timing = true
	for start := time.Now(); elapsed < benchTime; {
		machine.Reset()
		if err := eachResult(ctx, machine, s.first, discard); err != nil {
			return err
		}
		lap := time.Since(start) - elapsed
		laps, work, elapsed = append(laps, lap), work+machine.Stats().Work, elapsed+lap
	}
	slices.Sort(laps)
	fmt.Fprintf(out, "LOOP: %d\nWORK: %d interactions\nTIME: %.3f seconds\nPERF: %.3f MIPS\nMODE: %s\n",
		len(laps), work, elapsed.Seconds(), mips(work, elapsed), mode(machine.Stats().Threads))
	fmt.Fprintf(out, "SPREAD: %v fastest, %v median, %v slowest\n", laps[0], laps[len(laps)/2], laps[len(laps)-1])
	return nil
}

// countRules takes one run a step at a time.
func countRules(ctx context.Context, s *settings, program *ic.Program) (map[ic.Rule]uint64, error) {
	alone := *s
	alone.threads = 1
	machine := alone.newMachine(program, ic.Options{Stepwise: true})
	defer machine.Close()
	counts := map[ic.Rule]uint64{}
	for range s.first {
		if state, err := machine.CountRules(ctx, ic.NoStepLimit, counts); err != nil || state == ic.Ended {
			return counts, err
		}
	}
	return counts, nil
}
