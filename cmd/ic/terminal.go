package main

import (
	"os"

	"golang.org/x/term"
)

// colour is the parameter of a terminal's "select graphic rendition" sequence.
type colour string

const (
	bold   colour = "1"
	faint  colour = "2"
	red    colour = "31"
	yellow colour = "33"
	cyan   colour = "36"
)

// palette colours text, or, if false, leaves it plain.
type palette bool

func paletteFor(file *os.File) palette {
	return palette(os.Getenv("NO_COLOR") == "" && isTerminal(file))
}

func (p palette) paint(c colour, text string) string {
	if !p || text == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// isTerminal reports whether file is a terminal that understands escape sequences.
func isTerminal(file *os.File) bool {
	return os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd())) && enableEscapes(file)
}
