package compile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ic/ic/compile"
	"github.com/ic/ic/parse"
)

// BenchmarkTenThousandDefinitions compiles a chain of definitions down to code.
func BenchmarkTenThousandDefinitions(b *testing.B) {
	const count = 10_000
	var source strings.Builder
	for i := range count {
		fmt.Fprintf(&source, "@f%d = λ{0: λa. a; λ&n. λa. @f%d(n + 1, #P{a, n})}\n", i, i+1)
	}
	fmt.Fprintf(&source, "@f%d = λn. λa. n\n@main = @f0(1, 0)", count)
	b.ReportAllocs()
	for b.Loop() {
		tree, err := parse.Parse(parse.Options{Syntax: parse.HVM4}, parse.Source{Name: "chain", Text: []byte(source.String())})
		require.NoError(b, err)
		program, err := compile.Compile(nil, tree, false)
		require.NoError(b, err)
		code := program.Code(false)
		for shape := 0; shape < len(code.Tables().Shapes); shape++ {
			if tables := code.Tables(); strings.HasPrefix(tables.Shapes[shape].Name, "f") && tables.Shapes[shape].Size == 2 || tables.Shapes[shape].Name == "main" {
				require.NoError(b, code.Compile(nil, &tables.Targets[shape].Procs[0]))
			}
		}
	}
}
