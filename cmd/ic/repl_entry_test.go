package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALongEntryIsParsedFewTimesAndAsSoonAsItEnds(t *testing.T) {
	for _, c := range []struct{ first, middle, last string }{
		{"(@f", "  a // )", "b) // ("},
		{"[", `')' ''' '\'' ")\"" 1`, `'[', "(" ]`},
		{"@a =", "!x = 1;", "*"},
		{"`", "(text", "`"},
	} {
		var e entry
		parsed := 0
		for _, line := range slices.Concat([]string{c.first}, slices.Repeat([]string{c.middle}, 100_000)) {
			if e.add(line) {
				parsed += len(e.text)
			}
		}
		assert.Less(t, parsed, 2*len(e.text)+shortEntry*shortEntry/4, c.middle)
		assert.True(t, e.add(c.last), c.last)
	}
}
