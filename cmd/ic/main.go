// Command ic runs programs of the Interaction Calculus.
//
// It is built on the root package alone. A subcommand lists the groups of flags
// that it takes, reads them into settings, and returns its error: only main
// turns an error into an exit status. Results go to standard output, and all
// else goes to standard error unless a flag says otherwise.
package main

import (
	"cmp"
	"context"
	"os"

	"github.com/urfave/cli/v3"
)

func main() {
	surviveClosedPipe()
	root := rootCommand()
	args, err := arrange(root, os.Args)
	if err == nil {
		err = root.Run(context.Background(), args)
	}
	// The library that prints help drops a failed write, or takes it for misuse.
	if err == nil || isUsageError(err) {
		err = cmp.Or(stdout.err(), err)
	}
	report(err)
	os.Exit(exitStatus(err))
}

func subcommands() []*cli.Command {
	return []*cli.Command{
		runCommand(),
		evalCommand(),
		benchCommand(),
		traceCommand(),
		debugCommand(),
		drawCommand(),
		replCommand(),
		checkCommand(),
		versionCommand(),
	}
}

func rootCommand() *cli.Command {
	root := &cli.Command{
		Name:                  "ic",
		Usage:                 "run programs of the Interaction Calculus",
		UsageText:             "ic FILE [flags]\nic COMMAND [flags] [arguments]",
		Description:           "'ic FILE' is short for 'ic run FILE', and 'ic help run' lists its flags.",
		Writer:                stdout,
		Commands:              subcommands(),
		EnableShellCompletion: true,
		ConfigureShellCompletionCommand: func(completion *cli.Command) {
			completion.Hidden = false
		},
		OnUsageError:   asUsageError,
		ExitErrHandler: func(context.Context, *cli.Command, error) {}, // main exits
	}
	for _, command := range root.Commands {
		command.OnUsageError = asUsageError
		command.HideHelpCommand = true // a file or a term may be called help
	}
	return root
}
