package heap_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
)

// rooted is a heap that holds one term.
type rooted struct {
	heap.Heap[uint32]
	root uint32
}

func newRooted(t *testing.T) *rooted {
	h := &rooted{root: number(0)}
	t.Cleanup(h.Close)
	h.Clear()
	h.Reserve(64, 64)
	require.NoError(t, h.Refill(h.keep))
	return h
}

func (h *rooted) keep(c *heap.Collector[uint32, uint32]) {
	h.root = c.Keep(h.root)
	c.Finish()
}

func (h *rooted) node(kind ic32.Kind, words ...uint32) uint32 {
	loc := h.Alloc(ic32.Loc(len(words)))
	copy(h.Words[loc:], words)
	if kind >= ic32.Sup {
		return ic32.MakeLabelled[uint32](kind, 3, loc)
	}
	return ic32.Make[uint32](kind, loc)
}

func number(n ic32.Loc) uint32 { return ic32.Make[uint32](ic32.Num, n) }

func variableOf(lambda uint32) uint32 { return ic32.Make[uint32](ic32.Var, ic32.Val(lambda)) }

func TestCollectingKeepsBindersAndDropsSubstitutions(t *testing.T) {
	h := newRooted(t)
	h.node(ic32.App, number(1), number(2))
	applied := h.node(ic32.Lam, number(7)|ic32.SubBit[uint32]())
	lambda := h.node(ic32.Lam, number(0))
	dup := h.node(ic32.Dup0, variableOf(lambda))
	h.Words[ic32.Val(lambda)] = h.node(ic32.Swi, dup, dup|ic32.SupBits[uint32](), variableOf(applied))
	h.root = lambda
	require.NoError(t, h.Collect(h.keep))

	assert.EqualValues(t, 1+1+3+1, h.Next, "word 0, the lambda, the switch and the dup")
	view, root := h.View(), ic32.Convert[uint64](h.root)
	body := view.Child(root, 0)
	assert.Equal(t, ic32.Val(view.Child(body, 0)), ic32.Val(view.Child(body, 1)))
	assert.Equal(t, ic32.Make[uint64](ic32.Var, ic32.Val(root)), view.Child(view.Child(body, 0), 0))
	assert.Equal(t, ic32.Make[uint64](ic32.Num, 7), view.Child(body, 2))
}

func TestAVariableDoesNotKeepItsLambda(t *testing.T) {
	h := newRooted(t)
	h.root = h.node(ic32.Suc, variableOf(h.node(ic32.Lam, h.node(ic32.App, number(1), number(2)))))
	require.NoError(t, h.Collect(h.keep))
	assert.EqualValues(t, 1+1+1, h.Next, "word 0, the successor and an empty cell")
}

func TestAFullHeapIsIntactAndCanWiden(t *testing.T) {
	h := newRooted(t)
	h.SetMaxBytes(1 << 20)
	depth := 0
	for ; !h.Low() || h.Refill(h.keep) == nil; depth++ {
		h.root = h.node(ic32.Suc, h.root)
	}
	require.ErrorIs(t, h.Refill(h.keep), heap.ErrFull)
	assert.LessOrEqual(t, h.Bytes(), int64(1<<20))
	assert.Greater(t, depth, 1<<20/4/3)

	var wide heap.Heap[uint64]
	var term uint64
	defer wide.Close()
	h.SetMaxBytes(8 << 20)
	require.NoError(t, heap.Widen(&h.Heap, &wide, func(c *heap.Collector[uint32, uint64]) {
		term = c.Keep(h.root)
		c.Finish()
	}))
	for view := wide.View(); ic32.KindOf(term) == ic32.Suc; depth-- {
		term = view.Child(term, 0)
	}
	assert.Zero(t, depth)
}
