package parse_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ic/ic/parse"
)

func TestLookalikesAreNamedWhereverTheyStand(t *testing.T) {
	for character, want := range map[string][2]string{
		"\u00A0":  {"a no-break space (U+00A0)", "replace it with an ordinary space"},
		"\u2009":  {"a Unicode space (U+2009)", "replace it with an ordinary space"},
		"\u200B":  {"a zero-width space (U+200B)", "delete it"},
		"\u202E":  {"an invisible character (U+202E)", "delete it"},
		"\u2028":  {"a Unicode line separator (U+2028)", "replace it with an ordinary line break"},
		"\x07":    {"a control character (U+0007)", "delete it"},
		"\x1B[1m": {"a terminal's colour code", "delete it, up to its letter m, or save the text without colour"},
		"’":       {"a curly quote (U+2019)", "replace it with '"},
		"\u2011":  {"a Unicode dash (U+2011)", "replace it with -"},
		"（":       {"a full-width character (U+FF08)", "replace it with ("},
		"𝜆":       {"a mathematical lambda (U+1D706)", "replace it with λ"},
		"\u0430":  {"the letter '\u0430' (U+0430)", "a name has only ASCII letters, digits, _ and $"},
		"Î»":      {"Î», which is λ read in the wrong encoding", "replace it with λ, and save the file as UTF-8"},
	} {
		for syntax, text := range map[parse.Syntax]string{
			parse.IC:   "@id = λxs.xs @main = !&10{a,b} = (@id 12); ?a{0:(%log b);+:*;}",
			parse.HVM4: "@id = λxs. xs @main = !a&Lab = @id(12); λ{#Box: a₀; 10: %log([a₁])}",
		} {
			mustParse(t, syntax, text+" // "+character)
			column := 0
			for offset := range text {
				err := mustFail(t, syntax, text[:offset]+character+text[offset:])
				if column++; assert.Equal(t, "found "+want[0], err.Message, err.Excerpt) {
					assert.Equal(t, want[1], err.Hint)
					assert.Equal(t, column, err.Column)
				}
			}
		}
		mustParse(t, parse.HVM4, `"`+character+`"`)
	}
}
