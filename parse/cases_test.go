package parse_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic/parse"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// Each file of an archive in testdata is a case: a source, this line, and the
// tree or the error. The ending of its name selects the syntax.
const separator = "\n=>\n"

func caseOptions(syntax parse.Syntax) parse.Options {
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	return parse.Options{
		Syntax: syntax,
		Hosts:  map[string]int{"now": 0, "add": 2},
		FS: fstest.MapFS{
			"lib/one.hvm4":    file("#include \"two.hvm4\"\n@one = 1"),
			"lib/two.hvm4":    file("#include \"../lib/one.hvm4\"\n@two = 2"),
			"lib/twice.hvm4":  file("@a = 1\n@a = 2"),
			"lib/term.hvm4":   file("@a = 1\n2"),
			"lib/broken.hvm4": file("\n@a = λx. y"),
		},
	}
}

func archives(t testing.TB) map[string]*txtar.Archive {
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	all := map[string]*txtar.Archive{}
	for _, path := range paths {
		all[path], err = txtar.ParseFile(path)
		require.NoError(t, err)
	}
	return all
}

func TestCases(t *testing.T) {
	for path, archive := range archives(t) {
		for i, file := range archive.Files {
			t.Run(file.Name, func(t *testing.T) {
				source, want, _ := strings.Cut(string(file.Data), separator)
				opts := caseOptions(parse.SyntaxOf(file.Name))
				opts.Open = strings.HasPrefix(file.Name, "open ")
				tree, err := parse.Parse(opts, parse.Source{Name: "f", Text: []byte(source)})
				var got string
				if strings.Contains(path, "errors") {
					got = describeError(asError(t, err))
				} else {
					require.NoError(t, err)
					requireWellFormed(t, tree)
					got = describe(tree)
				}
				if *update {
					archive.Files[i].Data = []byte(source + separator + got)
				} else {
					assert.Equal(t, want, got)
				}
			})
		}
		if *update {
			require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o644))
		}
	}
}

func asError(t *testing.T, err error) *parse.Error {
	t.Helper()
	var parseErr *parse.Error
	require.ErrorAs(t, err, &parseErr)
	return parseErr
}

func FuzzIC(f *testing.F)   { fuzz(f, parse.IC) }
func FuzzHVM4(f *testing.F) { fuzz(f, parse.HVM4) }

func fuzz(f *testing.F, syntax parse.Syntax) {
	for _, archive := range archives(f) {
		for _, file := range archive.Files {
			if source, _, _ := strings.Cut(string(file.Data), separator); parse.SyntaxOf(file.Name) == syntax {
				f.Add([]byte(source), strings.HasPrefix(file.Name, "open "))
			}
		}
	}
	f.Fuzz(func(t *testing.T, text []byte, open bool) {
		opts := caseOptions(syntax)
		opts.Open = open
		tree, err := parse.Parse(opts, parse.Source{Name: "f", Text: text})
		if err != nil {
			assert.NotEmpty(t, asError(t, err).Hint)
			assert.Less(t, len(describeError(asError(t, err))), 4096)
		} else if len(tree.Nodes) < 10_000 { // checking large naturals would starve the fuzzer
			requireWellFormed(t, tree)
		}
	})
}
