package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/ic/ic"
)

func debugCommand() *cli.Command {
	return &cli.Command{
		Name: "debug", Usage: "step through a run, forwards and backwards", ArgsUsage: "FILE",
		Description: "The commands come from standard input, and 'help' lists them.",
		Flags:       stepperFlags(), Action: debugAction,
	}
}

type debugger struct {
	*settings
	program     *ic.Program
	stepper     *ic.Stepper
	out         *bufio.Writer
	colours     palette
	breakpoints []breakpoint
	interactive bool
	again       string // the line that an empty one repeats
}

// instruction is a command of the debugger.
type instruction struct {
	name, short, arguments, help string
	most                         int // arguments
	repeats                      bool
	run                          func(d *debugger, ctx context.Context, arguments []string) error
}

func instructions() []instruction {
	return []instruction{
		{"step", "s", "[N]", "make N interactions, or one", 1, true, (*debugger).step},
		{"back", "", "[N]", "undo N interactions, or one", 1, true, (*debugger).back},
		{"continue", "c", "", "run to a breakpoint or to the end", 0, true, (*debugger).resume},
		{"break", "b", "[RULE|@name|N]", "stop before a rule, before a definition expands, or at step N; or list the breakpoints", 1, false, (*debugger).addBreakpoint},
		{"delete", "d", "[RULE|@name|N]", "remove a breakpoint, or all", 1, false, (*debugger).deleteBreakpoint},
		{"print", "p", "[all]", "show the term; all elides nothing", 1, false, (*debugger).print},
		{"stack", "", "[N]", "show the term being reduced and those around it, N at most", 1, false, (*debugger).stack},
		{"heap", "", "[LOC [N]]", "decode N words of the heap from LOC on", 2, false, (*debugger).heap},
		{"stats", "", "", "count the uses of each rule so far", 0, false, (*debugger).stats},
		{"help", "h", "", "print this", 0, false, (*debugger).help},
		{"quit", "q", "", "leave", 0, false, func(*debugger, context.Context, []string) error { return errQuit }},
	}
}

func debugAction(ctx context.Context, cmd *cli.Command) error {
	s, path, err := readCommand(cmd, "FILE")
	if err != nil {
		return err
	}
	if path == "-" {
		return usageErrorf("'ic debug' reads its commands from standard input, so the program must be a file")
	}
	d := &debugger{settings: s, out: bufio.NewWriter(stdout), colours: paletteFor(os.Stdout)}
	if err := d.start(ctx, path); err != nil {
		return err
	}
	defer d.stepper.Close()

	var lines lineReader
	if lines, d.interactive = s.newLineReader(); d.interactive {
		d.out.WriteString("'help' lists the commands, and Enter repeats the last move.\n")
	}
	if err = d.obey(ctx, "step 0"); isOutputError(err) {
		return err
	}
	report(err)
	d.again = "step"
	return converse(lines, "(ic) ", func(line string) error { return d.obey(ctx, line) })
}

// start loads the program. The time for that is bounded as a command's is.
func (d *debugger) start(ctx context.Context, path string) (err error) {
	ctx, release := d.interruptible(ctx)
	defer release()
	if d.program, err = d.load(ctx, path); err == nil {
		d.stepper, err = d.newStepper(ctx, d.program, d.out, nil)
	}
	return err
}

// obey carries out one line. Ctrl-C and --timeout end that line only.
func (d *debugger) obey(ctx context.Context, line string) error {
	if strings.TrimSpace(line) == "" && d.interactive {
		line = d.again
	}
	words := strings.Fields(line)
	if len(words) == 0 {
		return nil
	}
	var names []string
	for _, known := range instructions() {
		if names = append(names, known.name); words[0] != known.name && words[0] != known.short {
			continue
		}
		if len(words)-1 > known.most {
			return &ic.Error{Message: "too many arguments", Hint: strings.TrimSpace("write: " + known.name + " " + known.arguments)}
		}
		if known.repeats {
			d.again = line
		}
		ctx, release := d.interruptible(ctx)
		defer release()
		err := known.run(d, ctx, words[1:])
		return asStop(cmp.Or(d.out.Flush(), err), d.stepper.Step())
	}
	return unknownCommand(words[0], names, "'help'")
}

// count reads the i-th argument, if there is one, as a number.
func count(arguments []string, i int, otherwise uint64) (uint64, error) {
	if i >= len(arguments) {
		return otherwise, nil
	}
	n, err := strconv.ParseUint(arguments[i], 10, 64)
	if err != nil {
		return 0, &ic.Error{Message: fmt.Sprintf("%q is not a count", arguments[i])}
	}
	return n, nil
}

func (d *debugger) step(ctx context.Context, arguments []string) error {
	n, err := count(arguments, 0, 1)
	if err != nil {
		return err
	}
	now := d.stepper.Step()
	return d.arrive(ctx, d.stepper.Seek(ctx, now+min(n, lastStep-now)))
}

func (d *debugger) back(ctx context.Context, arguments []string) error {
	n, err := count(arguments, 0, 1)
	if err != nil {
		return err
	}
	now := d.stepper.Step()
	return d.arrive(ctx, d.stepper.Seek(ctx, now-min(n, now)))
}

// arrive shows where a move has ended, and returns the move's error.
func (d *debugger) arrive(ctx context.Context, err error) error {
	if outcome := ic.OutcomeOf(err); outcome == ic.Interrupted || outcome == ic.TimeLimit {
		// The run may have stopped between two rules, so go on to one that can be shown.
		stopped := ctx.Err()
		ctx, release := d.interruptible(context.WithoutCancel(ctx))
		defer release()
		return cmp.Or(d.stepper.Seek(ctx, d.stepper.Step()+1), stopped, d.print(ctx, nil))
	}
	return cmp.Or(err, d.print(ctx, nil))
}

func (d *debugger) help(context.Context, []string) error {
	for _, known := range instructions() {
		fmt.Fprintf(d.out, "%-2s %-22s %s\n", known.short, known.name+" "+known.arguments, known.help)
	}
	return nil
}
