package parse

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPathsOfBothSystems(t *testing.T) {
	files := fstest.MapFS{"link": {Data: []byte("/far/away"), Mode: fs.ModeSymlink}}
	for _, c := range []struct{ includer, written, unix, windows string }{
		{"app/main", `lib\\a`, "app/lib/a", "app/lib/a"},
		{"app/main", `..\..\a`, "../a", "../a"},
		{"/main", "../../a", "/a", "/a"},
		{"main", "a/..", ".", "."},
		{"link/main", "../a", "/far/a", "a"},
		{`app\main`, "a", "a", "app/a"},
		{"app/main", `D:\lib\.\a`, "D:/lib/a", "D:/lib/a"},
		{`C:\app\main`, `..\..\a`, "C:/a", "C:/a"},
		{"C:main", "../a", "../a", "C:../a"},
		{`\\server\share\app\main`, `..\a`, "//server/share/a", "//server/share/a"},
		{"app/main", `\\server\share\..\a`, "//server/a", "//server/share/a"},
		{`\\?\C:\app\main`, "a", "//?/C:/app/a", "//?/C:/app/a"},
	} {
		for windows, want := range map[bool]string{false: c.unix, true: c.windows} {
			got, err := fileSystem{files, windows}.beside(c.includer, c.written)
			require.NoError(t, err)
			assert.Equal(t, want, got, "%+v", c)
		}
	}
}
