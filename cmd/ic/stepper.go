package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"sync/atomic"
	"unicode/utf8"

	"github.com/ic/ic"
)

const (
	lastStep = math.MaxUint64
	// redexColour is bold yellow.
	redexColour = bold + ";" + yellow
)

// newStepper prepares a run that is watched. Its log goes to standard error, after
// what out holds.
func (s *settings) newStepper(ctx context.Context, program *ic.Program, out *bufio.Writer, progress func(ic.Stats)) (*ic.Stepper, error) {
	options, err := s.prepare(ctx, program, ic.Options{Stepwise: true, Progress: progress, Log: func(line string) {
		out.Flush()
		fmt.Fprintln(os.Stderr, line)
	}})
	if err != nil {
		return nil, err
	}
	stepper := program.NewStepper(options)
	stepper.SetMaxSteps(s.maxSteps)
	stepper.SetMaxResults(s.first)
	stepper.SetMaxNodes(s.maxNodes)
	return stepper, nil
}

// watch loads a file, runs it to its first step of interest, and has show write
// what it will of the run from there.
func (s *settings) watch(ctx context.Context, path string, first uint64, show func(context.Context, *bufio.Writer, *ic.Stepper) error) error {
	ctx, release := s.interruptible(ctx)
	defer release()
	program, err := s.load(ctx, path)
	if err != nil {
		return err
	}
	var work atomic.Uint64
	out := newOutput(ctx)
	stepper, err := s.newStepper(ctx, program, out, func(stats ic.Stats) { work.Store(stats.Work) })
	if err != nil {
		return err
	}
	arrived, err := await(ctx, runGrace, func() (bool, error) {
		err := stepper.Seek(ctx, first)
		return err == nil || stepper.Step() >= first, err
	})
	if !arrived {
		return asStop(err, work.Load()) // the stepper may still be running
	}
	defer stepper.Close()
	err = show(ctx, out, stepper)
	return asStop(cmp.Or(out.Flush(), err), stepper.Step())
}

// writeStep writes, after before, the term with its redex highlighted, or the result
// if there is one by now. Width is that of the term's longest line.
func writeStep(ctx context.Context, out *bufio.Writer, before string, colours palette, stepper *ic.Stepper) (width int, err error) {
	if stepper.Done() {
		out.WriteString(before)
		result := enclosure{out: out, inner: out}
		if err = stepper.PrintResultContext(ctx, &result); !result.opened {
			return 0, err
		}
		return 0, cmp.Or(err, out.WriteByte('\n'))
	}
	text, start, end, err := stepper.TextContext(ctx)
	if err != nil {
		return 0, err
	}
	out.WriteString(before)
	for line := range bytes.Lines(text) {
		width = max(width, utf8.RuneCount(bytes.TrimSuffix(line, []byte("\n"))))
	}
	out.Write(text[:start])
	out.WriteString(colours.paint(redexColour, string(text[start:end])))
	out.Write(text[end:])
	return width, out.WriteByte('\n')
}
