package ic_test

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

func compile(t *testing.T, name, source string) *ic.Program {
	t.Helper()
	program, err := ic.Compile(name, source)
	require.NoError(t, err, source)
	return program
}

func newMachine(t *testing.T, name, source string, options ic.Options) *ic.Machine {
	m := compile(t, name, source).NewMachine(options)
	t.Cleanup(m.Close)
	return m
}

// remaining is the text of each result that a machine has yet to give.
func remaining(t *testing.T, m *ic.Machine) (results []string) {
	for term, err := range m.Results(t.Context()) {
		require.NoError(t, err)
		results = append(results, term.String())
	}
	return results
}

func resultOf(t *testing.T, name, source string, options ic.Options) ic.Term {
	term, err := newMachine(t, name, source, options).Run(t.Context())
	require.NoError(t, err)
	return term
}

func TestNoFileIsReadWithoutAnFS(t *testing.T) {
	const path = "examples/16_quicksort.hvm4"
	require.FileExists(t, path)
	_, err := ic.Compile("main.hvm4", `#include "`+path+`"`)
	assert.ErrorContains(t, err, "main.hvm4:1:")
}

func TestTermsCanBeInspected(t *testing.T) {
	lambda := resultOf(t, "term.ic", "λf.(f &3{7,*})", ic.Options{})
	application := lambda.Child(0)
	variable, sup := application.Child(0), application.Child(1)
	assert.Equal(t, []ic.Kind{ic.Lambda, ic.Application, ic.Variable, ic.Superposition, ic.Number, ic.Erasure, ic.Stale},
		[]ic.Kind{lambda.Kind(), application.Kind(), variable.Kind(), sup.Kind(), sup.Child(0).Kind(), sup.Child(1).Kind(), sup.Child(2).Kind()})
	assert.Equal(t, lambda.Binder(), variable.Binder())
	assert.EqualValues(t, 3, sup.Label())
	assert.EqualValues(t, 7, sup.Child(0).Number())
	assert.Equal(t, "&3{7,*}", sup.String())
	_, isData := lambda.Value()
	assert.False(t, isData)

	halves := resultOf(t, "dup.ic", "λx.!&2{a,b}=x;(a b)", ic.Options{}).Child(0)
	assert.Equal(t, []ic.Kind{ic.DupLeft, ic.DupRight}, []ic.Kind{halves.Child(0).Kind(), halves.Child(1).Kind()})
	assert.Equal(t, halves.Child(0).Binder(), halves.Child(1).Binder())

	for _, goal := range []ic.Goal{ic.NormalForm, ic.Lines} {
		lambda := resultOf(t, "term.hvm4", `λx.#P{2-x,"hi",^c}`, ic.Options{Goal: goal})
		pair := lambda.Child(0)
		assert.Equal(t, []string{"P", "-", "c"}, []string{pair.Name(), pair.Child(0).Name(), pair.Child(2).Name()})
		assert.EqualValues(t, 2, pair.Child(0).Child(0).Number())
		assert.Equal(t, lambda.Binder(), pair.Child(0).Child(1).Binder())
		value, _ := pair.Child(1).Value()
		text, _ := value.Text()
		assert.Equal(t, "hi", text)
	}
}

func TestTermsEndWhenTheirMachineMoves(t *testing.T) {
	for name, move := range map[string]func(*ic.Machine){
		"run":   func(m *ic.Machine) { remaining(t, m) },
		"reset": (*ic.Machine).Reset,
		"close": (*ic.Machine).Close,
	} {
		m := newMachine(t, "two.hvm4", "&A{#P{1},2}", ic.Options{Goal: ic.Lines})
		term, err := m.Run(t.Context())
		require.NoError(t, err)
		child := term.Child(0)
		move(m)
		assert.Equal(t, ic.Stale, child.Kind(), name)
		assert.Zero(t, term.Len(), name)
		assert.ErrorIs(t, term.Print(io.Discard), ic.ErrStale, name)
	}
}

func TestResetAndClose(t *testing.T) {
	m := newMachine(t, "main.hvm4", "λ&x.&A{x,x+1}", ic.Options{Goal: ic.Lines, Args: []ic.Value{ic.Num(1)}})
	first, work := remaining(t, m), m.Stats().Work
	require.Equal(t, []string{"1", "2"}, first)
	_, err := m.Run(t.Context())
	assert.ErrorIs(t, err, ic.ErrNoResult)
	m.Reset()
	assert.Equal(t, first, remaining(t, m))
	assert.Equal(t, work, m.Stats().Work)
	m.Close()
	m.Reset()
	_, err = m.Run(t.Context())
	assert.ErrorIs(t, err, ic.ErrClosed)
}
