package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func init() { commands["peak-of-ic"] = printPeak }

// printPeak runs ic, and prints the most bytes that it had resident. It is a process
// of its own, because Linux counts a parent's peak in its child's.
func printPeak() {
	command := exec.Command("ic", os.Args[1:]...)
	command.Stderr = os.Stderr
	command.Run()
	fmt.Print(int64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) << 10)
	os.Exit(command.ProcessState.ExitCode())
}

func TestTheProcessKeepsToItsMemory(t *testing.T) {
	const limit = 60_000_000
	peak := func(t *testing.T, args ...string) (int, ending) {
		got := runToEnd(t, exec.Command("peak-of-ic", append(args, "--max-memory="+strconv.Itoa(limit))...))
		bytes, err := strconv.Atoi(got.stdout)
		require.NoError(t, err)
		return bytes, got
	}
	idle, _ := peak(t, "eval", "1")
	for _, c := range []struct{ phase, name, source, flags string }{
		{"parsing", "a.hvm4", nested("#A{", "1", "}", 2_000_000), "run"},
		{"typing", "a.hvm4", "[" + strings.Repeat("#A{1},", 300_000) + "1]", "check"},
		{"compiling", "a.ic", "@f = λn." + nested("?n{0:0;+:λn.", "n", ";}", 100_000) + " (@f 3)", "run"},
		{"literals", "a.hvm4", "4900000n", "run"},
		{"reducing", "a.ic", runaway, "run"},
		{"collapsing", "a.ic", "@t = λn.?n{0:1;+:λp.&1{(@t p),(@t p)};} (@t 40)", "run --lines"},
		{"printing", "a.ic", "@deep = λn.?n{0:*;+:λp.λx.(x (@deep p) 1);} (@deep 400000)", "run"},
		{"knots", "a.ic", "@deep = λn.?n{0:*;+:λp.λx.(x (@deep p) 1);} {$y,{λ$y.0,(@deep 400000)}}", "run"},
		{"tracing", "a.ic", runaway, "trace --from=1000000000"},
		{"drawing", "a.ic", leftSpine(100_000), "draw --max-nodes=1000000"},
	} {
		t.Run(c.phase, func(t *testing.T) {
			bytes, got := peak(t, append(strings.Fields(c.flags), writeProgram(t, c.name, c.source))...)
			assert.Contains(t, []int{statusNormal, statusLimit}, got.status, got.stderr)
			assert.Less(t, bytes-idle, limit+limit/10)
		})
	}
}
