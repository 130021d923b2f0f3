package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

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
	program, err := await(ctx, 0, func() (*ic.Program, error) { return s.compiler.Compile(sources...) })
	if err != nil {
		return nil, err
	}
	reportWarnings(program)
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

// readText reads just enough of an oversized source for the compiler to refuse it.
func readText(path string) ([]byte, error) {
	const enough = ic.MaxSourceSize + 1
	if path == "-" {
		return io.ReadAll(io.LimitReader(os.Stdin, enough))
	}
	file, size, err := openFile(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size == 0 { // perhaps a pipe or a device
		return io.ReadAll(io.LimitReader(file, enough))
	}
	text := bytes.NewBuffer(make([]byte, 0, min(size, enough)+bytes.MinRead))
	_, err = text.ReadFrom(io.LimitReader(file, enough))
	return text.Bytes(), err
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

// hostFiles serves #include. Unlike os.DirFS, it takes paths that are absolute or
// that climb.
type hostFiles struct{}

func (hostFiles) Open(name string) (fs.File, error) {
	file, _, err := openFile(filepath.FromSlash(name))
	if err != nil {
		return nil, err
	}
	return file, nil
}

// withoutPath is the bare cause of a failed call on a file.
func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
