package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const repository = "../.."

// snippet is a fenced block of a page.
type snippet struct{ language, text string }

func readFromRepository(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(repository, name))
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func snippetsOf(t *testing.T, page string) (snippets []snippet) {
	t.Helper()
	fenced := regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	for _, block := range fenced.FindAllStringSubmatch(readFromRepository(t, page), -1) {
		snippets = append(snippets, snippet{block[1], block[2]})
	}
	require.NotEmpty(t, snippets)
	return snippets
}

// TestManualSnippets follows each page as a reader would. An ic or hvm4 block is a
// file, named by the comment on its first line. A console block is commands with
// their output. In an sh block, the commands that run ic must succeed.
func TestManualSnippets(t *testing.T) {
	for _, page := range []string{"README.md", "docs/tutorial.md", "docs/language.md", "docs/hvm4.md", "docs/sharing.md"} {
		t.Run(page, func(t *testing.T) {
			folder := t.TempDir()
			require.NoError(t, os.CopyFS(filepath.Join(folder, "examples"), os.DirFS(filepath.Join(repository, "examples"))))
			for _, s := range snippetsOf(t, page) {
				switch s.language {
				case "ic", "hvm4":
					name := regexp.MustCompile(`^// (\S+)\n`).FindStringSubmatch(s.text)
					require.NotNil(t, name, "a program begins with its file's name:\n%s", s.text)
					require.NoError(t, os.WriteFile(filepath.Join(folder, name[1]), []byte(s.text), 0o666))
				case "console":
					checkTranscript(t, folder, s.text)
				case "sh":
					for _, line := range regexp.MustCompile(`(?m)^(?:ic|go run \./cmd/ic) ([^#\n]*)`).FindAllStringSubmatch(s.text, -1) {
						got := runLine(t, folder, line[1])
						assert.Zero(t, got.status, "%s\n%s", line[0], got.stderr)
					}
				default:
					assert.Equal(t, "text", s.language, "nothing checks this block:\n%s", s.text)
				}
			}
		})
	}
}

// checkTranscript wants standard output and then standard error after each
// command. A line of three dots stands for any lines.
func checkTranscript(t *testing.T, folder, transcript string) {
	t.Helper()
	exchanges := regexp.MustCompile(`(?m)^\$ ic `).Split(transcript, -1)
	require.Empty(t, exchanges[0], "a transcript begins with a command")
	for _, exchange := range exchanges[1:] {
		arguments, shown, _ := strings.Cut(exchange, "\n")
		want := strings.ReplaceAll(regexp.QuoteMeta(shown), regexp.QuoteMeta("...\n"), `(?:.*\n)*`)
		got := runLine(t, folder, arguments)
		assert.Regexp(t, "^"+want+"$", got.stdout+got.stderr, "ic %s", arguments)
	}
}

// runLine runs ic on arguments that are words, or text in single quotes.
func runLine(t *testing.T, folder, arguments string) ending {
	t.Helper()
	command := exec.Command("ic")
	command.Dir = folder
	for _, word := range regexp.MustCompile(`'[^']*'|\S+`).FindAllString(arguments, -1) {
		command.Args = append(command.Args, strings.Trim(word, "'"))
	}
	return runToEnd(t, command)
}

func TestEmbeddingPageQuotesTheExamples(t *testing.T) {
	examples := strings.ReplaceAll(readFromRepository(t, "example_test.go"), "\n\t", "\n")
	for _, s := range snippetsOf(t, "docs/embedding.md") {
		assert.True(t, strings.Contains(examples, s.text), "example_test.go does not have:\n%s", s.text)
	}
}
