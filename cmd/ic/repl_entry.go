package main

import "strings"

// entry is the lines of an input so far. Only the parser knows whether they are
// finished, but to ask it after each line would take quadratic time. So a long
// entry is not parsed while it is plainly unfinished, except each time that it has
// doubled, which finds a mistake that no further line could mend.
type entry struct {
	text   []byte
	parsed int // the size of the text when it was last parsed

	depth int  // the brackets that are open
	quote byte // that of an open string or character
	last  byte // of the last token
}

// shortEntry is the size up to which an entry is parsed after every line.
const shortEntry = 4096

// add takes a line, and reports whether the entry is now to be parsed.
func (e *entry) add(line string) (parse bool) {
	if e.text != nil {
		e.text = append(e.text, '\n')
	}
	e.text = append(e.text, line...)
	e.scan(line)
	if len(e.text) > shortEntry && len(e.text) < 2*e.parsed && e.isUnfinished() {
		return false
	}
	e.parsed = len(e.text)
	return true
}

func (e *entry) isUnfinished() bool {
	const neverLast = ";.,=+-/%^<>&|~!?"
	return e.depth > 0 || e.quote != 0 || strings.IndexByte(neverLast, e.last) >= 0
}

func (e *entry) scan(line string) {
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case e.quote != 0 && c == '\\':
			i++
		case e.quote != 0:
			if c == e.quote {
				e.quote = 0
			}
		case strings.HasPrefix(line[i:], "//"):
			return
		case strings.HasPrefix(line[i:], "'''"):
			i, e.last = i+2, c
		case c == '"' || c == '`' || c == '\'':
			e.quote, e.last = c, c
		case c > ' ':
			if e.last = c; c == '(' || c == '[' || c == '{' {
				e.depth++
			} else if c == ')' || c == ']' || c == '}' {
				e.depth--
			}
		}
	}
}
