package arena_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ic/ic/internal/arena"
)

func TestSlicesAreZeroAndApart(t *testing.T) {
	var a arena.Of[int]
	for range 2 {
		var all [][]int
		for n := range 200 {
			s := a.Make(n)
			require.Equal(t, make([]int, n), s)
			for i := range s {
				s[i] = n
			}
			all = append(all, append(s, n))
		}
		for n, s := range all {
			require.Equal(t, slices.Repeat([]int{n}, n+1), s)
		}
		a.Reset()
	}
}
