package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/ic/ic"
)

func checkCommand() *cli.Command {
	return &cli.Command{
		Name: "check", Usage: "report errors without running, and say which way each program would run", ArgsUsage: "FILE...",
		Flags: slices.Concat([]cli.Flag{
			switchFlag("quiet", "report only errors and warnings", "q"),
			&cli.StringFlag{Name: "dump", Usage: "print a `STAGE` of the compiler's work: ir"},
		}, resourceFlags(), sourceFlags()),
		Action: eachFile(check),
	}
}

func check(ctx context.Context, cmd *cli.Command, s *settings, out *bufio.Writer, path string) error {
	dumps := cmd.IsSet("dump")
	if stage := cmd.String("dump"); dumps && stage != "ir" {
		return usageErrorf("--dump takes ir, not %q", stage)
	}
	source, err := s.readSource(ctx, path)
	if err != nil {
		return err
	}
	program, err := s.compile(ctx, source)
	if err == nil && dumps {
		return program.DumpIR(ctx, out)
	}
	if !dumps && ic.OutcomeOf(asStop(err, 0)) == ic.Failed {
		// The only fault may be that there is nothing to run.
		if _, err = await(ctx, 0, func() (bool, error) { return s.compiler.CheckContext(ctx, source) }); err == nil && !s.quiet {
			fmt.Fprintf(out, "%s: ok, definitions only\n", source.Name)
		}
		return err
	}
	if err != nil || s.quiet {
		return err
	}
	sharing := program.Sharing()
	fmt.Fprintf(out, "%s: ok, %s\n", source.Name, sharing.Summary)
	if sharing.Cause != nil {
		describeFault(out, paletteFor(os.Stdout), cyan, "note: ", sharing.Cause)
	}
	return nil
}
