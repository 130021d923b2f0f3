// Compare times ic beside a peer and prints the ratios as a Markdown table.
//
//	compare -ic PATH -peer ref|hvm4|ic [-peer-path PATH] [options] FILE...
//
// It times whole processes, one at a time, and alternates the two sides so
// that a drift in the machine's speed falls on both. The answer of every run
// is checked, and a wrong one never counts towards a mean. The exit status is
// 1 if ic failed or was wrong on any program.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path"
	"slices"
	"strings"
	"time"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	contest, files, err := parseArguments(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "compare:", err)
		os.Exit(2)
	}
	if err := compare(ctx, contest, files, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "compare:", err)
		os.Exit(1)
	}
}

func parseArguments(args []string) (contest, []string, error) {
	c := contest{ours: contender{kind: kindIC}}
	flags := flag.NewFlagSet("compare", flag.ExitOnError)
	flags.StringVar(&c.ours.path, "ic", "", "`path` of the ic binary")
	peerKind := flags.String("peer", "", "`kind` of peer: ref (the C reference), hvm4 or ic")
	flags.StringVar(&c.peer.path, "peer-path", "", "`path` of the peer's binary; for -peer ic, the default is -ic")
	bothFlags := flags.String("flags", "", "`flags` for both sides, such as \"-T2 -C\"")
	ourFlags := flags.String("ic-flags", "", "`flags` for ic alone")
	peerFlags := flags.String("peer-flags", "", "`flags` for the peer alone")
	flags.StringVar(&c.firstOnly, "first", "", "pass -C1 for the programs whose name matches this `glob`")
	flags.IntVar(&c.rounds, "rounds", 5, "runs of each side on each program")
	flags.DurationVar(&c.timeout, "timeout", time.Minute, "limit on one run")
	flags.BoolVar(&c.byRate, "bench", false, "compare the PERF of the bench subcommands instead of whole processes")
	flags.BoolVar(&c.anyOrder, "any-order", false, "accept the peer's lines in any order")
	if err := flags.Parse(args); err != nil {
		return c, nil, err
	}

	c.peer.kind = kind(*peerKind)
	if c.peer.kind == kindIC && c.peer.path == "" {
		c.peer.path = c.ours.path
	}
	c.ours.flags = strings.Fields(*bothFlags + " " + *ourFlags)
	c.peer.flags = strings.Fields(*bothFlags + " " + *peerFlags)

	switch _, badGlob := path.Match(c.firstOnly, ""); {
	case !slices.Contains([]kind{kindReference, kindHVM4, kindIC}, c.peer.kind):
		return c, nil, errors.New("-peer must be ref, hvm4 or ic (see -help)")
	case c.ours.path == "" || c.peer.path == "" || flags.NArg() == 0:
		return c, nil, errors.New("need -ic, -peer-path and at least one program (see -help)")
	case c.rounds < 1 || c.timeout <= 0:
		return c, nil, errors.New("-rounds and -timeout must be positive")
	case c.byRate && c.peer.kind == kindHVM4:
		return c, nil, errors.New("-bench: HVM4 has no bench subcommand")
	case badGlob != nil:
		return c, nil, fmt.Errorf("-first: %w", badGlob)
	}
	return c, flags.Args(), nil
}

// compare prints each row as soon as it is measured, then the summary.
func compare(ctx context.Context, c contest, files []string, out io.Writer) error {
	programs := make([]program, len(files))
	for i, file := range files {
		var err error
		if programs[i], err = loadProgram(file); err != nil {
			return err
		}
	}

	var rows []row
	var failed []string
	fmt.Fprint(out, c.heading())
	for _, p := range programs {
		r, err := c.play(ctx, p)
		if err != nil {
			return err
		}
		fmt.Fprint(out, c.formatRow(r))
		rows = append(rows, r)
		if r.ours.fault != "" {
			failed = append(failed, p.name)
		}
	}
	fmt.Fprint(out, c.summary(rows))
	if len(failed) > 0 {
		return fmt.Errorf("ic failed on %s", strings.Join(failed, ", "))
	}
	return nil
}
