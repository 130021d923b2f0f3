package main

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/term"
)

// lineEditor edits lines and keeps their history. The terminal is raw only while
// it reads, so at any other time Ctrl-C is a signal.
type lineEditor struct {
	terminal *term.Terminal
	console  console
	restore  func() // nil until the first line
}

func newLineEditor() *lineEditor {
	editor := &lineEditor{console: console{in: bufio.NewReader(os.Stdin)}}
	editor.terminal = term.NewTerminal(&editor.console, "")
	return editor
}

func (e *lineEditor) readLine(prompt string) (line string, err error) {
	input := int(os.Stdin.Fd())
	if e.restore == nil {
		if e.restore, err = holdInput(input); err != nil {
			return "", err
		}
	}
	held, err := term.MakeRaw(input)
	if err != nil {
		return "", err
	}
	defer term.Restore(input, held)
	if width, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
		e.terminal.SetSize(width, height)
	}
	e.terminal.SetPrompt(prompt)
	e.console.fault = nil
	if line, err = e.terminal.ReadLine(); err == io.EOF {
		io.WriteString(os.Stdout, "\r\n")
	}
	return line, cmp.Or(err, e.console.fault)
}

func (e *lineEditor) close() {
	if e.restore != nil {
		e.restore()
	}
}

// console stands between the terminal and the editor, which would lose input:
//   - It drops tabs, and all past 4,096 characters, unless they are marked as pasted.
//     So all text is given those marks.
//   - It drops U+FFFD and bytes that are not UTF-8. So they are a fault of the line.
//   - It takes Ctrl-C for the end of the input. So that becomes Enter, and a fault.
//
// A read never goes past a key that is not text, so a fault belongs to the line in hand.
type console struct {
	in      *bufio.Reader
	keys    bytes.Buffer // for the editor to read
	afterCR bool
	fault   error
}

const (
	ctrlC     = 3
	escape    = 27
	backspace = 127

	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
)

func (c *console) Read(keys []byte) (int, error) {
	for c.keys.Len() == 0 {
		if err := c.next(); err != nil {
			return 0, err
		}
	}
	return c.keys.Read(keys)
}

// next passes on a key, or as much text as has arrived.
func (c *console) next() error {
	key, _, err := c.in.ReadRune()
	if err != nil {
		return err
	}
	afterCR := c.afterCR
	switch c.afterCR = key == '\r'; {
	case isText(key):
		c.in.UnreadRune()
		c.text()
	case key == escape:
		return c.sequence()
	case key == ctrlC:
		c.keys.WriteByte('\r')
		c.fault = errAbandoned
	case key != '\n' || !afterCR:
		c.keys.WriteRune(key)
	}
	return nil
}

func isText(key rune) bool { return key == '\t' || key >= ' ' && key != backspace }

func (c *console) text() {
	c.keys.WriteString(pasteStart)
	for c.in.Buffered() > 0 {
		key, _, _ := c.in.ReadRune()
		if !isText(key) {
			c.in.UnreadRune()
			break
		}
		if key == utf8.RuneError {
			key, c.fault = '?', errGarbled
		}
		c.keys.WriteRune(key)
	}
	c.keys.WriteString(pasteEnd)
}

// sequence passes on the rest of a key such as an arrow, which the editor takes to
// end at a letter or a tilde. Whatever else follows Escape is a key of its own.
func (c *console) sequence() error {
	const longest = 32
	for sequence := []byte{escape}; len(sequence) < longest; {
		b, err := c.in.ReadByte()
		if err != nil {
			return err
		}
		if b <= ' ' || b >= backspace || len(sequence) == 1 && b != '[' && b != 'O' {
			return c.in.UnreadByte()
		}
		sequence = append(sequence, b)
		if len(sequence) > 2 && (b == '~' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z') {
			if key := string(sequence); key != pasteStart && key != pasteEnd { // the terminal's own marks
				sequence[1] = '[' // some terminals send O for it
				c.keys.Write(sequence)
			}
			break
		}
	}
	return nil
}

// Write shows a tab as a space, because the editor counts one column for it.
func (*console) Write(text []byte) (int, error) {
	return os.Stdout.Write(bytes.ReplaceAll(text, []byte("\t"), []byte(" ")))
}
