package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/ic/ic"
)

func checkCommand() *cli.Command {
	flags := []cli.Flag{
		switchFlag("quiet", "report only errors and warnings", "q"),
		switchFlag("json", "print one JSON object for each file"),
		&cli.StringFlag{Name: "dump", Usage: "print a `STAGE` of the compiler's work: ir"},
	}
	return &cli.Command{
		Name: "check", Usage: "report errors without running, and say how each repeated function is copied", ArgsUsage: "FILE...",
		Flags:  slices.Concat(flags, resourceFlags(), sourceFlags()),
		Action: eachFile(check),
	}
}

func check(ctx context.Context, cmd *cli.Command, s *settings, out *bufio.Writer, path string) error {
	if cmd.IsSet("dump") {
		return dump(ctx, s, out, path, cmd.String("dump"))
	}
	name, sharing, err := checkFile(ctx, s, path)
	switch {
	case s.json:
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		encoder.Encode(newCheckReport(name, sharing, err)) // out keeps a failure to write
	case err != nil || s.quiet:
	case sharing == nil:
		fmt.Fprintf(out, "%s: ok, definitions only\n", name)
	default:
		fmt.Fprintf(out, "%s: ok, %s\n", name, sharing.Summary)
		for _, function := range sharing.Functions {
			note := *function.Note
			if note.Hint == "" { // only what may need a change shows its line
				note.Excerpt = ""
			}
			describeFault(out, paletteFor(os.Stdout), cyan, "note: ", &note)
		}
	}
	return err
}

func dump(ctx context.Context, s *settings, out *bufio.Writer, path, stage string) error {
	if stage != "ir" {
		return usageErrorf("--dump takes ir, not %q", stage)
	}
	source, err := s.readSource(ctx, path)
	if err != nil {
		return err
	}
	program, err := s.compile(ctx, source)
	if err != nil {
		return err
	}
	return program.DumpIR(ctx, out)
}

// checkFile gives no sharing for a file that has nothing to run.
func checkFile(ctx context.Context, s *settings, path string) (name string, _ *ic.Sharing, _ error) {
	source, err := s.readSource(ctx, path)
	if err != nil {
		return path, nil, err
	}
	program, err := s.compile(ctx, source)
	if ic.OutcomeOf(asStop(err, 0)) == ic.Failed {
		// The only fault may be that there is nothing to run.
		_, err = await(ctx, 0, func() (bool, error) { return s.compiler.CheckContext(ctx, source) })
		return source.Name, nil, err
	}
	if err != nil {
		return source.Name, nil, err
	}
	sharing, err := await(ctx, 0, func() (ic.Sharing, error) { return program.Sharing(), nil })
	return source.Name, &sharing, err
}

// checkReport is what --json prints for a file.
type checkReport struct {
	Program   string           `json:"program"`
	OK        bool             `json:"ok"`
	Strategy  string           `json:"strategy,omitempty"`
	Summary   string           `json:"summary,omitempty"`
	Functions []functionReport `json:"functions"`
	*jsonError
}

type functionReport struct {
	Name     string `json:"name"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
	Strategy string `json:"strategy"`
	Reason   string `json:"reason"`
	Message  string `json:"message"`
	Hint     string `json:"hint,omitempty"`
}

func newCheckReport(name string, sharing *ic.Sharing, err error) checkReport {
	report := checkReport{Program: name, OK: err == nil, Functions: []functionReport{}}
	if err != nil {
		report.jsonError = newJSONError(err)
	} else if sharing != nil {
		report.Strategy, report.Summary = sharing.Strategy.String(), sharing.Summary
		for _, f := range sharing.Functions {
			report.Functions = append(report.Functions, functionReport{
				f.Name, f.Note.File, f.Note.Line, f.Note.Column, f.Strategy.String(), f.Reason, f.Note.Message, f.Note.Hint,
			})
		}
	}
	return report
}
