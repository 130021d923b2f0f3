package ic_test

import (
	"context"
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
