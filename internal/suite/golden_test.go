package suite

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ic/ic"
)

// TestGoldenCounts makes a slowdown fail without a clock. The programs are those
// of bench/, too small ever to be collected, since when that happens depends on
// the size of the processor's cache.
func TestGoldenCounts(t *testing.T) {
	const y = "!Y=λyf.!&1{yf0,yf1}=λyx.!&1{yx0,yx1}=yx;(yf (yx0 yx1));(yf0 yf1);"
	const three = "λf.λx.!&1{a,t}=f;!&1{b,c}=t;(a (b (c x)))"
	for _, c := range []struct {
		name, source, result string
		work                 uint64
		words                int64
	}{
		{"church_count.ic", tower(9) + "(times λn.+n 0)", "1024", 2090, 2118},
		{"church_exp.ic", tower(1) + "(times " + three + " λn.+n 0)", "81", 220, 243},
		{"not_tower.ic", tower(7) + "(times λb.(b λt.λe.e λt.λe.t) λt.λe.t)", "λa.λb.a", 1825, 3391},
		{"pair_swap.ic", tower(7) + "(times λp.(p λa.λb.λk.(k b a)) λk.(k 1 2))", "λa.((a 1) 2)", 3098, 4542},
		{"switch_flip.ic", tower(7) + "(times λn.?n{0:1;+:λp.p;} 0)", "0", 1058, 1802},
		{"y_countdown.ic", y + "(Y λself.λn.?n{0:7;+:λp.(self p);} 200)", "7", 1214, 1448},
		{"y_double.ic", y + "(Y λself.λn.?n{0:0;+:λp.++(self p);} 200)", "400", 2014, 1847},
		{"closures.ic", "(λt.(t t t λn.+n 0) λf.λx.(f (f x)))", "16", 55, 126},
		{"fibonacci.hvm4", "@fib=λ{0:0;1:1;λ&n.@fib(n-1)+@fib(n-2)} @fib(15)", "610", 1974, 2},
		{"lists.hvm4", "@to=λ{0:[];λ&n.n<>@to(n-1)} @sum=λ{[]:0;<>:λh,t.h+@sum(t)} @sum(@to(100))", "5050", 203, 302},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := newMachine(t, c.name, c.source, ic.Options{})
			assert.Equal(t, c.result, finishRun(t, m).text())
			assert.Equal(t, c.work, m.Stats().Work, "interactions")
			assert.Equal(t, c.words, m.Stats().PeakWords, "peak words")
		})
	}
}
