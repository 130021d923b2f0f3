package parse

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

const hintInclude = `an include is written #include "file.hvm4", with a path relative to this file`

// include reads an #include if one is next, and then the file that it names,
// unless that was read before.
func (p *hvm4Parser) include() bool {
	pos, start := p.pos(), p.at
	if !p.seesText("#include") {
		return false
	}
	if p.advance(1); p.word() != "include" {
		p.at = start
		return false
	}
	name := p.includedName()
	if p.err != nil || p.includes[name] {
		return true
	}
	p.includes[name] = true
	text, err := p.readFile(name)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		p.fail(pos, fmt.Sprintf("cannot include %.200q: %v", name, err), hintInclude)
		return true
	}

	includer := p.scanner
	if p.open(Source{name, text}, true) {
		p.declarations()
		if !p.done() {
			p.expected("a definition or #include", "an included file has no main term")
		}
	}
	if p.err == nil {
		p.scanner = includer
	}
	return true
}

func (p *hvm4Parser) includedName() string {
	if p.peek() != '"' {
		p.expected("a file's name in quotes", hintInclude)
		return ""
	}
	name, _, closed := strings.Cut(p.text[p.at+1:], `"`)
	if !closed {
		p.fail(p.pos(), "the file's name has no closing quote", hintInclude)
		return ""
	}
	p.advance(len(name) + len(`""`))
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(path.Dir(p.name), name)
}

// readFile reads just enough of an oversized file to show that it is.
func (p *hvm4Parser) readFile(name string) ([]byte, error) {
	if p.opts.FS == nil {
		return nil, errors.New("this program is given no files to read")
	}
	if p.includesLeft--; p.includesLeft < 0 {
		return nil, fmt.Errorf("a program may include at most %d files", MaxIncludes)
	}
	f, err := p.opts.FS.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, int64(p.sizeLeft)+1))
}
