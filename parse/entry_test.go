package parse_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic/parse"
)

// prompt enters texts one after another.
type prompt struct {
	parse.Definitions
	opts parse.Options
}

func (p *prompt) try(text string) (*parse.Tree, error) {
	return p.Enter(p.opts, parse.Source{Name: "in", Text: []byte(text)})
}

func (p *prompt) enter(t *testing.T, text string) *parse.Tree {
	t.Helper()
	tree, err := p.try(text)
	require.NoError(t, err)
	return tree
}

func TestAnEntryHasOnlyWhatItReaches(t *testing.T) {
	for _, syntax := range []parse.Syntax{parse.IC, parse.HVM4} {
		p := prompt{opts: parse.Options{Syntax: syntax}}
		for _, text := range []string{"@a = 1 @unused = 0", "\n\n@b = λx.@a @c = @b", "@a = @c", "@main = 1"} {
			assert.Nil(t, p.enter(t, text))
		}
		tree := p.enter(t, "@b")
		requireWellFormed(t, tree)
		assert.Equal(t, "@b = (lam x.0 @a)\n@a = @c\n@c = @b\n@b\n", describe(tree))
		assert.EqualError(t, tree.ErrorAt(tree.Defs[2].Pos, "m", ""), "in:3:12: m")

		_, err := p.try("@a = 2 unused")
		assert.Equal(t, "did you mean @unused?", asError(t, err).Hint)
		assert.Equal(t, describe(tree), describe(p.enter(t, "@b")), "an entry with a fault defines nothing")
		assert.Equal(t, "@a = 3\n@b = (lam x.0 @a)\n@b\n", describe(p.enter(t, "@a = 3 @b")))
		assert.Equal(t, "@a = 3\n@a\n", describe(p.enter(t, "@a")))
		assert.Equal(t, 5, p.Len())

		p.opts.Syntax = parse.IC + parse.HVM4 - syntax
		_, err = p.try("1")
		assert.ErrorContains(t, err, "not in the language")
	}
}

func TestUndefinedNamesInEntries(t *testing.T) {
	var p prompt
	p.enter(t, "@double = 1")
	_, err := p.try("@a = @doubel")
	assert.Equal(t, "did you mean @double?", asError(t, err).Hint)

	p = prompt{opts: parse.Options{Syntax: parse.HVM4}}
	p.enter(t, "@a = @later")
	assert.Len(t, p.enter(t, "@a").Warnings, 1)
	p.enter(t, "@later = 1")
	assert.Equal(t, "@a = @later\n@later = 1\n@a\n", describe(p.enter(t, "@a")))
}

func TestEachEntryReadsItsIncludesAnew(t *testing.T) {
	files := fstest.MapFS{}
	p := prompt{opts: parse.Options{Syntax: parse.HVM4, FS: files}}
	for _, text := range []string{"@a = 1", "@a = 2"} {
		files["lib"] = plainFile(text)
		p.enter(t, `#include "lib"`)
		delete(files, "lib")
		assert.Equal(t, text+"\n@a\n", describe(p.enter(t, "@a")))
	}
}

func memoryStats() (stats runtime.MemStats) {
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats
}

func TestAnEntryCostsNoMoreAfterManyOthers(t *testing.T) {
	var p prompt
	p.enter(t, "@d0 = 1")
	cost := func(n int) float64 {
		return testing.AllocsPerRun(10, func() {
			p.enter(t, fmt.Sprintf("@last = @d%d", n))
			p.enter(t, "@d0")
		})
	}
	early := cost(0)
	for i := range 5000 {
		p.enter(t, fmt.Sprintf("@d%d = λx.(@d%d x)", i+1, i))
	}
	assert.InDelta(t, early, cost(5000), 4)
}

func TestReplacedDefinitionsAreFreed(t *testing.T) {
	const size, entries = 1 << 20, 20
	var p prompt
	before := memoryStats().HeapAlloc
	for i := range entries {
		p.enter(t, fmt.Sprintf("@d%d = 1 // %s", i, strings.Repeat("x", size)))
		assert.Greater(t, p.Size(), int64(size))
		p.enter(t, fmt.Sprintf("@user%d = @d%[1]d @d%[1]d", i))
		p.enter(t, fmt.Sprintf("@d%d = 2", i))
	}
	assert.Less(t, memoryStats().HeapAlloc, before+2*size)
	assert.Less(t, p.Size(), int64(size))
	assert.Equal(t, 2*entries, p.Len())
}
