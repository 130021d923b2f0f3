package reduce

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic/compile"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/parse"
)

// walk names the kinds in a switch, since that is faster than the table's sets.
func TestWalkAgreesWithTheTableOfKinds(t *testing.T) {
	tree, err := parse.Parse(parse.Options{}, parse.Source{Name: "zero", Text: []byte("0")})
	require.NoError(t, err)
	program, err := compile.Compile(nil, tree, false)
	require.NoError(t, err)
	for kind := range ic32.Sup {
		if !(ic32.Eliminators | ic32.Inert | ic32.Values&^closures).Has(kind) {
			continue
		}
		x := NewWide(program, Settings{}).wide
		require.NoError(t, x.Start(nil))
		term := x.Node(ic32.Make[uint64](kind, 0), eraWord, eraWord, eraWord)
		x.head = term
		x.Push(holeWord)
		stop, _ := walk[sequential](x)
		assert.Equal(t, ic32.Eliminators.Has(kind), x.Stack[x.Top-1] == term, "%v is a frame", kind)
		assert.Equal(t, ic32.Inert.Has(kind), stop == atOther, "%v is stuck", kind)
	}
}
