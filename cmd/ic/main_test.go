package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic/internal/oracle"
)

// commands are the names under which this binary is on the PATH.
var commands = map[string]func(){"ic": main}

func TestMain(m *testing.M) { testscript.Main(m, commands) }

func TestTranscripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
	})
}

// expectStatus is "status N COMMAND...", which runs a command that must exit with N.
func expectStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N COMMAND...")
	}
	status, err := statusOf(ts.Exec(args[1], args[2:]...))
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, not %s", status, args[0])
	}
}

func statusOf(err error) (int, error) {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), nil
	}
	return 0, err
}

// ending is all that a finished process leaves.
type ending struct {
	status         int
	stdout, stderr string
}

func runToEnd(t *testing.T, command *exec.Cmd) ending {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	status, err := statusOf(command.Run())
	require.NoError(t, err)
	return ending{status, stdout.String(), stderr.String()}
}

func TestEdgeCases(t *testing.T) {
	cases, err := oracle.LoadCases("../../internal/suite/testdata/conformance/edges.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, cases)
	for _, c := range cases {
		t.Run(c.Area+"/"+c.Name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "case.ic")
			require.NoError(t, os.WriteFile(path, []byte(c.Source), 0o666))
			got := runToEnd(t, exec.Command("ic", append([]string{"run", path}, c.Flags...)...))
			assert.Equal(t, c.Exit, got.status, got.stderr)
			assert.Equal(t, c.Stdout, strings.TrimSuffix(got.stdout, "\n"))
			if c.Work != nil {
				assert.Contains(t, got.stderr, "WORK: "+strconv.Itoa(*c.Work)+" interactions\n")
			}
			for _, part := range c.Stderr {
				assert.Contains(t, strings.ReplaceAll(got.stderr, path, "case.ic"), part)
			}
		})
	}
}

func TestExamples(t *testing.T) {
	flagsLine, commentMark := regexp.MustCompile(`(?m)^// flags:(.*)$`), regexp.MustCompile(`(?m)^// ?`)
	entries, err := os.ReadDir("../../examples")
	require.NoError(t, err)
	require.NotEmpty(t, entries)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".md" {
			continue
		}
		t.Run(entry.Name(), func(t *testing.T) {
			path := filepath.Join("../../examples", entry.Name())
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			_, output, found := strings.Cut(string(text), "// output:\n")
			require.True(t, found, "an example ends with its output")
			args := []string{path, "-q"}
			if flags := flagsLine.FindSubmatch(text); flags != nil {
				args = append(args, strings.Fields(string(flags[1]))...)
			}
			want := ending{stdout: commentMark.ReplaceAllString(output, "")}
			assert.Equal(t, want, runToEnd(t, exec.Command("ic", args...)))
		})
	}
}
