package main

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
)

// hostFiles serves #include. Unlike os.DirFS, it takes paths that are absolute or
// that climb. The parser asks it about links, and about which paths are one file.
type hostFiles struct{}

var _ interface {
	fs.StatFS
	fs.ReadLinkFS
} = hostFiles{}

func (hostFiles) Open(name string) (fs.File, error) {
	file, _, err := openFile(filepath.FromSlash(name))
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (hostFiles) Stat(name string) (fs.FileInfo, error)  { return os.Stat(filepath.FromSlash(name)) }
func (hostFiles) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(filepath.FromSlash(name)) }
func (hostFiles) ReadLink(name string) (string, error)   { return os.Readlink(filepath.FromSlash(name)) }

// interruptibleFiles gives up on a file that blocks, such as a pipe, when ctx ends.
// The REPL needs it because it cannot leave the parser waiting: that would go on
// to use the definitions while the next entry does.
type interruptibleFiles struct {
	hostFiles
	ctx context.Context
}

func (f interruptibleFiles) Open(name string) (fs.File, error) {
	file, err := await(f.ctx, 0, func() (fs.File, error) { return f.hostFiles.Open(name) })
	if err == nil {
		context.AfterFunc(f.ctx, func() { file.Close() })
	}
	return file, err
}
