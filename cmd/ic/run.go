package main

import (
	"context"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/ic/ic"
)

func runCommand() *cli.Command {
	return &cli.Command{
		Name: "run", Usage: "normalise a program; - is standard input", ArgsUsage: "FILE",
		Flags: runFlags(), Action: runAction("FILE", (*settings).readSource),
	}
}

func evalCommand() *cli.Command {
	return &cli.Command{
		Name: "eval", Usage: "normalise a program given as an argument", ArgsUsage: "TERM",
		Flags: runFlags(),
		Action: runAction("TERM", func(_ *settings, _ context.Context, term string) (ic.Source, error) {
			return ic.Source{Name: termName, Text: []byte(term)}, nil
		}),
	}
}

func runFlags() []cli.Flag {
	return slices.Concat(goalFlags(), threadFlags(), limitFlags(), outputFlags(), sourceFlags())
}

// runAction runs the source that read makes of the command's operand.
func runAction(what string, read func(*settings, context.Context, string) (ic.Source, error)) cli.ActionFunc {
	return func(ctx context.Context, cmd *cli.Command) error {
		s, operand, err := readCommand(cmd, what)
		if err != nil {
			return err
		}
		ctx, release := s.interruptible(ctx)
		defer release()

		r := newRunner(ctx, s)
		source, err := read(s, ctx, operand)
		if err != nil {
			return r.finish(ic.Stats{}, err)
		}
		program, err := s.compile(ctx, source)
		if err != nil {
			return r.finish(ic.Stats{}, err)
		}
		if cmd.Bool("trace") {
			return r.finish(r.trace(ctx, program))
		}
		return r.finish(r.run(ctx, program))
	}
}
