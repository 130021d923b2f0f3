//go:build unix

package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	endlessLines = "@from = λn.&0{n,(@from +n)} (@from 0)"
	oneLineOnly  = "@spin = λn.?n{0:(@spin 1);+:λp.(@spin 1);} &0{7,(@spin 1)}"
	hugeResult   = "@deep = λn.?n{0:*;+:λp.λx.(x (@deep p));} (@deep 500000)"
	runaway      = "@grow = λn.?n{0:0;+:λp.+(@grow ++p);} (@grow 1)"
)

// process is an ic that is running. Its standard input never ends.
type process struct {
	command *exec.Cmd
	pipe    io.Closer
	stdout  *bufio.Reader
	stderr  bytes.Buffer
}

func nested(opening, innermost, closing string, depth int) string {
	return strings.Repeat(opening, depth) + innermost + strings.Repeat(closing, depth)
}

func startProcess(t *testing.T, args ...string) *process {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // so that a hang fails
	t.Cleanup(cancel)
	p := &process{command: exec.CommandContext(ctx, "ic", args...)}
	_, err := p.command.StdinPipe()
	require.NoError(t, err)
	stdout, err := p.command.StdoutPipe()
	require.NoError(t, err)
	p.pipe, p.stdout, p.command.Stderr = stdout, bufio.NewReader(stdout), &p.stderr
	require.NoError(t, p.command.Start())
	return p
}

func (p *process) awaitOutput(t *testing.T, want string) {
	t.Helper()
	got, err := p.stdout.Peek(len(want))
	require.NoError(t, err)
	require.Equal(t, want, string(got))
}

func (p *process) wait(t *testing.T) int {
	t.Helper()
	status, err := statusOf(p.command.Wait())
	require.NoError(t, err)
	return status
}

func (p *process) interrupt(t *testing.T) ending {
	t.Helper()
	require.NoError(t, p.command.Process.Signal(os.Interrupt))
	stdout, err := io.ReadAll(p.stdout)
	require.NoError(t, err)
	return ending{p.wait(t), string(stdout), p.stderr.String()}
}

func TestClosedPipeEndsTheRunQuietly(t *testing.T) {
	for first, args := range map[string][]string{
		"0\n1\n":     {"eval", endlessLines, "--lines"},
		`{"results"`: {"eval", endlessLines, "--lines", "--json"},
		"λ":          {"eval", hugeResult},
	} {
		p := startProcess(t, args...)
		p.awaitOutput(t, first)
		require.NoError(t, p.pipe.Close())
		assert.Equal(t, statusNormal, p.wait(t), args)
		assert.Empty(t, p.stderr.String(), args)
	}
}

func TestLineArrivesBeforeTheNextIsFoundAndCtrlCGivesStatistics(t *testing.T) {
	p := startProcess(t, "eval", oneLineOnly, "--lines")
	p.awaitOutput(t, "7\n")
	got := p.interrupt(t)
	assert.Equal(t, statusInterrupted, got.status)
	assert.Equal(t, "7\n", got.stdout)
	assert.Regexp(t, `^ic: interrupted: stopped after \d+ interactions\nWORK: [1-9]`, got.stderr)
}

func TestCtrlCLeavesWholeJSON(t *testing.T) {
	p := startProcess(t, "eval", endlessLines, "--lines", "--json")
	p.awaitOutput(t, `{"results":["0"`)
	got := p.interrupt(t)
	assert.Equal(t, statusInterrupted, got.status)
	var object struct {
		Outcome string
		Results []string
	}
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &object))
	assert.Equal(t, "interrupted", object.Outcome)
	assert.NotContains(t, object.Results, "")
}

func TestCtrlCWhileTheReaderStalls(t *testing.T) {
	p := startProcess(t, "eval", hugeResult)
	p.awaitOutput(t, "λ")
	require.NoError(t, p.command.Process.Signal(os.Interrupt))
	assert.Equal(t, statusInterrupted, p.wait(t))
	assert.Contains(t, p.stderr.String(), "WORK: ")
}

func TestCtrlCCutsAHugeResultShort(t *testing.T) {
	p := startProcess(t, "eval", hugeResult)
	p.awaitOutput(t, "λ")
	require.NoError(t, p.command.Process.Signal(os.Interrupt))
	printed := 0
	for piece := make([]byte, 4096); ; time.Sleep(time.Millisecond) { // a slow reader
		n, err := p.stdout.Read(piece)
		if printed += n; err != nil {
			break
		}
	}
	assert.Equal(t, statusInterrupted, p.wait(t))
	assert.Less(t, printed, 500000*len("λx.(x )"))
}

func TestASecondCtrlCEndsWhatTheFirstCannot(t *testing.T) {
	// The log fills a pipe that nobody reads, so no message can follow it.
	path := writeProgram(t, "a.hvm4", `@main = %log("`+strings.Repeat("x", 1<<20)+`")`)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // so that a hang fails
	defer cancel()
	command := exec.CommandContext(ctx, "ic", "draw", path, "--step=1000000000")
	log, err := command.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	_, err = log.Read(make([]byte, 1))
	require.NoError(t, err)
	go func() {
		for command.Process.Signal(os.Interrupt) == nil {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	command.Wait()
	require.NoError(t, ctx.Err())
	assert.False(t, command.ProcessState.Success())
}

func TestTimeoutWhileAwaitingInput(t *testing.T) {
	p := startProcess(t, "-", "--timeout", "50ms")
	assert.Equal(t, statusLimit, p.wait(t))
	assert.Contains(t, p.stderr.String(), "time-limit: stopped after 0 interactions")
}

func TestCtrlCWhileAwaitingInput(t *testing.T) {
	p := startProcess(t, "check", "../../examples/01_identity.ic", "-")
	p.awaitOutput(t, "../../examples/01_identity.ic: ok")
	got := p.interrupt(t)
	assert.Equal(t, statusInterrupted, got.status)
	assert.Contains(t, got.stderr, "interrupted")
}

func TestLittleAddressSpace(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux enforces ulimit -v")
	}
	// The test binary links the C library, whose threads reserve space of their own.
	binary := filepath.Join(t.TempDir(), "ic")
	require.Equal(t, ending{}, runToEnd(t, exec.Command("go", "build", "-buildvcs=false", "-o", binary, ".")))
	limited := func(args ...string) ending {
		const script = `ulimit -v 2000000 && exec "$0" "$@"`
		return runToEnd(t, exec.Command("sh", append([]string{"-c", script, binary, "-q"}, args...)...))
	}

	assert.Equal(t, ending{stdout: "1\n"}, limited("eval", "(λx.x 1)"))

	got := limited("eval", runaway)
	assert.Equal(t, statusLimit, got.status)
	assert.True(t, strings.HasPrefix(got.stderr, "ic: memory-limit"), got.stderr)
	assert.Empty(t, got.stdout)

	// With a limit that the system cannot grant, it is the system that refuses.
	got = limited(writeProgram(t, "deep.hvm4", nested("λ{0:", "1", "}", 2_000_000)), "--max-memory=100GB")
	assert.Equal(t, statusLimit, got.status)
	assert.True(t, strings.HasPrefix(got.stderr, "ic: memory-limit"), got.stderr)

	got = limited("/dev/zero")
	assert.Equal(t, statusError, got.status)
	assert.Contains(t, got.stderr, "larger than 256 MiB")
}
