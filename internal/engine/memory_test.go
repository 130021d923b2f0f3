package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic/compile"
	"github.com/ic/ic/parse"
)

// pausedInCollection keeps a long list alive while it makes others, until a collection pauses.
func pausedInCollection(t *testing.T) *Engine {
	const source = `
		@to = λ{0: []; λ&n. n <> @to(n - 1)}
		@sum = λ{[]: λs. s; <>: λh, t, s. !!next = s + h; @sum(t, next)}
		@main = !&kept = @to(500000); @sum(kept, 0) + @sum(@to(3000000), 0) + @sum(kept, 0)`
	tree, err := parse.Parse(parse.Options{Syntax: parse.HVM4}, parse.Source{Name: "sum", Text: []byte(source)})
	require.NoError(t, err)
	program, err := compile.Compile(nil, tree, false)
	require.NoError(t, err)
	e := New(program, Config{MaxBytes: 64 << 20})
	t.Cleanup(e.Close)
	for e.collection == nil {
		state, err := e.Run(1 << 20)
		require.NoError(t, err)
		require.Less(t, state, Found, "no collection paused")
	}
	return e
}

func finish(t *testing.T, e *Engine) uint32 {
	for {
		state, err := e.Run(1 << 20)
		require.NoError(t, err)
		if state == Found {
			view, term := e.Result()
			return uint32(view.Resolve(term))
		}
	}
}

const sum = uint32((500000*500001 + 3000000*3000001/2) % (1 << 32))

func TestALongCollectionReturnsToItsCaller(t *testing.T) {
	e := pausedInCollection(t)
	work := e.Work()
	_, err := e.Run(1 << 20)
	require.NoError(t, err)
	assert.Equal(t, work, e.Work(), "no rule applies until the collection is over")
	assert.Equal(t, sum, finish(t, e))
}

func TestReadingTheHeapFinishesACollection(t *testing.T) {
	e := pausedInCollection(t)
	e.View()
	assert.Nil(t, e.collection)
}

func TestRestartAbandonsACollection(t *testing.T) {
	e := pausedInCollection(t)
	e.Restart()
	assert.Equal(t, sum, finish(t, e))
}
