package parse

import (
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// file is a decoded source. Its positions run from base to base+len(text),
// which is its end.
type file struct {
	name     string
	text     string
	base     Pos
	included bool
}

// sources lists a tree's files in the order of their positions.
type sources []file

// find returns the file that holds pos.
func (s sources) find(pos Pos) *file {
	return &s[sort.Search(len(s), func(i int) bool { return s[i].base > pos })-1]
}

// locate returns the text of pos's line on either side of it, and the line's number.
func (f *file) locate(pos Pos) (before, after string, line int) {
	offset := min(pos-f.base, Pos(len(f.text)))
	before, after = f.text[:offset], f.text[offset:]
	line = 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	return before[strings.LastIndexAny(before, lineEnds)+1:], restOfLine(after), line
}

// lineEnds end a line alone, or as the pair.
const lineEnds = "\r\n"

func restOfLine(text string) string {
	if end := strings.IndexAny(text, lineEnds); end >= 0 {
		return text[:end]
	}
	return text
}

// open decodes a source and moves to its first token. It reports whether all is well.
func (p *parser) open(source Source, included bool) bool {
	if len(source.Text) > p.sizeLeft {
		p.failFile(source.Name, fmt.Sprintf("the program is larger than %d MiB", MaxSourceSize>>20),
			"the limit counts every source and included file")
		return false
	}
	p.sizeLeft -= len(source.Text)
	decoded, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(source.Text))
	if err != nil {
		p.failFile(source.Name, "cannot decode the text: "+err.Error(), hintEncoding)
		return false
	}

	f := file{name: source.Name, text: decoded, included: included}
	if files := p.tree.sources; len(files) > 0 {
		last := files[len(files)-1]
		f.base = last.base + Pos(len(last.text)) + 1
	}
	p.tree.sources = append(p.tree.sources, f)
	p.scanner = scanner{file: f}
	p.checkText()
	p.reserve(len(f.text))
	p.advance(0)
	return p.err == nil
}

const hintEncoding = "save the file as UTF-8, or as UTF-16 with a byte-order mark"

// checkText refuses what is not text. The scanner relies on there being no NUL.
func (p *parser) checkText() {
	if strings.IndexByte(p.text, 0) >= 0 {
		p.failFile(p.name, "this is a binary file, not text: it has NUL bytes", hintEncoding)
		return
	}
	if utf8.ValidString(p.text) {
		return
	}
	for offset, r := range p.text {
		if r == utf8.RuneError && !strings.HasPrefix(p.text[offset:], string(utf8.RuneError)) {
			p.fail(p.base+Pos(offset), fmt.Sprintf("invalid UTF-8: byte 0x%02X", p.text[offset]), hintEncoding)
			return
		}
	}
}
