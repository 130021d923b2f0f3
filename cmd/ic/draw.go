package main

import (
	"bufio"
	"context"
	"io"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/ic/ic"
)

func drawCommand() *cli.Command {
	return &cli.Command{
		Name: "draw", Usage: "draw a program as a net", ArgsUsage: "FILE",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "format", Value: "svg", Usage: "write as `FORMAT`: svg, or dot for Graphviz"},
			countFlag("step", "draw the term after `N` interactions, or at the end if that comes first"),
		}, stepperFlags()),
		Action: drawAction,
	}
}

func drawAction(ctx context.Context, cmd *cli.Command) error {
	s, path, err := readCommand(cmd, "FILE")
	if err != nil {
		return err
	}
	write := map[string]func(*ic.Stepper, context.Context, io.Writer) error{
		"svg": (*ic.Stepper).WriteSVGContext, "dot": (*ic.Stepper).WriteDOTContext,
	}[cmd.String("format")]
	if write == nil {
		return usageErrorf("--format takes svg or dot, not %q", cmd.String("format"))
	}
	return s.watch(ctx, path, cmd.Uint64("step"), func(ctx context.Context, out *bufio.Writer, stepper *ic.Stepper) error {
		if err := stepper.Seek(ctx, cmd.Uint64("step")); err != nil {
			return err
		}
		return write(stepper, ctx, out)
	})
}
