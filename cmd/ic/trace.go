package main

import (
	"bufio"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/ic/ic"
)

// The bounds on the length of the line between two terms.
const fewestDashes, mostDashes = 8, 72

func traceCommand() *cli.Command {
	return &cli.Command{
		Name: "trace", Usage: "print every step of a run", ArgsUsage: "FILE",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "format", Value: "text", Usage: "write as `FORMAT`: text, json (one object a line) or html"},
			countFlag("from", "begin with the term after `N` interactions"),
			countFlag("to", "end with the term after `N` interactions"),
		}, stepperFlags()),
		Action: traceAction,
	}
}

// stepRange is the steps to show, both ends included.
type stepRange struct{ from, to uint64 }

// traceWriter writes a range of a run's steps in one format.
type traceWriter func(ctx context.Context, out *bufio.Writer, stepper *ic.Stepper, steps stepRange) error

func traceAction(ctx context.Context, cmd *cli.Command) error {
	s, path, err := readCommand(cmd, "FILE")
	if err != nil {
		return err
	}
	write := map[string]traceWriter{"text": writeTextTrace, "json": writeJSONTrace, "html": pageWriter(path)}[cmd.String("format")]
	if write == nil {
		return usageErrorf("--format takes text, json or html, not %q", cmd.String("format"))
	}
	steps := stepRange{cmd.Uint64("from"), lastStep}
	if cmd.IsSet("to") {
		steps.to = cmd.Uint64("to")
	}
	if steps.from > steps.to {
		return usageErrorf("--from %d comes after --to %d", steps.from, steps.to)
	}
	return s.watch(ctx, path, func(ctx context.Context, out *bufio.Writer, stepper *ic.Stepper) error {
		return write(ctx, out, stepper, steps)
	})
}

func writeTextTrace(ctx context.Context, out *bufio.Writer, stepper *ic.Stepper, steps stepRange) error {
	colours, dashes := paletteFor(os.Stdout), strings.Repeat("-", mostDashes)
	var between string
	return stepper.Walk(ctx, steps.from, steps.to, func() error {
		out.WriteString(between)
		width, err := writeStep(ctx, out, colours, stepper)
		between = colours.paint(faint, dashes[:min(max(width, fewestDashes), mostDashes)]) +
			" " + colours.paint(cyan, stepper.Rule().String()) + "\n"
		return err
	})
}

// pageWriter writes a page whose title is the file's name, without its folder.
func pageWriter(path string) traceWriter {
	title := filepath.Base(path)
	if path == "-" {
		title = stdinName
	}
	return func(ctx context.Context, out *bufio.Writer, stepper *ic.Stepper, steps stepRange) error {
		return stepper.WritePage(ctx, out, title, steps.from, steps.to)
	}
}

// traceRecord is a term, and the rule and the redex that led to it.
type traceRecord struct {
	Step  uint64 `json:"step"`
	Rule  string `json:"rule,omitempty"`
	Redex string `json:"redex,omitempty"`
	Term  string `json:"term"`
}

func writeJSONTrace(ctx context.Context, out *bufio.Writer, stepper *ic.Stepper, steps stepRange) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	var record traceRecord
	// The step before the range has the first record's redex.
	return stepper.Walk(ctx, max(steps.from, 1)-1, steps.to, func() error {
		record.Step = stepper.Step()
		if stepper.Done() {
			var result strings.Builder
			if err := stepper.PrintResult(&termWriter{ctx: ctx, w: &result}); err != nil {
				return err
			}
			record.Term = result.String()
			return encoder.Encode(&record)
		}
		var err error
		text, _, _ := stepper.Text()
		if record.Term = string(text); record.Step >= steps.from {
			err = encoder.Encode(&record)
		}
		record.Rule, record.Redex = stepper.Rule().String(), stepper.Redex()
		return err
	})
}
