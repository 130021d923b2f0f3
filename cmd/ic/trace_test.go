package main

import (
	"bufio"
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

// BenchmarkTrace writes one step of a small term for each operation.
func BenchmarkTrace(b *testing.B) {
	for _, c := range []struct{ name, source string }{
		{"switches", "@down = λn.?n{0:0;+:λp.(@down p);} (@down 4000000000)"},
		{"dups", "@not = λb.λt.λf.(b f t) @loop = λb.!{x,y} = b; (x λ_.(@loop (@not y)) λ_.(@loop λt.λf.t) *) (@loop λt.λf.t)"},
		{"closures", "(λx.(x x) λy.(y y))"},
	} {
		program, err := ic.Compile("small.ic", c.source)
		require.NoError(b, err)
		for format, write := range map[string]traceWriter{"text": writeTextTrace, "json": writeJSONTrace} {
			b.Run(c.name+"/"+format, func(b *testing.B) {
				stepper := program.NewStepper(ic.Options{})
				defer stepper.Close()
				require.NoError(b, write(b.Context(), bufio.NewWriter(io.Discard), stepper, stepRange{0, uint64(b.N)}))
				require.EqualValues(b, b.N, stepper.Step())
				b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "steps/s")
			})
		}
	}
}
