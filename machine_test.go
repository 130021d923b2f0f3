package ic_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

func TestRuleIsEmptyUnlessOneIsDue(t *testing.T) {
	m := compile(t, "id.ic", "(λx.x 1)").NewMachine(ic.Options{})
	defer m.Close()
	cancelled, cancel := context.WithCancel(context.Background())
	cancel()
	_, err := m.Step(cancelled, 1)
	require.Error(t, err)
	assert.Zero(t, m.Rule())
	_, err = m.Run(context.Background())
	require.NoError(t, err)
	assert.Zero(t, m.Rule())
}

func TestCloseFromACallback(t *testing.T) {
	var m *ic.Machine
	m = compile(t, "log.hvm4", `@main = [%log("a"), 1 + 1]`).NewMachine(ic.Options{Log: func(string) { m.Close() }})
	_, err := m.Run(context.Background())
	assert.ErrorIs(t, err, ic.ErrClosed)
}

func TestArgumentsBurdenOnlyTheirOwnMachine(t *testing.T) {
	program := compile(t, "const.hvm4", "@main = λx. 1")
	wide := ic.Ctr("A", slices.Repeat([]ic.Value{ic.Num(0)}, 10_000)...)
	require.Equal(t, "1", plainly.run(program, ic.Options{Args: []ic.Value{wide}}, 0).text())
	assert.Equal(t, "λa.1", plainly.run(program, ic.Options{MaxMemory: 1 << 20}, 0).text())
}

func TestWeakHeadOfDataThatHoldsItself(t *testing.T) {
	program := compile(t, "knot.hvm4", "@main = !f = λv; !&y = v; !!g = f(0); !!z = g(#C{y}); !!w = y; #P{y,w}")
	assert.Equal(t, ic.Cycle, plainly.run(program, ic.Options{Goal: ic.WeakHead}, 0).Outcome)
}

// None of these would end if its cost were exponential or quadratic in its size.
func TestNestedBranchesAndLongSpines(t *testing.T) {
	const depth = 60
	switches := "@f = λn." + strings.Repeat("(?n{0:λk.k;+:λp.λk.k;} ", depth) + "7" + strings.Repeat(")", depth) + " (@f 1)"
	assert.Equal(t, "7", plainly.run(compile(t, "switches.ic", switches), ic.Options{}, 0).text())

	matches := "@f = λ&x. " + strings.Repeat("λ{#A: λa. ", depth) + "7" + strings.Repeat("}(x)", depth) +
		" @main = [@f(#A{1}), #A{1,2}]"
	assert.Equal(t, "[7,#A{1,2}]", plainly.run(compile(t, "matches.hvm4", matches), ic.Options{}, 0).text())

	spine := "^f(" + strings.Repeat("1,", 100_000) + ")"
	assert.Equal(t, "1", plainly.run(compile(t, "spines.hvm4", "@main = "+spine+" === "+spine), ic.Options{}, 0).text())
}

func TestPausingDoesNotChangeWhatADupCopies(t *testing.T) {
	program := compile(t, "stuck.hvm4", "@main = λx. λy. !A&L = x + y; [A₀, A₁]")
	eachWay(t, func(t *testing.T, w way) {
		assert.Equal(t, "λa.λb.[(A₀ + B₀),(A₁ + B₁)];!A&L=a;!B&L=b;", w.run(program, ic.Options{}, 0).text())
	})
}
