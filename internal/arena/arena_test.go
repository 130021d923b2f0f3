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
		for n := 1; n < 200; n++ {
			s := a.Make(n)
			require.Equal(t, make([]int, n), s)
			for i := range s {
				s[i] = n
			}
			all = append(all, append(s, n))
		}
		for i, s := range all {
			n := i + 1
			require.Equal(t, slices.Repeat([]int{n}, n+1), s)
		}
		a.Reset()
	}
}
