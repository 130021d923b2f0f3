package compile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic/compile"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/parse"
)

func compiled(t *testing.T, syntax parse.Syntax, source string) *compile.Program {
	tree, err := parse.Parse(parse.Options{Syntax: syntax}, parse.Source{Name: "case", Text: []byte(source)})
	require.NoError(t, err)
	program, err := compile.Compile(nil, tree, false)
	require.NoError(t, err)
	return program
}

func TestWhatFitsIC32(t *testing.T) {
	for source, fits := range map[string]bool{
		"&7{67108863,*}": true, "&8{1,2}": false, "67108864": false, "!&8{a,b}=1;a": false,
		"&1λx.x": false, "λx.(x x)": false, "@f=1 @f": false, "@unused=&8{1,2} 1": true,
	} {
		assert.Equal(t, fits, compiled(t, parse.IC, source).Narrow, source)
	}
}

func TestTemplatesAreTheSpecsNodes(t *testing.T) {
	assert.Equal(t, []uint64{
		ic32.Make[uint64](ic32.Lam, 1),
		ic32.Make[uint64](ic32.App, 3),
		ic32.Make[uint64](ic32.Var, 1),
		ic32.MakeLabelled[uint64](ic32.Dup0, 2, 2),
		ic32.MakeLabelled[uint64](ic32.Dup1, 2, 2),
	}, compiled(t, parse.IC, "λx.!&2{a,b}=x;(a b)").Code(true).Start.Words)
}

func TestOwnLabelsPrintAsUnwrittenOnes(t *testing.T) {
	program := compiled(t, parse.IC, "λf.!&1{a,b}=f;&4{(a a),b}")
	assert.EqualValues(t, 2, program.SpareLabel(program.Labels))
	assert.EqualValues(t, 5, program.SpareLabel(program.Labels+2))
	assert.EqualValues(t, 4, program.SpareLabel(4))
}

func TestConstantDataIsLaidOutOnce(t *testing.T) {
	assert.EqualValues(t, 4, compiled(t, parse.HVM4, "@f=λx.#P{x,[1,2]} @f(@f(0))").Code(false).Constants)
}

func TestAFunctionIsFoundAmongManyFields(t *testing.T) {
	const record = "!&r=#R{1,2,3,4,5,6,7,8,9,10,"
	const uses = "}; !&get=λ{#R:λa,b,c,d,e,f,g,h,i,j,k.a}; get(r)+get(r)"
	holdsFunction := func(field string) bool {
		program := compiled(t, parse.HVM4, record+field+uses)
		return program.Verdicts[0].Name == "r"
	}
	assert.True(t, holdsFunction("λx.x"))
	assert.False(t, holdsFunction("11"))
}
