package main

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

func writeProgram(t *testing.T, name, source string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(source), 0o666))
	return path
}

func leftSpine(n int) string { return "λf.(f" + strings.Repeat(" 1", n) + ")" }

func TestEverySubcommandBoundsItsLoading(t *testing.T) {
	path := writeProgram(t, "large.ic", leftSpine(200_000))
	for _, name := range []string{"run", "bench", "check", "trace", "debug", "draw", "repl"} {
		for outcome, flag := range map[string]string{"memory-limit": "--max-memory=2MB", "time-limit": "--timeout=1ns"} {
			got := runToEnd(t, exec.Command("ic", name, path, flag))
			assert.Equal(t, statusLimit, got.status, name, flag)
			assert.Empty(t, got.stdout, name, flag)
			assert.Contains(t, got.stderr, outcome+": stopped after 0 interactions", name)
		}
	}
}

func TestALineOfInputIsBoundedToo(t *testing.T) {
	for _, args := range [][]string{{"repl"}, {"debug", writeProgram(t, "a.ic", "1")}, {"run", "-"}} {
		command := exec.Command("ic", append(args, "--max-memory=2MB")...)
		command.Stdin = strings.NewReader(strings.Repeat(" ", 3<<20))
		got := runToEnd(t, command)
		assert.Equal(t, statusLimit, got.status, args)
		assert.Contains(t, got.stderr, "memory-limit", args)
	}
}

func TestTheProgramAndTheHeapShareOneLimit(t *testing.T) {
	const sum = "@sum = λ{0:0; λ&n. @sum(n-1) + n} @main = @sum(100000)"
	run := func(source string) ending {
		return runToEnd(t, exec.Command("ic", writeProgram(t, "a.hvm4", source), "-q", "--max-memory=24MB"))
	}
	assert.Equal(t, ending{stdout: "705082704\n"}, run(sum))
	assert.Regexp(t, `^ic: memory-limit: stopped after [1-9]`, run(sum+"//"+strings.Repeat("x", 11_500_000)).stderr)
}

func TestAResultThatCannotBePrintedLeavesNoTrace(t *testing.T) {
	program, err := ic.Compile("a.ic", leftSpine(10_000))
	require.NoError(t, err)
	machine := program.NewMachine(ic.Options{})
	defer machine.Close()
	term, err := machine.Run(t.Context())
	require.NoError(t, err)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()

	var text strings.Builder
	out := bufio.NewWriter(&text)
	assert.Error(t, newTextFormat(out).result(cancelled, term))
	object := newJSONFormat(out, false, 0)
	object.begin(ic.Lines)
	object.end(ic.Stats{}, object.result(cancelled, term))
	require.NoError(t, out.Flush())
	assert.Regexp(t, `^\{"results":\[\],"outcome":"interrupted",`, text.String())
}

func TestARunThatIsSlowToStopIsNotWaitedFor(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stalled, ended := make(chan struct{}), make(chan error)
	program, err := ic.Compile("a.ic", "1")
	require.NoError(t, err)
	var text strings.Builder
	out := bufio.NewWriter(&text)
	r := &runner{settings: &settings{first: 1, maxSteps: ic.NoStepLimit}, out: out, format: newTextFormat(out)}
	_, err = r.drive(ctx, program, ic.Options{}, func(_ context.Context, machine *ic.Machine) error {
		cancel()
		<-stalled
		ended <- r.printResults(t.Context(), machine)
		return nil
	})
	assert.Equal(t, ic.Interrupted, ic.OutcomeOf(err))

	close(stalled)
	assert.Error(t, <-ended)
	require.NoError(t, out.Flush())
	assert.Empty(t, text.String(), "an abandoned run prints nothing")
}
