package suite

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ic/ic"
)

func TestGuardsForRecursionDoNotShow(t *testing.T) {
	const down = "@f = λn.?n{0:0;+:@f;} "
	stuckSwitch := func(n string) string { return "?" + n + "{0:" + n + ";+:@f;}" }
	for _, c := range []struct {
		name, source string
		goal         ic.Goal
		want         string
	}{
		{"a label in the number and in a branch", down + "?(@f &1{2,4}){0:&1{@f,0};+:0;}", ic.Tree, "&1{λa.?a{0:0;+:@f;},0}"},
		{"a dup that floats", down + "&2{@f,(&1{λx.x,λy.y} (0 0))}", ic.NormalForm, "! &1{a,b} = (0 0);\n&2{λc.?c{0:0;+:@f;},&1{a,b}}"},
		{"a written dup", down + "!{a,b} = λx.x; {(a @f),b}", ic.NormalForm, "&0{λa.?a{0:0;+:@f;},λb.b}"},
		{"a switch on a function", down + "(@f λx.(0 x))", ic.NormalForm, "?λa.(0 a){0:0;+:@f;}"},
		{"a labelled application", down + "&2(@f 0)", ic.NormalForm, "λa.&2(?&2λb.a{0:0;+:@f;} (0 b))"},
		{"a variable out of scope", "@f = λn.?n{0:p;+:λp.(@f 2);} (@f (@f 0))", ic.NormalForm, "?*{0:a;+:λa.(@f 2);}"},
		{"a reference in its own switch's number", "@f = @f ?n{0:(λn.0 λx.@f);+:0;}", ic.NormalForm, "?λa.@f{0:0;+:0;}"},
		{
			"a function in a stuck number, whose variable has left it",
			down + "(@f !&5{a,b} = λc.!&5{d,e} = c; e; ?(0 0){0:a;+:λf.(b 0);})", ic.Tree, "??(0 0){0:λa.0;+:λb.0;}{0:0;+:@f;}",
		},
		{
			"copies of a stuck switch", "@f = @f ((λa.(a a) λb.λc.(b (b c))) λd.?d{0:d;+:@f;})", ic.NormalForm,
			"λa." + stuckSwitch(stuckSwitch(stuckSwitch(stuckSwitch("a")))),
		},
		{"one side stuck", down + "λx.(@f ?&1{0,1}{0:1;+:λp.x;})", ic.Lines, "λa.0\nλa.?a{0:0;+:@f;}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			program := compile(t, "guards.ic", c.source)
			for _, w := range ways {
				assert.Equal(t, c.want, w.run(program, ic.Options{Goal: c.goal, MaxSteps: 1000}, 0).text(), w.name)
			}
		})
	}
}
