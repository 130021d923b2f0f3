package parse

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/ic/ic/internal/limit"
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
	written := p.includedName()
	if p.err != nil {
		return true
	}
	p.tree.Budget.Poll()
	source, isNew, err := p.readIncluded(written)
	if err != nil {
		p.tree.Budget.Poll() // the end of the context may be why the read failed
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		p.at = start // so that the fault is not blamed on what follows
		p.fail(pos, fmt.Sprintf("cannot include %.200q: %v", source.Name, err), hintInclude)
	}
	if p.err != nil || !isNew {
		return true
	}

	includer := p.scanner
	if p.open(source, true) {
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
	if !closed || strings.ContainsAny(name, lineEnds) {
		pos := p.pos()
		if curly := strings.Index(restOfLine(p.text[p.at:]), "”"); curly >= 0 {
			p.at += curly // where fail names it
		}
		p.fail(pos, "the file's name has no closing quote", hintInclude)
		return ""
	}
	p.advance(len(name) + len(`""`))
	return name
}

// readIncluded reads the file that the present one names, unless it is not new.
// The source has a name even after an error.
func (p *hvm4Parser) readIncluded(written string) (source Source, isNew bool, err error) {
	source.Name = written
	files := fileSystem{p.opts.FS, onWindows}
	switch {
	case files.FS == nil:
		return source, false, errors.New("this program is given no files to read")
	case len(written) > MaxIncludePath:
		return source, false, fmt.Errorf("a path may have at most %d bytes", MaxIncludePath)
	}
	name, err := files.beside(p.name, written)
	if err != nil {
		return source, false, err
	}
	source.Name = name
	p.read.addGiven(p.tree.Budget, files)
	if !p.read.addPath(p.tree.Budget, files, name) {
		return source, false, nil
	}
	f, err := files.Open(name)
	if err != nil {
		return source, false, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || !p.read.addFile(info) {
		return source, false, err
	}
	if p.includesLeft--; p.includesLeft < 0 {
		return source, false, fmt.Errorf("a program may include at most %d files", MaxIncludes)
	}
	source.Text, err = p.readText(f, info.Size())
	return source, true, err
}

// readText reads a file of at least size bytes, which is 0 for a pipe.
func (p *hvm4Parser) readText(f io.Reader, size int64) ([]byte, error) {
	var text []byte
	for max(size, int64(len(text))) <= int64(p.sizeLeft) {
		p.tree.Budget.Poll()
		text = limit.Room(p.tree.Budget, text, max(int(size)-len(text), 0)+1)
		n, err := f.Read(text[len(text):min(cap(text), len(text)+16*pieceSize)])
		if text = text[:len(text)+n]; err == io.EOF {
			return text, nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("the program would be larger than %d MiB", MaxSourceSize>>20)
}

// readFiles are the files that a program has read. Paths tell them apart in any
// file system. Where the operating system's own identity of a file is known, it
// also sees through hard links, letter case, and relative beside absolute paths.
type readFiles struct {
	// given names the sources that have not been looked up yet. That waits for an
	// #include, because most programs have none.
	given []string
	paths map[string]bool
	infos map[stamp][]fs.FileInfo
}

// stamp narrows down the files to compare, since an identity cannot be a map's key.
type stamp struct{ size, modified int64 }

func (r *readFiles) addGiven(budget *limit.Budget, files fileSystem) {
	if r.paths == nil {
		r.paths, r.infos = map[string]bool{}, map[stamp][]fs.FileInfo{}
	}
	for _, given := range r.given {
		given = files.slashed(given)
		name, err := files.beside(given, path.Base(given))
		if err != nil {
			continue
		}
		r.addPath(budget, files, name)
		// fs.Stat would fall back on opening it, which blocks if it is a pipe that has been read.
		if statFS, ok := files.FS.(fs.StatFS); ok {
			if info, err := statFS.Stat(name); err == nil {
				r.addFile(info)
			}
		}
	}
	r.given = nil
}

// addPath reports whether a path is new, both as it is and with its links followed.
func (r *readFiles) addPath(budget *limit.Budget, files fileSystem, name string) bool {
	if r.paths[name] {
		return false
	}
	target := files.withoutLinks(name)
	isNew := !r.paths[target]
	budget.Charge(2*mapEntrySize + len(name) + len(target))
	r.paths[name], r.paths[target] = true, true
	return isNew
}

// addFile reports whether a file is new, as far as the operating system knows.
func (r *readFiles) addFile(info fs.FileInfo) bool {
	if !os.SameFile(info, info) {
		return true // it is not one of the system's
	}
	key := stamp{info.Size(), info.ModTime().UnixNano()}
	if slices.ContainsFunc(r.infos[key], func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
		return false
	}
	r.infos[key] = append(r.infos[key], info)
	return true
}
