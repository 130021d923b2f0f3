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

// The faults of one line, after which the next can be read.
var (
	errAbandoned = errors.New("the line was abandoned") // by Ctrl-C
	errGarbled   = &ic.Error{Message: "the line has bytes that are not UTF-8", Hint: "set the terminal's encoding to UTF-8"}
	errCut       = &ic.Error{Message: "the terminal has cut this line short", Hint: "break it into shorter lines, or put it in a file"}
)

// lineReader gives the lines of standard input, then [io.EOF].
type lineReader interface {
	readLine(prompt string) (string, error)
	// close gives the terminal back as it was.
	close()
}

func newLineReader() (lines lineReader, interactive bool) {
	if isTerminal(os.Stdin) && isTerminal(os.Stdout) {
		return newLineEditor(), true
	}
	return plainReader{bufio.NewReader(os.Stdin), term.IsTerminal(int(os.Stdin.Fd()))}, false
}

// plainReader shows no prompt, and leaves any editing to the system.
type plainReader struct {
	in         *bufio.Reader
	isTerminal bool
}

// fullTerminalLine is the size, with its newline, at which Linux drops the rest of a line.
const fullTerminalLine = 4096

func (p plainReader) readLine(string) (string, error) {
	line, err := p.in.ReadString('\n')
	switch {
	case line == "":
		return "", err
	case p.isTerminal && len(line) == fullTerminalLine:
		return "", errCut
	}
	return strings.TrimRight(line, "\r\n"), nil
}

func (plainReader) close() {}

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

// errQuit is what a command returns to end the REPL or the debugger.
var errQuit = errors.New("quit")

// converse gives each line to obey, until the input ends or the output
// fails. Any other error ends that line only.
func converse(lines lineReader, prompt string, obey func(line string) error) error {
	defer lines.close()
	for {
		line, err := lines.readLine(prompt)
		if err == nil {
			err = obey(line)
		} else if err != io.EOF && err != errAbandoned && err != errGarbled && err != errCut {
			return fmt.Errorf("cannot read standard input: %w", withoutPath(err))
		}
		if err == io.EOF || err == errQuit || isClosedPipe(err) {
			return nil
		}
		if isOutputError(err) {
			return err
		}
		if err != errAbandoned {
			report(err)
		}
	}
}
