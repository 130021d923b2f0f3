package parse

import (
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ic/ic/internal/limit"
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
	if !p.spendSize(source.Name, int64(len(source.Text))) {
		return false
	}
	text, err := decode(p.tree.Budget, source.Text)
	if err != nil {
		p.failFile(source.Name, "cannot decode the text: "+err.Error(), hintEncoding)
		return false
	}
	p.scanner = scanner{file: p.addFile(file{name: source.Name, text: text, included: included})}
	p.checkText()
	p.reserve(len(text))
	if p.seesText("#!") { // the line that tells a shell how to run the file
		p.at = len(restOfLine(text))
	}
	p.advance(0)
	return p.err == nil
}

func (p *parser) spendSize(name string, size int64) bool {
	if size > int64(p.sizeLeft) {
		p.failFile(name, fmt.Sprintf("the program is larger than %d MiB", MaxSourceSize>>20),
			"the limit counts every source and included file")
		return false
	}
	p.sizeLeft -= int(size)
	return true
}

// addFile gives a file the positions that follow those of the last.
func (p *parser) addFile(f file) file {
	f.base = 0
	if files := p.tree.sources; len(files) > 0 {
		last := files[len(files)-1]
		f.base = last.base + Pos(len(last.text)) + 1
	}
	p.tree.sources = limit.Push(p.tree.Budget, p.tree.sources, f)
	return f
}

// pieceSize is how much text is decoded or checked between two polls of the budget.
const pieceSize = 64 << 10

// decode makes one copy of a source, as UTF-8 with no byte-order mark.
func decode(budget *limit.Budget, source []byte) (string, error) {
	var text strings.Builder
	decoder, piece := unicode.BOMOverride(transform.Nop), make([]byte, min(len(source)+utf8.UTFMax, pieceSize))
	for {
		budget.Poll()
		written, read, err := decoder.Transform(piece, source, true)
		if source = source[read:]; text.Len()+written > text.Cap() { // at first, and if UTF-16 expands
			budget.Charge(2*text.Cap() + written + len(source))
			text.Grow(written + len(source))
		}
		if text.Write(piece[:written]); err != transform.ErrShortDst {
			return text.String(), err
		}
	}
}

const hintEncoding = "save the file as UTF-8, or as UTF-16 with a byte-order mark"

// checkText refuses what is not text. The scanner relies on that, for it takes a NUL
// to mean the end of the input.
func (p *parser) checkText() {
	if strings.IndexByte(p.text, 0) >= 0 {
		p.failFile(p.name, "this is a binary file, not text: it has NUL bytes", hintEncoding)
		return
	}
	for start, end := 0, 0; start < len(p.text); start = end {
		p.tree.Budget.Poll()
		for end = min(start+pieceSize, len(p.text)); end < len(p.text) && !utf8.RuneStart(p.text[end]); {
			end++
		}
		if !utf8.ValidString(p.text[start:end]) {
			p.failEncoding(start)
			return
		}
	}
}

// failEncoding fails at the first byte from offset on that is not UTF-8.
func (p *parser) failEncoding(offset int) {
	for {
		r, size := utf8.DecodeRuneInString(p.text[offset:])
		if r == utf8.RuneError && size == 1 {
			p.fail(p.base+Pos(offset), fmt.Sprintf("invalid UTF-8: byte 0x%02X", p.text[offset]), hintEncoding)
			return
		}
		offset += size
	}
}
