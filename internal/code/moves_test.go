package code

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestScheduledMovesActAsOne(t *testing.T) {
	// Every way to fill slots 1 to 4 from slots 0 to 5.
	const sources, first, count, spare = 6, 1, 4, 6
	for choice := range uint32(sources * sources * sources * sources) {
		slots := []uint32{0, 1, 2, 3, 4, 5, spare}
		want := slices.Clone(slots)
		var moves []Move
		for to := uint32(first); to < first+count; to, choice = to+1, choice/sources {
			moves, want[to] = append(moves, Move{choice % sources, to}), choice%sources
		}
		for _, move := range schedule(slices.Clone(moves), spare) {
			slots[move.To] = slots[move.From]
		}
		require.Equal(t, want[:spare], slots[:spare], moves)
	}
}
