// Hvm4suite runs the tests of an HVM4 checkout through ic.
//
//	hvm4suite [-flags FLAGS] [-timeout DURATION] IC CHECKOUT
//
// It prints each failure with a diff, then the totals, and exits with status 1
// if any test failed. The tests run where they lie, and nothing is written to
// the checkout.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

func main() {
	extra := flag.String("flags", "", "further `flags` for ic, such as -T4")
	timeout := flag.Duration("timeout", 30*time.Second, "limit on one test")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: hvm4suite [options] IC CHECKOUT")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() != 2 {
		flag.Usage()
		os.Exit(2)
	}

	r := runner{ic: flag.Arg(0), flags: strings.Fields(*extra), timeout: *timeout}
	failed, err := r.runAll(filepath.Join(flag.Arg(1), "test"))
	if err != nil {
		fmt.Fprintln(os.Stderr, "hvm4suite:", err)
	}
	if err != nil || failed > 0 {
		os.Exit(1)
	}
}

type runner struct {
	ic      string
	flags   []string
	timeout time.Duration
}

func (r runner) runAll(folder string) (failed int, err error) {
	tests, err := loadTests(os.DirFS(folder))
	if err != nil {
		return 0, fmt.Errorf("%s: %w", folder, err)
	}
	for _, t := range tests {
		complaint, err := r.run(t, filepath.Join(folder, t.file))
		if err != nil {
			return failed, err
		}
		if complaint != "" {
			failed++
			fmt.Printf("FAIL %s\n%s\n", strings.Join(append([]string{t.file}, t.flags...), " "), complaint)
		}
	}
	fmt.Printf("%d passed, %d failed\n", len(tests)-failed, failed)
	return failed, nil
}

// run says what is wrong with the test's outcome: nothing if it passes.
func (r runner) run(t test, file string) (complaint string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), r.timeout)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, r.ic, slices.Concat([]string{file}, t.flags, r.flags)...)
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second

	stdout, err := cmd.Output()
	var exit *exec.ExitError
	switch {
	case err != nil && ctx.Err() != nil:
		return fmt.Sprintf("timed out after %v\n", r.timeout), nil
	case err != nil && !errors.As(err, &exit):
		return "", err
	}
	return t.check(cmd.ProcessState.ExitCode(), string(stdout), stderr.String()), nil
}
