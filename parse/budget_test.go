package parse_test

import (
	"context"
	"encoding/binary"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/parse"
)

// largeSources each fill another of the parser's tables or stacks.
func largeSources() map[string]string {
	const n = 200_000
	return map[string]string{
		"parentheses.ic":   nest("(", "1", ")", n),
		"lambdas.ic":       numbered("λx%[1]d.", n) + "1",
		"arguments.ic":     "(1" + strings.Repeat(" 1", n) + ")",
		"definitions.ic":   numbered("@d%[1]d = @d%[2]d\n", n) + "@d200000 = 1 1",
		"parentheses.hvm4": nest("(", "1", ")", n),
		"values.hvm4":      nest("!x = ", "1", "; x", n),
		"dups.hvm4":        numbered("!x%[1]d&Label%[1]d = 1;", n) + "1",
		"matches.hvm4":     "[" + strings.Repeat("λ{0:1;1:1;2:1},", n) + "]",
		"constants.hvm4":   "[" + numbered("@u%[1]d,", n) + "]",
	}
}

func parseWithin(budget *limit.Budget, source parse.Source) (*parse.Tree, error) {
	files := fstest.MapFS{"comment": plainFile(strings.Repeat("/", 3<<20))}
	return parse.Parse(parse.Options{Syntax: parse.SyntaxOf(source.Name), Budget: budget, FS: files}, source)
}

func TestTheBudgetCountsWhatATreeHolds(t *testing.T) {
	for name, text := range largeSources() {
		source := parse.Source{Name: name, Text: []byte(text)}
		_, err := parseWithin(limit.New(t.Context(), 2<<20), source)
		assert.ErrorIs(t, err, limit.ErrMemory, name)

		budget, before := limit.New(t.Context(), math.MaxInt64), memoryStats().HeapAlloc
		tree, err := parse.Parse(parse.Options{Syntax: parse.SyntaxOf(name), Budget: budget}, source)
		require.NoError(t, err, name)
		budget.Sweep()
		assert.Less(t, int64(memoryStats().HeapAlloc-before), budget.Held()+budget.Held()/10+256<<10, name)
		assert.Nil(t, tree.Budget)
	}
}

func TestTextCountsButClaimsNoTree(t *testing.T) {
	comment := "1 //" + strings.Repeat("語", 1<<20)
	for _, text := range []string{comment, utf16Text(binary.BigEndian, "\uFEFF"+comment), `#include "comment" 1`} {
		source := parse.Source{Name: "a.hvm4", Text: []byte(text)}
		_, err := parseWithin(limit.New(t.Context(), 5<<19), source)
		assert.ErrorIs(t, err, limit.ErrMemory)
		_, err = parseWithin(limit.New(t.Context(), 8<<20), source)
		assert.NoError(t, err)
	}
}

// countdown is a context that ends when it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestParsingPollsItsContext(t *testing.T) {
	for name, text := range largeSources() {
		_, err := parseWithin(limit.New(&countdown{t.Context(), 300}, math.MaxInt64), parse.Source{Name: name, Text: []byte(text)})
		assert.ErrorIs(t, err, context.Canceled, name)
	}
}
