package parse

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Error is a fault in a program, or a warning about it.
type Error struct {
	File string
	// Line and Column count from 1, the latter in characters. Both are 0 for a
	// fault of the whole file.
	Line, Column  int
	Message, Hint string
	// Excerpt is two lines with no final newline: the source line, clipped if it
	// is long, and a caret under the place. It is empty if Line is 0.
	Excerpt string
	// Incomplete says that the input ended inside a term, so more could mend it.
	Incomplete bool
}

// Error is "FILE:LINE:COL: message", without the parts that are unknown.
func (e *Error) Error() string {
	if place := e.place(); place != "" {
		return place + ": " + e.Message
	}
	return e.Message
}

func (e *Error) place() string {
	switch {
	case e.Line == 0:
		return e.File
	case e.File == "":
		return fmt.Sprintf("%d:%d", e.Line, e.Column)
	}
	return fmt.Sprintf("%s:%d:%d", e.File, e.Line, e.Column)
}

// ErrorAt describes a fault at pos. It reads the file up to there, and is safe
// for concurrent use.
func (t *Tree) ErrorAt(pos Pos, message, hint string) *Error {
	if len(t.sources) == 0 {
		return &Error{Message: message, Hint: hint}
	}
	f := t.sources.find(pos)
	before, after, line := f.locate(pos)
	return &Error{
		File: f.name, Line: line, Column: utf8.RuneCountInString(before) + 1,
		Message: message, Hint: hint, Excerpt: excerpt(before, after),
	}
}

// clipWidth is the most characters shown of a name, or on one side of a caret.
const clipWidth = 48

func excerpt(before, after string) string {
	start := len(before)
	for range clipWidth {
		_, size := utf8.DecodeLastRuneInString(before[:start])
		start -= size
	}
	if start > 0 {
		before = "…" + before[start:]
	}
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, before)
	return strings.Map(printable, before+clip(after)) + "\n" + indent + "^"
}

// printable keeps a source's control characters from acting on a terminal.
func printable(r rune) rune {
	if r == '\t' || unicode.IsGraphic(r) {
		return r
	}
	return utf8.RuneError
}

func clip(text string) string {
	count := 0
	for offset := range text {
		if count++; count > clipWidth {
			return text[:offset] + "…"
		}
	}
	return text
}

// stop records the first error, and moves to the end of the text so that every
// rule in progress returns at once.
func (p *parser) stop(err *Error) {
	if p.err == nil {
		p.err = err
	}
	p.at = len(p.text)
}

func (p *parser) fail(pos Pos, message, hint string) {
	if p.err != nil {
		return
	}
	// An invisible character splits a name, so it is the likelier cause of any fault just before it.
	if name, fix, found := p.lookalike(); found {
		pos, message, hint, p.explained = p.pos(), "found "+name, fix, true
	}
	p.errPos = pos
	p.stop(p.tree.ErrorAt(pos, message, hint))
}

func (p *parser) failFile(name, message, hint string) {
	p.stop(&Error{File: name, Message: message, Hint: hint})
}

// expected fails at the next token, which is not the one wanted.
func (p *parser) expected(wanted, hint string) {
	if p.err != nil {
		return
	}
	if !p.done() {
		p.fail(p.pos(), "expected "+wanted+", found "+p.describeNext(), hint)
		return
	}
	end := p.base + Pos(len(strings.TrimRight(p.text, blanks)))
	p.fail(end, "expected "+wanted+", found the end of the input", hint)
	p.err.Incomplete = true
}

// unclosed fails for want of the character that closes what began at start.
func (p *parser) unclosed(closer byte, start Pos) {
	if p.err != nil {
		return
	}
	hint := "it would close what begins at " + p.placeOf(start)
	if text := p.text[start-p.base:]; closer == '"' && strings.Contains(restOfLine(text), "”") {
		hint += `; the curly quote ” (U+201D) does not, so replace it with "`
	}
	p.expected(quote(closer), hint)
}

func (p *parser) describeNext() string {
	if word := p.text[p.at:p.endOf(nameChar)]; word != "" {
		return "'" + clip(word) + "'"
	}
	r, _ := utf8.DecodeRuneInString(p.text[p.at:])
	if r > unicode.MaxASCII && !strings.ContainsRune(syntaxRunes, r) {
		return fmt.Sprintf("%q (%U)", r, r)
	}
	return fmt.Sprintf("%q", r)
}

// placeOf spells a position for a hint, with its file if that is another one.
func (p *parser) placeOf(pos Pos) string {
	at := p.tree.ErrorAt(pos, "", "")
	if at.File == p.name {
		at.File = ""
	}
	return at.place()
}

func quote(c byte) string { return fmt.Sprintf("%q", c) }
