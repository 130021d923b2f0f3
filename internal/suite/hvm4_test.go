package suite

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

func hvm4Programs(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/hvm4.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, archive.Files)
	return archive.Files
}

func TestHVM4Cases(t *testing.T) {
	for _, file := range hvm4Programs(t) {
		t.Run(file.Name, func(t *testing.T) {
			options, first := ic.Options{Goal: ic.Lines, MaxSteps: 1 << 20}, 0
			if _, how, _ := strings.Cut(file.Name, ", "); how == "plain" {
				options.Goal = ic.NormalForm
			} else if how != "" {
				_, err := fmt.Sscanf(how, "first %d", &first)
				require.NoError(t, err)
			}
			source := strings.TrimSpace(string(file.Data))
			want := strings.Join(strings.Split(source, "\n// ")[1:], "\n")
			program := compile(t, "case.hvm4", source)
			for _, w := range ways {
				got := w.run(program, options, first)
				assert.Equal(t, ic.Normal, got.Outcome, "%s: %s", w.name, got.Message)
				assert.Equal(t, want, got.text(), w.name)
			}
		})
	}
}

func TestHVM4RunsFailAtTheirCause(t *testing.T) {
	for source, parts := range map[string][]string{
		"@main =\n  λ{#A:1}(#B)":            {"case.hvm4:2:3", "#B"},
		"@main = &(16777216){1,2}":          {"case.hvm4:1:9", "label"},
		"@main = !x&(16777216) = 1; x₀":     {"case.hvm4:1:9", "label"},
		"@main = %log(1)":                   {"case.hvm4:1:9", "not a string"},
		"// old line ends\r@main=λ{0:1}(2)": {"case.hvm4:2:7"},
	} {
		program := compile(t, "case.hvm4", source)
		for _, w := range ways {
			got := w.run(program, ic.Options{Goal: ic.Lines}, 0)
			assert.Equal(t, ic.Failed, got.Outcome, "%s: %s", w.name, source)
			for _, part := range parts {
				assert.Contains(t, got.Message, part, w.name)
			}
		}
	}
}

func TestIncludesAreRelativeAndReadOnce(t *testing.T) {
	files := fstest.MapFS{
		"app/lib/a.hvm4": {Data: []byte("#include \"b.hvm4\"\n@a = @b + 1\n@c = 0")},
		"app/lib/b.hvm4": {Data: []byte("#include \"a.hvm4\"\n@b = 10")},
	}
	program, err := compileWith(ic.Compiler{FS: files}, "app/main.hvm4",
		"#include \"lib/a.hvm4\"\n#include \"lib/b.hvm4\"\n@c = 5\n@main = [@a,@b,@c]")
	require.NoError(t, err)
	eachWay(t, func(t *testing.T, w way) { assert.Equal(t, "[11,10,5]", w.run(program, ic.Options{}, 0).text()) })
}

func TestCopiesOfAStuckTermAreEqual(t *testing.T) {
	program := compile(t, "stuck.hvm4", "@main = (3(1)) === &A{(3(1)), (3(1))}")
	eachWay(t, func(t *testing.T, w way) {
		assert.Equal(t, "1\n1", w.run(program, ic.Options{Goal: ic.Lines}, 0).text())
	})
}

func TestGuardedUseFallsBackOnlyForNames(t *testing.T) {
	for argument, want := range map[string]string{
		"3 % v": "λa.(3 % a)", "v": "λa.f(a)", "v(1)": "λa.f(a(1))", "λ{0: 1}(v)": "λa.f(λ{0:1}(a))",
	} {
		program := compile(t, "guard.hvm4", "@main = λv. (^f ~> λ{λx. x})("+argument+")")
		assert.Equal(t, want, plainly.run(program, ic.Options{Goal: ic.Lines}, 0).text())
	}
}

func TestWeakHeadOfDataThatHoldsItself(t *testing.T) {
	program := compile(t, "knot.hvm4", "@main = !f = λv; !&y = v; !!g = f(0); !!z = g(#C{y}); !!w = y; #P{y,w}")
	assert.Equal(t, ic.Cycle, plainly.run(program, ic.Options{Goal: ic.WeakHead}, 0).Outcome)
}

func TestPausingDoesNotChangeWhatADupCopies(t *testing.T) {
	program := compile(t, "stuck.hvm4", "@main = λx. λy. !A&L = x + y; [A₀, A₁]")
	eachWay(t, func(t *testing.T, w way) {
		assert.Equal(t, "λa.λb.[(A₀ + B₀),(A₁ + B₁)];!A&L=a;!B&L=b;", w.run(program, ic.Options{}, 0).text())
	})
}
