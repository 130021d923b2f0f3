package graph_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/ic/ic/internal/graph"
)

func TestAgainstTheTransitiveClosure(t *testing.T) {
	const size = 9
	rapid.Check(t, func(t *rapid.T) {
		g, vertex := graph.New(nil, size), rapid.Int32Range(0, size-1)
		var reaches [size][size]bool
		for range rapid.IntRange(0, 2*size).Draw(t, "edges") {
			from, to := vertex.Draw(t, "from"), vertex.Draw(t, "to")
			g.Add(from, to)
			reaches[from][to] = true
		}
		for via := range size {
			reaches[via][via] = true
			for from := range size {
				for to := range size {
					reaches[from][to] = reaches[from][to] || reaches[from][via] && reaches[via][to]
				}
			}
		}
		components, sets := g.Components(), make([]uint64, size)
		for vertex := range sets {
			sets[vertex] = 1 << vertex
		}
		graph.Gather(g.Reversed().Extended(0), sets)
		for from := range size {
			marked := make([]bool, size)
			marked[from] = true
			g.Spread(marked)
			require.Equal(t, reaches[from][:], marked)
			for to := range size {
				require.Equal(t, reaches[from][to] && reaches[to][from], components[from] == components[to])
				require.False(t, reaches[from][to] && components[from] < components[to])
				require.Equal(t, reaches[to][from], sets[from]>>to&1 != 0)
			}
		}
	})
}
