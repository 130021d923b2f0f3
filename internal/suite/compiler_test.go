package suite

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

func TestLongLiteralsAreTheirConstructors(t *testing.T) {
	nest := func(format string, items []any, last string) string {
		var text strings.Builder
		for _, item := range items {
			fmt.Fprintf(&text, format, item)
		}
		return text.String() + last + strings.Repeat("}", len(items))
	}
	natural := func(n int, last string) string { return strings.Repeat("#SUC{", n) + last + strings.Repeat("}", n) }
	for literal, spelled := range map[string]string{
		"8n":                           natural(8, "#ZER"),
		"9n+3n":                        natural(12, "#ZER"),
		"9n+x":                         natural(9, "x"),
		"700n+x":                       natural(700, "x"),
		`"héllo\n😀 you"`:               nest("#CON{#CHR{%d},", []any{'h', 'é', 'l', 'l', 'o', '\n', '😀', ' ', 'y', 'o', 'u'}, "#NIL"),
		"[1,2,3,4,5,6,7,8,4294967295]": nest("#CON{%v,", []any{1, 2, 3, 4, 5, 6, 7, 8, "4294967295"}, "#NIL"),
		"[1,2,3,4,x,6,7,8,9]":          nest("#CON{%v,", []any{1, 2, 3, 4, "x", 6, 7, 8, 9}, "#NIL"),
	} {
		const format = "@f = λx. !&v = %s; #P{v, λ{1n+: λp. p; <>: λh. λt. #Q{h, t}}(v)}\n@main = @f(&A{1n, 0n})"
		short, long := compile(t, "a.hvm4", fmt.Sprintf(format, literal)), compile(t, "a.hvm4", fmt.Sprintf(format, spelled))
		eachWay(t, func(t *testing.T, w way) {
			got, want := w.run(short, ic.Options{}, 0), w.run(long, ic.Options{}, 0)
			assert.Equal(t, ic.Normal, got.Outcome, literal)
			assert.Equal(t, want.Lines, got.Lines, literal)
			if w.threads == 0 {
				assert.Equal(t, want.Work, got.Work, literal)
			}
		})
	}
}

func TestLongLiteralsCostAboutTheirData(t *testing.T) {
	const length, wordBytes = 500_000, 8
	for source, mostBytes := range map[string]uint64{
		fmt.Sprintf("@main = %dn", length):              wordBytes * length * 5 / 4,
		`@main = "` + strings.Repeat("x", length) + `"`: 3 * wordBytes * length * 2,
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		require.NoError(t, compile(t, "a.hvm4", source).Prepare(context.Background(), ic.Options{}))
		runtime.ReadMemStats(&after)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, mostBytes, source[:12])
	}
}

// wideSum is a program whose @sum is a large procedure, which a run first needs midway.
func wideSum(depth int, main string) string {
	sum := "x"
	for range depth {
		sum = "(" + sum + "+" + sum + ")"
	}
	return "@sum = λ&x. " + sum + "\n@apply = λf. λx. f(x)\n@main = " + main
}

// expiring is a context that ends once it has been asked so many times.
type expiring struct {
	context.Context
	left int
}

func (c *expiring) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestARunGoesOnAfterItsCompilingWasCancelled(t *testing.T) {
	for _, main := range []string{"@sum(3) + 1", "@apply(@sum, 3) + 1"} {
		source := wideSum(10, main)
		want := plainly.run(compile(t, "a.hvm4", source), ic.Options{}, 0)
		stops := 0
		for ; ; stops++ {
			machine := compile(t, "a.hvm4", source).NewMachine(ic.Options{})
			if _, err := machine.Run(&expiring{context.Background(), stops}); err == nil {
				break
			}
			result, err := machine.Run(context.Background())
			require.NoError(t, err)
			assert.Equal(t, "3073", result.String())
			assert.Equal(t, want.Work, machine.Stats().Work)
		}
		assert.Greater(t, stops, 10, "compiling polls its context")
	}
}

func TestAProcedureIsCompiledWithinTheMemoryLimit(t *testing.T) {
	machine := compile(t, "a.hvm4", wideSum(15, "@sum(1)")).NewMachine(ic.Options{MaxMemory: 4 << 20})
	defer machine.Close()
	_, err := machine.Run(context.Background())
	require.Equal(t, ic.MemoryLimit, ic.OutcomeOf(err))
	machine.SetMaxMemory(256 << 20)
	result, err := machine.Run(context.Background())
	require.NoError(t, err)
	assert.Equal(t, "32768", result.String())
}

func TestTheArgumentsOfAHostFunctionObeyTheMemoryLimit(t *testing.T) {
	// A thousand uses of one constant take little heap, and gigabytes as values.
	text := strings.Repeat("x", 100_000)
	definitions := `@text = "` + text + `" @many = λ{0: []; λn. @text <> @many(n - 1)} `
	compiler := ic.Compiler{Funcs: map[string]ic.Func{"take": {Arity: 1, Call: func([]ic.Value) (ic.Value, error) { return ic.Num(0), nil }}}}
	run := func(main string) outcome {
		p, err := compileWith(compiler, "a.hvm4", definitions+"@main = "+main)
		require.NoError(t, err)
		return plainly.run(p, ic.Options{MaxMemory: 8 << 20}, 0)
	}
	assert.Equal(t, ic.MemoryLimit, run("%take(@many(1000))").Outcome)
	assert.Equal(t, []string{text, "[]"}, run("%log(@text)").Lines)
}
