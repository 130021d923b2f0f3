package main

import (
	"math"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/ic/ic"
)

const (
	allResults = math.MaxUint64
	maxThreads = 1024
)

// settings are what the shared flags ask for. A flag that a subcommand does not
// take has its default.
type settings struct {
	compiler ic.Compiler

	collapse, lines, whnf bool
	first                 uint64 // how many results are wanted

	maxSteps uint64
	timeout  time.Duration
	threads  int
	maxNodes int

	quiet, statsOnStdout, silent, json bool
}

// readCommand reads a command that has one operand, which is a "FILE" or a "TERM".
func readCommand(cmd *cli.Command, what string) (s *settings, operand string, err error) {
	if s, err = readSettings(cmd); err == nil && cmd.NArg() != 1 {
		err = usageErrorf("'%s' takes one %s, and was given %d", cmd.FullName(), what, cmd.NArg())
	}
	return s, cmd.Args().First(), err
}

func readSettings(cmd *cli.Command) (*settings, error) {
	if err := checkConflicts(cmd); err != nil {
		return nil, err
	}
	s := &settings{
		compiler: ic.Compiler{Open: cmd.Bool("open"), FS: hostFiles{}},
		collapse: cmd.Bool("collapse"), lines: cmd.Bool("lines"), whnf: cmd.Bool("whnf"),
		first: allResults, maxSteps: ic.NoStepLimit, timeout: cmd.Duration("timeout"), threads: 1, maxNodes: ic.DefaultMaxNodes,
		quiet: cmd.Bool("quiet"), statsOnStdout: cmd.Bool("stats"), silent: cmd.Bool("silent"), json: cmd.Bool("json"),
	}
	if cmd.IsSet("first") {
		s.lines, s.first = true, cmd.Uint64("first")
	}
	if cmd.IsSet("max-steps") {
		s.maxSteps = cmd.Uint64("max-steps")
	}
	if cmd.IsSet("max-nodes") {
		s.maxNodes = int(min(cmd.Uint64("max-nodes"), math.MaxInt))
	}
	if cmd.IsSet("timeout") && s.timeout <= 0 {
		return nil, usageErrorf("--timeout must be more than 0")
	}

	var ok bool
	if name := cmd.String("syntax"); cmd.IsSet("syntax") {
		if s.compiler.Syntax, ok = map[string]ic.Syntax{"ic": ic.IC, "hvm4": ic.HVM4}[name]; !ok {
			return nil, usageErrorf("--syntax takes ic or hvm4, not %q", name)
		}
	}
	if way := cmd.String("sharing"); cmd.IsSet("sharing") {
		if s.compiler.OnlyClosures, ok = map[string]bool{"auto": false, "closures": true}[way]; !ok {
			return nil, usageErrorf("--sharing takes auto or closures, not %q", way)
		}
	}
	if size := cmd.String("max-memory"); cmd.IsSet("max-memory") {
		bytes, ok := parseSize(size)
		if !ok {
			return nil, usageErrorf("--max-memory takes a size such as 256MiB, 2GiB or 500MB, not %q", size)
		}
		s.limitMemory(bytes)
	}
	switch threads := cmd.Uint64("threads"); {
	case threads > maxThreads:
		return nil, usageErrorf("--threads takes at most %d", maxThreads)
	case threads > 0:
		s.threads = int(threads)
	case cmd.IsSet("threads"):
		s.threads = ic.Cores()
	}
	return s, nil
}

func checkConflicts(cmd *cli.Command) error {
	for _, pair := range [][2]string{
		{"whnf", "collapse"}, {"whnf", "lines"}, {"whnf", "first"},
		{"quiet", "stats"}, {"json", "stats"}, {"json", "trace"}, {"json", "dump"}, {"silent", "trace"},
	} {
		if cmd.IsSet(pair[0]) && cmd.IsSet(pair[1]) {
			return usageErrorf("--%s and --%s contradict each other", pair[0], pair[1])
		}
	}
	return nil
}

// goal depends on the program, because -C means what it does in each language's
// first runtime.
func (s *settings) goal(program *ic.Program) ic.Goal {
	switch {
	case s.whnf:
		return ic.WeakHead
	case s.lines, s.collapse && program.Syntax() == ic.HVM4:
		return ic.Lines
	case s.collapse:
		return ic.Tree
	}
	return ic.NormalForm
}
