package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/ic/ic"
	"github.com/ic/ic/internal/limit"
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

func (s *settings) newLineReader() (lines lineReader, interactive bool) {
	if isTerminal(os.Stdin) && isTerminal(os.Stdout) {
		return newLineEditor(), true
	}
	return plainReader{bufio.NewReader(os.Stdin), term.IsTerminal(int(os.Stdin.Fd())), s.memoryLimit}, false
}

// plainReader shows no prompt, and leaves any editing to the system.
type plainReader struct {
	in         *bufio.Reader
	isTerminal bool
	maxMemory  func() int64
}

// fullTerminalLine is the size, with its newline, at which Linux drops the rest of a line.
const fullTerminalLine = 4096

func (p plainReader) readLine(string) (string, error) {
	line, err := p.readBounded()
	switch {
	case len(line) == 0:
		return "", asStop(err, 0)
	case p.isTerminal && len(line) == fullTerminalLine:
		return "", errCut
	}
	return strings.TrimRight(string(line), "\r\n"), nil
}

// readBounded reads a line, and leaves memory for the copies that are made of it.
func (p plainReader) readBounded() (_ []byte, err error) {
	defer limit.Catch(&err)
	budget := limit.NewLazy(context.Background(), func() int64 { return p.maxMemory() / 4 })
	for line := []byte(nil); len(line) <= ic.MaxSourceSize; {
		piece, err := p.in.ReadSlice('\n')
		if line = append(limit.Room(budget, line, len(piece)), piece...); err != bufio.ErrBufferFull {
			return line, err
		}
	}
	return nil, errTooLarge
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
