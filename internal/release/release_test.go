//go:build unix

package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestArchiveRunsAnExampleElsewhere(t *testing.T) {
	out := t.TempDir()
	archive, err := release("../..", runtime.GOOS+"/"+runtime.GOARCH, out)
	require.NoError(t, err)
	output, err := exec.Command("tar", "-xzf", archive, "-C", out).CombinedOutput()
	require.NoError(t, err, "%s", output)

	folder := filepath.Join(out, "ic-"+runtime.GOOS+"-"+runtime.GOARCH)
	assert.FileExists(t, filepath.Join(folder, "docs", "command.md"))
	run := exec.Command("./ic", "-C2", "examples/09_endless_choice.ic")
	run.Dir = folder
	output, err = run.Output()
	require.NoError(t, err)
	assert.Equal(t, "0\n2\n", string(output))
}

func TestZipHoldsTheFiles(t *testing.T) {
	var packed bytes.Buffer
	require.NoError(t, packZip(&packed, fstest.MapFS{"ic/docs/a.md": {Data: []byte("text")}}))
	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	require.NoError(t, err)
	text, err := fs.ReadFile(archive, "ic/docs/a.md")
	require.NoError(t, err)
	assert.Equal(t, "text", string(text))
}

func TestBadTargets(t *testing.T) {
	_, err := release("../..", "linux", t.TempDir())
	assert.ErrorContains(t, err, "OS/ARCH")
	_, err = release("../..", "linux/abacus", t.TempDir())
	assert.ErrorContains(t, err, "unsupported GOOS/GOARCH")
}
