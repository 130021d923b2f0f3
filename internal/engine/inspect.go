package engine

import (
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/code"
	"github.com/ic/ic/reduce"
)

// Trail appends at most that many links, from the head of the run outwards.
func (e *Engine) Trail(links []reduce.Link, most int) []reduce.Link {
	if e.finishCollection(); !e.started {
		return links
	}
	return e.reducer.Trail(links, most)
}

// View reads the terms in the heap, until the engine next runs.
func (e *Engine) View() heap.View {
	e.finishCollection()
	return e.reducer.View()
}

// RootSlot is the word that holds the whole term, or 0 if the run has none.
func (e *Engine) RootSlot() ic32.Loc {
	switch e.finishCollection(); {
	case !e.started:
		return 0
	case e.Wide != nil:
		return ic32.Val(e.Wide.Root)
	}
	return ic32.Val(e.Narrow.Root)
}

// Code is what the run executes.
func (e *Engine) Code() *code.Code { return e.Program.Code(e.config.Stepwise) }
