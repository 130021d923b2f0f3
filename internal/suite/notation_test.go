package suite

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

func TestNothingIsPrintedInPaperNotation(t *testing.T) {
	const want = "λa.((+λb.a) &1{b,2})"
	program := compile(t, "stray.ic", "λt.((λy.(λf.(+f y) λx.t)) &1{(λz.z x),((λv.2) v)})")
	eachWay(t, func(t *testing.T, w way) { assert.Equal(t, want, w.run(program, ic.Options{}, 0).text()) })

	stepper := program.NewStepper(ic.Options{})
	defer stepper.Close()
	require.NoError(t, stepper.Walk(t.Context(), 0, 100, func() error {
		term, _, _ := stepper.Text()
		assert.Equal(t, want, plainly.run(compile(t, "step.ic", string(term)), ic.Options{}, 0).text(), string(term))
		return nil
	}))
}
