package stringify

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
)

// The control characters that have an escape, and the letter of each.
const (
	escapable     = "\n\t\r\x00"
	escapeLetters = "ntr0"
)

func isBuiltin(t uint64, shape uint32) bool {
	return ic32.Head(t) == ic32.MakeExt(ic32.Ctr, shape, 0)
}

// constructor starts on a Ctr, as a natural, character, string or list if it is one.
func (p *Printer) constructor(f frame) frame {
	switch ic32.Ext(f.term) {
	case ic32.ShapeZer, ic32.ShapeSuc:
		return p.natural(f)
	case ic32.ShapeNil:
		return f.with("[]")
	case ic32.ShapeCon:
		return p.list(f)
	}
	if char, ok := p.character(f.term); ok {
		p.put("'")
		p.text = appendEscaped(p.text, char, '\'')
		return f.with("'")
	}
	p.putShapeName("#", f.term)
	if p.arity(f.term) == 0 {
		return f.with("{}")
	}
	return f.with("{" + field + moreFields + "}")
}

func (p *Printer) natural(f frame) frame {
	t, count := f.term, uint32(0)
	for ; isBuiltin(t, ic32.ShapeSuc); t = p.fieldOf(t, 0) {
		p.Budget.Tick()
		count++
	}
	p.putNumber(count)
	if isBuiltin(t, ic32.ShapeZer) {
		return f.with("n")
	}
	return f.on(t, "n+"+whole)
}

// list looks down the chain of #CON once, to choose a notation for all of it.
func (p *Printer) list(f frame) frame {
	p.quoted = p.quoted[:0]
	end, isString := f.term, true
	for ; isBuiltin(end, ic32.ShapeCon); end = p.fieldOf(end, 1) {
		if p.Budget.Tick(); isString {
			var char rune
			if char, isString = p.character(p.fieldOf(end, 0)); isString {
				p.quoted = appendEscaped(limit.Room(p.Budget, p.quoted, utf8.UTFMax), char, '"')
			}
		}
	}
	if !isBuiltin(end, ic32.ShapeNil) {
		return f.with(first + moreLinks)
	}
	if !isString {
		return f.with("[" + first + moreElements + "]")
	}
	p.put(`"`)
	for rest := p.quoted; len(rest) > 0 && p.flowing(); {
		n := min(len(rest), p.flushAt-len(p.text))
		p.text, rest = append(p.text, rest[:n]...), rest[n:]
	}
	return f.with(`"`)
}

// character is the code in a #CHR, if it can stand between quotes.
func (p *Printer) character(t uint64) (rune, bool) {
	if !isBuiltin(t, ic32.ShapeChr) {
		return 0, false
	}
	code := p.fieldOf(t, 0)
	char := rune(code)
	return char, ic32.KindOf(code) == ic32.Num && utf8.ValidRune(char) &&
		(' ' <= char && char <= '~' || !unicode.IsControl(char) || strings.ContainsRune(escapable, char))
}

func appendEscaped(dst []byte, char, quote rune) []byte {
	switch {
	case char == quote, char == '\\':
		return append(dst, '\\', byte(char))
	case char < ' ':
		return append(dst, '\\', escapeLetters[strings.IndexRune(escapable, char)])
	default:
		return utf8.AppendRune(dst, char)
	}
}
