package reduce_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic/compile"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/parse"
	"github.com/ic/ic/reduce"
)

type narrow = reduce.Reducer[uint32]

// advance normalises until the fuel is spent, or there is some other reason to stop.
func advance(r *narrow, fuel uint64) reduce.Status {
	r.Grant(fuel, math.MaxUint64)
	for {
		if status := r.Normalize(); status != reduce.Yielded {
			return status
		}
	}
}

// withGuest pauses a pair at the first rule of its left side, and gives the right to a guest.
func withGuest(t *testing.T, source string) (owner, guest *narrow) {
	tree, err := parse.Parse(parse.Options{}, parse.Source{Name: "case", Text: []byte(source)})
	require.NoError(t, err)
	program, err := compile.Compile(nil, tree)
	require.NoError(t, err)
	owner, guest = reduce.NewNarrow(program, reduce.Settings{}), reduce.NewNarrow(program, reduce.Settings{})
	t.Cleanup(owner.Close)
	require.NoError(t, owner.Start(nil))
	require.Equal(t, reduce.Paused, advance(owner, 0))
	loan, _ := owner.Lend(reduce.Offer{Budget: 100, InPlace: true})
	require.NotNil(t, loan)
	require.NoError(t, owner.Open(2, 100))
	require.NoError(t, guest.Join(owner, loan))
	return owner, guest
}

func recall(t *testing.T, owner, guest *narrow) {
	_, err := owner.Recall([]reduce.Worker{guest}, 0)
	require.NoError(t, err)
}

func TestOneOfTwoWorkersReducesADup(t *testing.T) {
	owner, guest := withGuest(t, "!{a,b} = +++0; {(λx.+x a), ++b}")
	require.Equal(t, reduce.Paused, advance(guest, 2), "the guest is inside the dup")
	require.Equal(t, reduce.Stalled, advance(owner, 100))
	require.EqualValues(t, 1, owner.Work())

	recall(t, owner, guest)
	require.Equal(t, reduce.Finished, advance(owner, 100))
	view := owner.View()
	assert.Equal(t, ic32.Make[uint64](ic32.Num, 4), view.Child(owner.Term(), 0))
	assert.Equal(t, ic32.Make[uint64](ic32.Num, 5), view.Child(owner.Term(), 1))
	assert.EqualValues(t, 8, owner.Work())
}

func TestCycleAcrossTwoWorkers(t *testing.T) {
	owner, guest := withGuest(t, "!{a,b} = (λx.+x c); !{c,d} = (λy.+y b); {a,d}")
	require.Equal(t, reduce.Stalled, advance(guest, 100))
	require.Equal(t, reduce.Stalled, advance(owner, 100))

	recall(t, owner, guest)
	require.Equal(t, reduce.Failed, advance(owner, 100))
	assert.ErrorIs(t, owner.Failure(), reduce.ErrCycle)
}
