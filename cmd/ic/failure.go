package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/ic/ic"
	"github.com/ic/ic/internal/limit"
)

const (
	statusNormal      = 0
	statusError       = 1
	statusUsage       = 2
	statusLimit       = 3
	statusInterrupted = 130
)

// usageError is a fault in the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

func usageErrorf(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// asUsageError rewords the flag parser's complaints.
func asUsageError(_ context.Context, cmd *cli.Command, err error, _ bool) error {
	unknown, isUnknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !isUnknown {
		message, _, _ := strings.Cut(err.Error(), ": strconv.")
		return usageError(strings.Replace(message, " for flag -", " for --", 1))
	}
	names := []string{"help"}
	for _, flag := range cmd.Flags {
		names = append(names, flag.Names()[0])
	}
	if name, found := closest(unknown, names); found {
		return usageErrorf("'%s' has no flag %q; did you mean --%s?", cmd.FullName(), unknown, name)
	}
	return usageErrorf("'%s' has no flag %q", cmd.FullName(), unknown)
}

// reported is an error that the user has been told of, and that still decides
// the exit status.
type reported struct{ error }

func (r reported) Unwrap() error { return r.error }

// asStop words the end of a context or a budget as a machine does, and returns other errors as they are.
func asStop(err error, work uint64) error {
	switch err {
	case context.Canceled:
		return &ic.Stop{Outcome: ic.Interrupted, Work: work}
	case context.DeadlineExceeded:
		return &ic.Stop{Outcome: ic.TimeLimit, Work: work}
	case limit.ErrMemory:
		return &ic.Stop{Outcome: ic.MemoryLimit, Work: work}
	}
	return err
}

func isUsageError(err error) bool {
	_, ours := errors.AsType[usageError](err)
	_, unknownTopic := errors.AsType[cli.ExitCoder](err)
	return ours || unknownTopic
}

func exitStatus(err error) int {
	switch outcome := ic.OutcomeOf(asStop(err, 0)); {
	case outcome == ic.Normal, isClosedPipe(err):
		return statusNormal
	case isUsageError(err):
		return statusUsage
	case outcome == ic.Failed:
		return statusError
	case outcome == ic.Interrupted:
		return statusInterrupted
	}
	return statusLimit
}

// report tells the user of an error, if there is anything to tell.
func report(err error) {
	if _, told := errors.AsType[reported](err); told || exitStatus(err) == statusNormal {
		return
	}
	describe(os.Stderr, paletteFor(os.Stderr), err)
}

// describe writes an error, with its place and a hint if it has them.
func describe(w io.Writer, colours palette, err error) {
	err = asStop(err, 0)
	if fault, ok := errors.AsType[*ic.Error](err); ok {
		describeFault(w, colours, red, "", fault)
		return
	}
	fault := &ic.Error{File: "ic", Message: err.Error(), Hint: outcomeHint(ic.OutcomeOf(err))}
	if isUsageError(err) {
		fault.Hint = "'ic help' lists the commands, and 'ic help COMMAND' their flags"
	}
	describeFault(w, colours, red, "", fault)
}

func outcomeHint(outcome ic.Outcome) string {
	switch outcome {
	case ic.StepLimit:
		return "--max-steps raises the limit"
	case ic.MemoryLimit:
		return "--max-memory raises the limit"
	case ic.TimeLimit:
		return "--timeout raises the limit"
	case ic.Cycle:
		return "the usual cause is two dups with the same label, one of which copies the other"
	}
	return ""
}

func warn(warning *ic.Error) {
	describeFault(os.Stderr, paletteFor(os.Stderr), yellow, "warning: ", warning)
}

func describeFault(w io.Writer, colours palette, tone colour, prefix string, fault *ic.Error) {
	place := strings.TrimSuffix(fault.Error(), fault.Message)
	text := colours.paint(bold, place) + colours.paint(tone, prefix+fault.Message) + "\n"
	if line, caret, ok := strings.Cut(fault.Excerpt, "\n"); ok {
		text += "  " + line + "\n  " + colours.paint(tone, caret) + "\n"
	}
	if fault.Hint != "" {
		text += colours.paint(cyan, "hint:") + " " + fault.Hint + "\n"
	}
	io.WriteString(w, text)
}
