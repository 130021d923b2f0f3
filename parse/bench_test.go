package parse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ic/ic/parse"
)

// numbered repeats a format, in which %[1]d is a count and %[2]d the next.
func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func BenchmarkParse(b *testing.B) {
	for _, c := range []struct {
		name string
		text func(n int) string
	}{
		{"definitions.ic", func(n int) string {
			return numbered("@def%[2]d = λf.λn.!&1{f0,f1} = f; ?n{0:(f0 λx.x);+:λpred.(f1 (@def%[1]d +pred));}\n", n/8) + "@def0 = 1 @def0"
		}},
		{"binders.ic", func(n int) string { return "λx0." + numbered("!x%[2]d = (x%[1]d 1);\n", n) + "1" }},
		{"floating dups.ic", func(n int) string { return numbered("! &0{a%[1]d,b%[1]d} = a%[2]d;\n", n) + fmt.Sprintf("λa%d.1", n) }},
		{"deep.ic", func(n int) string { return "λf.λx." + nest("(f ", "x", ")", n) }},
		{"definitions.hvm4", func(n int) string {
			return numbered("@map%[2]d = λ&f. λ{[]: []; <>: λhead,tail. f(head + 1) <> @map%[1]d(f, #Pair{tail, 2})}\n", n/8) + "1"
		}},
		{"binders.hvm4", func(n int) string { return "λx0." + numbered("!x%[2]d = x%[1]d(1);\n", n) + "1" }},
		{"deep.hvm4", func(n int) string { return "λ&f,x." + nest("f(", "x", ")", n) }},
		{"list.hvm4", func(n int) string { return "[" + numbered("%[1]d, ", n) + "]" }},
	} {
		for _, n := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", c.name, n), func(b *testing.B) { benchmarkParse(b, c.name, c.text(n)) })
		}
	}
	b.Run("tiny", func(b *testing.B) { benchmarkParse(b, "tiny.ic", "(λx.x 1)") })
}

func benchmarkParse(b *testing.B, name, text string) {
	source := parse.Source{Name: name, Text: []byte(text)}
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		_, err := parse.Parse(parse.Options{Syntax: parse.SyntaxOf(name)}, source)
		require.NoError(b, err)
	}
}
