package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"unicode/utf8"

	"github.com/ic/ic"
)

const (
	lastStep = math.MaxUint64
	// redexColour is bold yellow.
	redexColour = bold + ";" + yellow
)

// newStepper is newMachine for a run that is watched. Its log goes to standard
// error, after what out holds.
func (s *settings) newStepper(program *ic.Program, out *bufio.Writer) *ic.Stepper {
	stepper := program.NewStepper(ic.Options{Goal: s.goal(program), MaxMemory: s.maxMemory, Log: func(line string) {
		out.Flush()
		fmt.Fprintln(os.Stderr, line)
	}})
	stepper.SetMaxSteps(s.maxSteps)
	stepper.SetMaxResults(s.first)
	stepper.SetMaxNodes(s.maxNodes)
	return stepper
}

// watch loads a file, and has show write what it will of the run.
func (s *settings) watch(ctx context.Context, path string, show func(context.Context, *bufio.Writer, *ic.Stepper) error) error {
	ctx, release := s.interruptible(ctx)
	defer release()
	program, err := s.load(ctx, path)
	if err != nil {
		return err
	}
	out := newOutput(ctx)
	stepper := s.newStepper(program, out)
	defer stepper.Close()
	err = show(ctx, out, stepper)
	return asStop(cmp.Or(out.Flush(), err), stepper.Step())
}

// writeStep writes the term with its redex highlighted, or the result if there is
// one by now. Width is that of the term's longest line.
func writeStep(ctx context.Context, out *bufio.Writer, colours palette, stepper *ic.Stepper) (width int, err error) {
	if stepper.Done() {
		result := termWriter{ctx: ctx, w: out}
		if err = stepper.PrintResult(&result); result.written == 0 {
			return 0, err
		}
		return 0, cmp.Or(err, out.WriteByte('\n'))
	}
	text, start, end := stepper.Text()
	for line := range bytes.Lines(text) {
		width = max(width, utf8.RuneCount(bytes.TrimSuffix(line, []byte("\n"))))
	}
	out.Write(text[:start])
	out.WriteString(colours.paint(redexColour, string(text[start:end])))
	out.Write(text[end:])
	return width, out.WriteByte('\n')
}
