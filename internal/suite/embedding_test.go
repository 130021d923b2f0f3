package suite

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

func TestArguments(t *testing.T) {
	for _, c := range []struct {
		name, source string
		args         []ic.Value
		want         string
	}{
		{"number.ic", "λn.+n", []ic.Value{ic.Num(4)}, "5"},
		{"large number.ic", "λn.+n", []ic.Value{ic.Num(1 << 30)}, "1073741825"},
		{"in order.hvm4", "@main=λa,b.a-b", []ic.Value{ic.Num(5), ic.Num(3)}, "2"},
		{"matched.hvm4", "λ{#P:λ&a,b.[b,a,a]}", []ic.Value{ic.Ctr("P", ic.Num(1), ic.Text("é"))}, `["é",1,1]`},
		{"unwritten constructor.hvm4", "λ{#A:0;λx.x}", []ic.Value{ic.List(ic.Ctr("New", ic.Num(1)))}, "[#New{1}]"},
		{"long.hvm4", "@main=λ{[]:0;<>:λh,t.1+@main(t)}", []ic.Value{ic.Text(strings.Repeat("a", 2000))}, "2000"},
	} {
		program := compile(t, c.name, c.source)
		for _, w := range ways {
			assert.Equal(t, c.want, w.run(program, ic.Options{Args: c.args}, 0).text(), "%s, %s", c.name, w.name)
		}
	}
}

var errRefused = errors.New("refused")

func compileWithFuncs(t *testing.T, name, source string) *program {
	program, err := compileWith(ic.Compiler{Funcs: map[string]ic.Func{
		"answer": {Call: func([]ic.Value) (ic.Value, error) { return ic.Num(42), nil }},
		"pair":   {Arity: 2, Call: func(args []ic.Value) (ic.Value, error) { return ic.Ctr("P", args...), nil }},
		"minus":  {Arity: 2, Call: func(args []ic.Value) (ic.Value, error) { return ic.Num(args[0].Number - args[1].Number), nil }},
		"refuse": {Arity: 1, Call: func([]ic.Value) (ic.Value, error) { return ic.Value{}, errRefused }},
		"text": {Arity: 1, Call: func(args []ic.Value) (ic.Value, error) {
			return ic.Text(strings.Repeat("a", int(args[0].Number))), nil
		}},
	}}, name, source)
	require.NoError(t, err)
	return program
}

func TestFuncs(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"no arguments.hvm4", "%answer()", "42"},
		{"numbers.ic", "(%minus +9 (λx.x 3))", "7"},
		{"reduced all the way.hvm4", "%pair([1+1],#A{2*3})", "#P{[2],#A{6}}"},
		{"result matched.hvm4", "λ{#P:λa,b.a*b}(%pair(6,7))", "42"},
		{"superposed.hvm4", "%pair(&A{1,2},[&A{3,4}])", "#P{1,[3]}\n#P{2,[4]}"},
		{"erased.hvm4", "%minus(&A{&{},5},1)", "4"},
		{"never needed.hvm4", "(λx.1)(%refuse(0))", "1"},
		{"large result.hvm4", "%text(10000)", `"` + strings.Repeat("a", 10_000) + `"`},
	} {
		program := compileWithFuncs(t, c.name, c.source)
		for _, w := range ways {
			assert.Equal(t, c.want, w.run(program, ic.Options{Goal: ic.Lines}, 0).text(), "%s, %s", c.name, w.name)
		}
	}
}

func TestFuncsFailAtTheirCall(t *testing.T) {
	m := compileWithFuncs(t, "f.hvm4", "1+\n%refuse(0)").NewMachine(ic.Options{})
	defer m.Close()
	_, err := m.Run(t.Context())
	assert.ErrorIs(t, err, errRefused)
	fault, found := errors.AsType[*ic.Error](err)
	require.True(t, found)
	assert.ErrorContains(t, fault, "f.hvm4:2:1")

	got := plainly.run(compileWithFuncs(t, "f.hvm4", "%text(λx.x)"), ic.Options{}, 0)
	assert.Equal(t, ic.Failed, got.Outcome)
	assert.Contains(t, got.Message, "was given a function")
}

func TestMachinesShareAProgram(t *testing.T) {
	program := compile(t, "shared.hvm4", `
		@to = λ{0:[];λ&n.n<>@to(n-1)}
		@map = λ&f.λ{[]:[];<>:λh,t.f(h)<>@map(f,t)}
		@sum = λ{[]:0;<>:λh,t.h+@sum(t)}
		@main = λn,tag.#R{@sum(@map(λx.2*x,@to(n))),tag}`)
	var group sync.WaitGroup
	for i := range 32 {
		group.Go(func() {
			tag := "T" + strconv.Itoa(i)
			options := ic.Options{Args: []ic.Value{ic.Num(uint32(i)), ic.Ctr(tag)}, Stepwise: i%4 == 0}
			assert.Equal(t, "#R{"+strconv.Itoa(i*(i+1))+",#"+tag+"{}}", plainly.run(program, options, 0).text())
		})
	}
	group.Wait()
}

func TestArgumentsBurdenOnlyTheirOwnMachine(t *testing.T) {
	program := compile(t, "const.hvm4", "@main = λx. 1")
	wide := ic.Ctr("A", slices.Repeat([]ic.Value{ic.Num(0)}, 10_000)...)
	require.Equal(t, "1", plainly.run(program, ic.Options{Args: []ic.Value{wide}}, 0).text())
	assert.Equal(t, "λa.1", plainly.run(program, ic.Options{MaxMemory: 1 << 20}, 0).text())
}
