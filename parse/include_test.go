package parse_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic/parse"
)

// everyPathFS serves one text under any name, and notes the names.
type everyPathFS struct {
	text   string
	opened []string
}

func (e *everyPathFS) Open(name string) (fs.File, error) {
	e.opened = append(e.opened, name)
	return fstest.MapFS{"f": {Data: []byte(e.text)}}.Open("f")
}

func TestIncludePaths(t *testing.T) {
	files := &everyPathFS{}
	text := `#include "../../up" #include "/abs/./x" #include "main" #include "./a" #include "b/../a" 1`
	_, err := parse.Parse(parse.Options{Syntax: parse.HVM4, FS: files}, parse.Source{Name: "./dir/main", Text: []byte(text)})
	require.NoError(t, err)
	assert.Equal(t, []string{"../up", "/abs/x", "dir/a"}, files.opened)

	assert.EqualError(t, mustFail(t, parse.HVM4, `#include "a"`),
		`f0:1:1: cannot include "a": this program is given no files to read`)
}

func TestIncludeLimit(t *testing.T) {
	var text strings.Builder
	for i := range parse.MaxIncludes + 1 {
		fmt.Fprintf(&text, "#include \"%d\"\n", i)
	}
	_, err := parse.Parse(parse.Options{Syntax: parse.HVM4, FS: &everyPathFS{}}, parse.Source{Text: []byte(text.String())})
	assert.EqualError(t, err, `10001:1: cannot include "10000": a program may include at most 10000 files`)
}

func plainFile(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }

func link(target string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
}

func parseIncluding(files fs.FS, text string) (*parse.Tree, error) {
	return parse.Parse(parse.Options{Syntax: parse.HVM4, FS: files, NoMain: true}, parse.Source{Name: "app/main", Text: []byte(text)})
}

func TestIncludesThroughLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip(`Windows takes ".." out of a path as text`)
	}
	memory := fstest.MapFS{
		"app/main":       plainFile("@wrong = 0"),
		"app/base":       plainFile("@base = 0"),
		"app/lib":        link("../pkg/lib"),
		"app/again":      link("lib"),
		"app/alias":      link("lib/one"),
		"app/self":       link("."),
		"pkg/base":       plainFile("#!/usr/bin/env ic\n@base = 1"),
		"pkg/lib/one":    plainFile("@one = 1"),
		"pkg/lib/climbs": plainFile(`#include "../base"`),
	}
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, memory))
	for _, files := range []fs.FS{memory, os.DirFS(folder)} {
		for text, want := range map[string]string{
			`#include "lib/climbs"`:    "@base = 1\n",
			`#include "again/../base"`: "@base = 1\n",
			`#include "lib\..\base"`:   "@base = 1\n",
			`#include "self/main"`:     "",
			// Were the file read again, it would define @one twice.
			`#include "lib/one" @one = 2 #include "again/one" #include "alias" #include "../pkg/lib/one"`: "@one = 2\n",
		} {
			tree, err := parseIncluding(files, text)
			require.NoError(t, err, text)
			assert.Equal(t, want, describe(tree), text)
		}
	}

	require.NoError(t, os.Link(filepath.Join(folder, "pkg/lib/one"), filepath.Join(folder, "app/hard")))
	require.NoError(t, os.Symlink(filepath.Join(folder, "pkg/lib"), filepath.Join(folder, "app/absolute")))
	tree, err := parseIncluding(os.DirFS(folder), `#include "absolute/one" @one = 2 #include "hard" #include "lib/one"`)
	require.NoError(t, err)
	assert.Equal(t, "@one = 2\n", describe(tree))

	require.NoError(t, os.Symlink("loop", filepath.Join(folder, "app/loop")))
	_, err = parseIncluding(os.DirFS(folder), `#include "loop/../base"`)
	assert.EqualError(t, err, `app/main:1:1: cannot include "loop/../base": too many levels of symbolic links`)
}

func TestOversizedIncludes(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "huge"), nil, 0o666))
	require.NoError(t, os.Truncate(filepath.Join(folder, "huge"), parse.MaxSourceSize))
	_, err := parseIncluding(os.DirFS(folder), `#include "../huge"`)
	assert.ErrorContains(t, err, "larger than 256 MiB")
	_, err = parseIncluding(os.DirFS(folder), `#include "`+strings.Repeat("a/", parse.MaxIncludePath)+`"`)
	assert.ErrorContains(t, err, "at most 4096 bytes")
}
