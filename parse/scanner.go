package parse

import "strings"

// scanner is a place in a file. Consuming a token also skips the white space and
// comments after it, so peek always sees the first byte of a token.
type scanner struct {
	file
	at int
}

// blanks are the characters of white space.
const blanks = " \t\r\n"

// class is a set of kinds of byte.
type class uint8

const (
	letter class = 1 << iota
	digit
	sigil // _ and $
	space

	nameChar = letter | digit | sigil
)

var classes = func() (table [256]class) {
	for c := 'a'; c <= 'z'; c++ {
		table[c], table[c-'a'+'A'] = letter, letter
	}
	for c := '0'; c <= '9'; c++ {
		table[c] = digit
	}
	table['_'], table['$'] = sigil, sigil
	table[' '], table['\t'], table['\r'], table['\n'] = space, space, space, space
	return table
}()

func (s *scanner) pos() Pos   { return s.base + Pos(s.at) }
func (s *scanner) done() bool { return s.at >= len(s.text) }

// peek is the next byte, or 0 at the end.
func (s *scanner) peek() byte { return s.peekAt(0) }

func (s *scanner) peekAt(ahead int) byte {
	if i := s.at + ahead; uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	return 0
}

func (s *scanner) sees(set class) bool { return classes[s.peek()]&set != 0 }

func (s *scanner) seesText(token string) bool { return strings.HasPrefix(s.text[s.at:], token) }

// endOf is the offset at which a run of bytes in set ends.
func (s *scanner) endOf(set class) int {
	text, end := s.text, s.at
	for end < len(text) && classes[text[end]]&set != 0 {
		end++
	}
	return end
}

// advance consumes a token of the given size.
func (s *scanner) advance(size int) {
	if s.at += size; s.at < len(s.text) && (s.text[s.at] <= ' ' || s.text[s.at] == '/') {
		s.skipBlanks()
	}
}

func (s *scanner) skipBlanks() {
	for s.at = s.endOf(space); s.peek() == '/' && s.peekAt(1) == '/'; s.at = s.endOf(space) {
		s.at += len(restOfLine(s.text[s.at:]))
	}
}

// accept consumes c if it is next.
func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.advance(1)
	return true
}

func (s *scanner) acceptText(token string) bool {
	if !s.seesText(token) {
		return false
	}
	s.advance(len(token))
	return true
}

// word consumes a run of the characters of names.
func (s *scanner) word() string {
	word := s.text[s.at:s.endOf(nameChar)]
	s.advance(len(word))
	return word
}
