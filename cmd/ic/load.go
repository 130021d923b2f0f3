package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/ic/ic"
)

// The names that messages give to sources that are not files.
const (
	stdinName = "<stdin>"
	termName  = "<term>"
)

var errFolder = errors.New("it is a folder")

// load reads and compiles the file at path, where "-" is standard input.
func (s *settings) load(ctx context.Context, path string) (*ic.Program, error) {
	source, err := readSource(ctx, path)
	if err != nil {
		return nil, err
	}
	return s.compile(ctx, source)
}

// compile compiles sources, and reports their warnings.
func (s *settings) compile(ctx context.Context, sources ...ic.Source) (*ic.Program, error) {
	// Go's collector knows nothing of resource limits, and a large program's tables
	// are enough to meet one.
	if slices.ContainsFunc(sources, func(source ic.Source) bool { return len(source.Text) > 1<<20 }) {
		debug.SetMemoryLimit(ic.DefaultMaxMemory())
	}
	program, err := await(ctx, 0, func() (*ic.Program, error) { return s.compiler.Compile(sources...) })
	if err != nil {
		return nil, err
	}
	for _, warning := range program.Warnings() {
		warn(warning)
	}
	return program, nil
}

// readSource reads the file at path, where "-" is standard input.
func readSource(ctx context.Context, path string) (ic.Source, error) {
	name := filepath.ToSlash(path)
	if path == "-" {
		name = stdinName
	}
	return await(ctx, 0, func() (ic.Source, error) {
		text, err := readText(path)
		if err != nil {
			return ic.Source{}, &ic.Error{File: name, Message: "cannot read: " + withoutPath(err).Error()}
		}
		return ic.Source{Name: name, Text: text}, nil
	})
}

func readText(path string) ([]byte, error) {
	if path == "-" {
		return readBounded(os.Stdin, 0)
	}
	file, size, err := openFile(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readBounded(file, size)
}

// readBounded reads a source of at least size bytes, which is 0 for a pipe. Unlike
// io.ReadAll, it refuses an endless one before it has made a second copy.
func readBounded(r io.Reader, size int64) ([]byte, error) {
	var pieces [][]byte
	for read := int64(0); max(read, size) <= ic.MaxSourceSize; {
		piece := make([]byte, min(max(size, read/4)+bytes.MinRead, ic.MaxSourceSize+1-read))
		n, err := io.ReadFull(r, piece)
		pieces, read = append(pieces, piece[:n]), read+int64(n)
		switch {
		case err == nil:
		case err != io.EOF && err != io.ErrUnexpectedEOF:
			return nil, err
		case len(pieces) == 1:
			return pieces[0], nil
		default:
			return bytes.Join(pieces, nil), nil
		}
	}
	return nil, fmt.Errorf("it is larger than %d MiB, the limit for a program", ic.MaxSourceSize>>20)
}

func openFile(path string) (file *os.File, size int64, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if info.IsDir() {
		return nil, 0, errFolder
	}
	file, err = os.Open(path)
	return file, info.Size(), err
}

// withoutPath is the bare cause of a failed call on a file.
func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
