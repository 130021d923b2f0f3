package main

import (
	"bufio"
	"cmp"
	"context"

	"github.com/urfave/cli/v3"
)

// fileAction is what a subcommand does with one of its files.
type fileAction func(ctx context.Context, cmd *cli.Command, s *settings, out *bufio.Writer, path string) error

// eachFile goes on after a file has failed. The first failure decides the exit status.
func eachFile(action fileAction) cli.ActionFunc {
	return func(ctx context.Context, cmd *cli.Command) error {
		s, err := readSettings(cmd)
		if err != nil {
			return err
		}
		if cmd.NArg() == 0 {
			return usageErrorf("'%s' takes at least one FILE", cmd.FullName())
		}
		ctx, release := s.interruptible(ctx)
		defer release()

		var first error
		out := newOutput(ctx)
		for _, path := range cmd.Args().Slice() {
			err := action(ctx, cmd, s, out, path)
			if outErr := out.Flush(); outErr != nil {
				return cmp.Or(first, outErr)
			}
			if err != nil && ctx.Err() != nil {
				return err
			}
			if err != nil {
				report(err)
				first = cmp.Or(first, error(reported{err}))
			}
		}
		return first
	}
}
