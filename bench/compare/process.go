package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"
)

// A kind is a runtime: it decides the command line and what can be checked.
type kind string

const (
	kindIC        kind = "ic"
	kindReference kind = "ref"
	kindHVM4      kind = "hvm4"
)

// A contender is one side of a comparison.
type contender struct {
	kind  kind
	path  string
	flags []string
}

// A sample is one run of one contender.
type sample struct {
	output
	elapsed time.Duration
	peak    int64  // resident bytes; 0 where the system does not say
	fault   string // why the run did not finish, if it did not
}

func (c contest) arguments(side contender, p program) []string {
	var subcommand []string
	if c.byRate {
		subcommand = []string{"bench"}
	} else if side.kind != kindHVM4 {
		subcommand = []string{"run"}
	}
	return slices.Concat(subcommand, []string{p.file}, c.programFlags(p), side.flags)
}

// run returns an error only if it could not measure. A contender's failure is
// a finding, and goes in the sample.
func (c contest) run(ctx context.Context, side contender, p program) (sample, error) {
	// A file, since the reader of a pipe would compete for the processor.
	stdout, err := os.CreateTemp("", "compare")
	if err != nil {
		return sample{}, err
	}
	defer os.Remove(stdout.Name())
	defer stdout.Close()

	limited, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(limited, side.path, c.arguments(side, p)...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, &stderr, time.Second

	start := time.Now()
	err = cmd.Run()
	s := sample{elapsed: time.Since(start)}
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return s, context.Cause(ctx)
	case err != nil && limited.Err() != nil:
		s.fault = fmt.Sprintf("timed out after %v", c.timeout)
		return s, nil
	case errors.As(err, &exit):
		complaint, _, _ := bytes.Cut(decoration.ReplaceAll(stderr.Bytes(), nil), []byte("\n"))
		s.fault = fmt.Sprintf("failed (%v) %s", exit, clip(complaint))
		return s, nil
	case err != nil:
		return s, err
	}
	s.peak = peakResident(cmd.ProcessState)

	if _, err := stdout.Seek(0, io.SeekStart); err != nil {
		return s, err
	}
	if s.output, err = readOutput(stdout, c.renames()); err != nil {
		return s, err
	}
	// The peers print statistics after the result; ic, on standard error.
	statistics, err := readOutput(&stderr, false)
	s.work, s.mips = cmp.Or(s.work, statistics.work), cmp.Or(s.mips, statistics.mips)
	return s, err
}
