package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ic/ic"
	"github.com/ic/ic/internal/limit"
)

// The names that messages give to sources that are not files.
const (
	stdinName = "<stdin>"
	termName  = "<term>"
)

var (
	errFolder   = errors.New("it is a folder")
	errTooLarge = fmt.Errorf("it is larger than %d MiB, the limit for a program", ic.MaxSourceSize>>20)
)

// load reads and compiles the file at path, where "-" is standard input.
func (s *settings) load(ctx context.Context, path string) (*ic.Program, error) {
	source, err := s.readSource(ctx, path)
	if err != nil {
		return nil, err
	}
	return s.compile(ctx, source)
}

// compile compiles sources, and reports their warnings.
func (s *settings) compile(ctx context.Context, sources ...ic.Source) (*ic.Program, error) {
	compiler := s.compiler
	program, err := await(ctx, 0, func() (*ic.Program, error) { return compiler.CompileContext(ctx, sources...) })
	if err != nil {
		return nil, err
	}
	for _, warning := range program.Warnings() {
		warn(warning)
	}
	return program, nil
}

// readSource reads the file at path, where "-" is standard input.
func (s *settings) readSource(ctx context.Context, path string) (ic.Source, error) {
	name := filepath.ToSlash(path)
	if path == "-" {
		name = stdinName
	}
	maxMemory := s.compiler.MaxMemory
	budget := limit.NewLazy(ctx, func() int64 {
		maxMemory = cmp.Or(maxMemory, ic.DefaultMaxMemory())
		return maxMemory
	})
	text, err := await(ctx, 0, func() ([]byte, error) { return readText(budget, path) })
	if err = asStop(err, 0); ic.OutcomeOf(err) == ic.Failed {
		err = &ic.Error{File: name, Message: "cannot read: " + withoutPath(err).Error()}
	}
	if err == nil && maxMemory != 0 {
		s.limitMemory(maxMemory)
	}
	return ic.Source{Name: name, Text: text}, err
}

func readText(budget *limit.Budget, path string) (text []byte, err error) {
	defer limit.Catch(&err)
	if path == "-" {
		return readBounded(budget, os.Stdin, 0)
	}
	file, size, err := openFile(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readBounded(budget, file, size)
}

// readBounded reads a source of at least size bytes, which is 0 for a pipe. Unlike
// io.ReadAll, it refuses an endless one before it has made a second copy.
func readBounded(budget *limit.Budget, r io.Reader, size int64) ([]byte, error) {
	var pieces [][]byte
	for read := int64(0); max(read, size) <= ic.MaxSourceSize; {
		piece := limit.Make[byte](budget, int(min(max(size-read, read/4)+bytes.MinRead, ic.MaxSourceSize+1-read)))
		n, err := io.ReadFull(r, piece)
		pieces, read = append(pieces, piece[:n]), read+int64(n)
		switch {
		case err == nil:
		case err != io.EOF && err != io.ErrUnexpectedEOF:
			return nil, err
		case len(pieces) == 1:
			return pieces[0], nil
		default:
			text := limit.Make[byte](budget, int(read))[:0]
			for _, piece := range pieces {
				text = append(text, piece...)
			}
			if clear(pieces); budget.Heavy() {
				budget.Sweep()
			}
			return text, nil
		}
	}
	return nil, errTooLarge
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
