package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/ic/ic"
)

// errAbandoned says that Ctrl-C ended a line.
var errAbandoned = errors.New("the line was abandoned")

// lineReader gives the lines of standard input, then [io.EOF].
type lineReader interface {
	readLine(prompt string) (string, error)
}

func newLineReader() (lines lineReader, interactive bool) {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
		return pipeReader{bufio.NewReader(os.Stdin)}, false
	}
	editor := &lineEditor{}
	editor.terminal = term.NewTerminal(&editor.console, "")
	return editor, true
}

// pipeReader shows no prompt.
type pipeReader struct{ in *bufio.Reader }

func (p pipeReader) readLine(string) (string, error) {
	line, err := p.in.ReadString('\n')
	if line != "" {
		return strings.TrimRight(line, "\r\n"), nil
	}
	return "", err
}

// lineEditor edits lines and keeps their history. The terminal is raw only while
// it reads, so at any other time Ctrl-C is a signal.
type lineEditor struct {
	terminal *term.Terminal
	console  console
}

func (e *lineEditor) readLine(prompt string) (string, error) {
	input := int(os.Stdin.Fd())
	cooked, err := term.MakeRaw(input)
	if err != nil {
		return "", err
	}
	defer term.Restore(input, cooked)
	if width, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
		e.terminal.SetSize(width, height)
	}
	e.terminal.SetPrompt(prompt)
	e.console.abandoned = false
	line, err := e.terminal.ReadLine()
	switch {
	case err == io.EOF:
		io.WriteString(os.Stdout, "\r\n")
	case e.console.abandoned:
		return "", errAbandoned
	}
	return line, err
}

// console turns Ctrl-C into Enter, since the editor would take it for the end of
// the input. It reads a byte at a time, so that it knows which line that ends.
type console struct{ abandoned bool }

func (c *console) Read(keys []byte) (int, error) {
	const ctrlC = 3
	n, err := os.Stdin.Read(keys[:min(len(keys), 1)])
	if n > 0 && keys[0] == ctrlC {
		keys[0], c.abandoned = '\r', true
	}
	return n, err
}

func (*console) Write(text []byte) (int, error) { return os.Stdout.Write(text) }

// cutWord splits a line into its first word and the rest.
func cutWord(line string) (word, rest string) {
	line = strings.TrimSpace(line)
	if end := strings.IndexAny(line, " \t"); end >= 0 {
		return line[:end], strings.TrimSpace(line[end:])
	}
	return line, ""
}

// unknownCommand is the error for a word that is none of names.
func unknownCommand(word string, names []string, help string) error {
	hint := help + " lists the commands"
	if name, found := closest(word, names); found {
		hint = "did you mean " + name + "?"
	}
	return &ic.Error{Message: fmt.Sprintf("there is no command %q", word), Hint: hint}
}

// errQuit ends a conversation.
var errQuit = errors.New("quit")

// converse gives each line to obey, until the input ends or nobody reads the
// output. Any other error ends that line only.
func converse(lines lineReader, prompt string, obey func(line string) error) error {
	for {
		line, err := lines.readLine(prompt)
		if err == nil {
			err = obey(line)
		} else if err != io.EOF && err != errAbandoned {
			return fmt.Errorf("cannot read standard input: %w", withoutPath(err))
		}
		if err == io.EOF || err == errQuit || isClosedPipe(err) {
			return nil
		}
		if err != errAbandoned {
			report(err)
		}
	}
}
