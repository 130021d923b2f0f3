package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/ic/ic"
)

const inputName = "<input>"

const replHelp = `Type a term to reduce it, or @name = term to define or redefine a name.
An unfinished line goes on in the next; Ctrl-C abandons it, or stops a run.
Definitions that use each other go on one line: @a = λx.(@b x) @b = λx.(@a x)

  :load FILE        read a file as if it were typed
  :trace [TERM]     show every step of a term, or of all from now on (again to stop)
  :collapse [TERM]  collapse a term, or all from now on (again to stop)
  :help             print this
  :quit             leave, as Ctrl-D does
`

func replCommand() *cli.Command {
	return &cli.Command{
		Name: "repl", Usage: "read definitions and terms line by line, after loading any files", ArgsUsage: "[FILE...]",
		Flags:  slices.Concat(goalFlags(), threadFlags(), limitFlags(), sourceFlags()),
		Action: replAction,
	}
}

// evaluation is how the REPL evaluates a term.
type evaluation struct{ trace, collapse bool }

type repl struct {
	*settings
	lines       lineReader
	definitions ic.Definitions
	warned      map[ic.Error]bool // so that a definition warns once, however many terms reach it
	usual       evaluation
}

func replAction(ctx context.Context, cmd *cli.Command) error {
	s, err := readSettings(cmd)
	if err != nil {
		return err
	}
	s.quiet = true
	lines, interactive := s.newLineReader()
	r := &repl{settings: s, lines: lines, warned: map[ic.Error]bool{}, usual: evaluation{collapse: s.collapse || s.lines}}
	if interactive {
		fmt.Fprintln(stdout, "The Interaction Calculus. :help lists the commands.")
	}
	for _, path := range cmd.Args().Slice() {
		if err := r.loadFile(ctx, path); err != nil {
			return err
		}
	}
	return converse(lines, "ic> ", func(line string) error { return r.obey(ctx, line) })
}

// obey carries out one line, and any that it takes to finish it.
func (r *repl) obey(ctx context.Context, line string) error {
	how := r.usual
	command, argument := cutWord(line)
	switch command {
	case "":
		return nil
	case ":quit", ":q":
		return errQuit
	case ":help", ":h", ":?":
		return say("%s", replHelp)
	case ":load", ":l":
		return r.loadFile(ctx, argument)
	case ":trace", ":t":
		if line, how.trace = argument, true; line == "" {
			return toggle("tracing", &r.usual.trace)
		}
	case ":collapse", ":c":
		if line, how.collapse = argument, true; line == "" {
			return toggle("collapsing", &r.usual.collapse)
		}
	default:
		if command[0] == ':' {
			return unknownCommand(command, []string{":load", ":trace", ":collapse", ":help", ":quit"}, ":help")
		}
	}
	return r.enterLines(ctx, line, how)
}

// enterLines enters a line, and as many more as it takes to finish it.
func (r *repl) enterLines(ctx context.Context, line string, how evaluation) error {
	var input entry
	parse := func() error { return r.enter(ctx, ic.Source{Name: inputName, Text: input.text}, how) }
	for {
		if input.add(line) {
			err := parse()
			if fault, ok := errors.AsType[*ic.Error](err); !ok || !fault.Incomplete || fault.File != inputName {
				return err
			}
		}
		var err error
		if line, err = r.lines.readLine("... "); err == io.EOF {
			return parse() // for its error
		} else if err != nil {
			return err
		}
	}
}

func toggle(name string, on *bool) error {
	if *on = !*on; *on {
		return say("%s is on\n", name)
	}
	return say("%s is off\n", name)
}

// loadFile enters a file. Without --syntax, an HVM4 file sets the language if it comes before any definition.
func (r *repl) loadFile(ctx context.Context, path string) error {
	if path == "" || path == "-" {
		return errors.New(":load takes a FILE")
	}
	source, err := r.readSource(ctx, path)
	if err != nil {
		return err
	}
	if r.compiler.Syntax == ic.ByName && ic.SyntaxOf(path) == ic.HVM4 {
		if r.definitions.Len() > 0 {
			return &ic.Error{File: source.Name, Message: "this is HVM4, and the definitions so far are not", Hint: "begin with 'ic repl --syntax hvm4'"}
		}
		r.compiler.Syntax = ic.HVM4
	}
	return r.enter(ctx, source, r.usual)
}

// enter keeps the definitions of a source, and evaluates its term if it has one.
func (r *repl) enter(ctx context.Context, source ic.Source, how evaluation) error {
	ctx, release := r.interruptible(ctx)
	defer release()
	compiler := r.compiler
	compiler.FS = interruptibleFiles{ctx: ctx}
	program, err := compiler.Enter(ctx, &r.definitions, source)
	if program == nil {
		return withOrderHint(err, source)
	}
	for _, warning := range program.Warnings() {
		if !r.warned[*warning] {
			r.warned[*warning] = true
			warn(warning)
		}
	}
	return r.evaluate(ctx, program, how)
}

// withOrderHint tells how to type a definition that uses a later one.
func withOrderHint(err error, source ic.Source) error {
	fault, ok := errors.AsType[*ic.Error](err)
	if ok && fault.File == inputName && bytes.ContainsRune(source.Text, '=') && strings.HasSuffix(fault.Message, " is not defined") {
		fault.Hint += " (definitions that use each other go on one line, or in a file to :load)"
	}
	return err
}

func (r *repl) evaluate(ctx context.Context, program *ic.Program, how evaluation) error {
	s := *r.settings
	if s.collapse = how.collapse; s.collapse {
		s.whnf = false
	} else {
		s.lines, s.first = false, allResults
	}
	runner := newRunner(ctx, &s)
	if how.trace {
		return runner.finish(runner.trace(ctx, program))
	}
	return runner.finish(runner.run(ctx, program))
}

func say(format string, args ...any) error {
	_, err := fmt.Fprintf(stdout, format, args...)
	return err
}
