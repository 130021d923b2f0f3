package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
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

func (r stepRange) before() uint64 { return max(r.from, 1) - 1 }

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
	// JSON needs the step before the range, which has the first record's redex.
	first := steps.from
	if cmd.String("format") == "json" {
		first = steps.before()
	}
	return s.watch(ctx, path, first, func(ctx context.Context, out *bufio.Writer, stepper *ic.Stepper) error {
		return write(ctx, out, stepper, steps)
	})
}

func writeTextTrace(ctx context.Context, out *bufio.Writer, stepper *ic.Stepper, steps stepRange) error {
	colours, dashes := paletteFor(os.Stdout), strings.Repeat("-", mostDashes)
	var between string
	// A run has few rules and widths, so each line is made once.
	type separator struct {
		width int
		rule  ic.Rule
	}
	lines := map[separator]string{}
	return stepper.Walk(ctx, steps.from, steps.to, func() error {
		width, err := writeStep(ctx, out, between, colours, stepper)
		next := separator{min(max(width, fewestDashes), mostDashes), stepper.Rule()}
		if between = lines[next]; between == "" {
			between = colours.paint(faint, dashes[:next.width]) + " " + colours.paint(cyan, next.rule.String()) + "\n"
			lines[next] = between
		}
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

// writeJSONTrace writes a record for each step: its term, and the rule and the redex
// that led to it.
func writeJSONTrace(ctx context.Context, out *bufio.Writer, stepper *ic.Stepper, steps stepRange) error {
	var rule, redex string
	begin := func() {
		fmt.Fprintf(out, `{"step":%d,`, stepper.Step())
		for _, field := range [][2]string{{`"rule":`, rule}, {`"redex":`, redex}} {
			if field[1] != "" {
				out.WriteString(field[0])
				writeJSONString(out, []byte(field[1]))
				out.WriteByte(',')
			}
		}
		out.WriteString(`"term":"`)
	}
	end := func() error {
		_, err := out.WriteString("\"}\n")
		return err
	}
	return stepper.Walk(ctx, steps.before(), steps.to, func() error {
		if stepper.Done() {
			begin()
			return cmp.Or(stepper.PrintResultContext(ctx, jsonEscaper{out}), end())
		}
		text, _, _, err := stepper.TextContext(ctx)
		if err == nil && stepper.Step() >= steps.from {
			begin()
			jsonEscaper{out}.Write(text)
			err = end()
		}
		if err == nil {
			rule, redex = stepper.Rule().String(), stepper.Redex()
		}
		return err
	})
}
