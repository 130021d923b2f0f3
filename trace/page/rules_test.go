package page

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ic/ic/ic32"
)

func TestEveryRuleIsDefined(t *testing.T) {
	const nodes = "VAR LAM APP NUM SUC SWI CTR MAT OP2 DSU DDU APP-RED NAM ANY DRY PRI REF RED "
	const passing = "ERA SUP INC "
	rules := []ic32.RuleName{{Outer: "REF"}, {Outer: "READ"}, {Outer: "INC"}, {Outer: "RED"}}
	for outer, inners := range map[string]string{
		"APP": passing + "LAM HALF", "SUC": passing + "NUM", "SWI": passing + "NUM", "REF": passing + "NUM",
		"MAT": passing + "NUM CTR RED", "USE": passing + "VAL", "OP2": passing + "NUM RED",
		"AND": passing + "NUM", "OR": passing + "NUM", "DSU": passing + "NUM", "DDU": passing + "NUM",
		"DUP": passing + nodes, "EQL": passing + nodes, "APP-RED": passing + nodes, "PRI": passing + nodes,
		"SUP": nodes, "ERA": nodes,
	} {
		for inner := range strings.FieldsSeq(inners) {
			rules = append(rules, ic32.RuleName{Outer: outer, Inner: inner})
		}
	}
	for _, rule := range rules {
		for _, n := range []notation{{hvm4: false}, {hvm4: true}} {
			d := n.define(redex{RuleName: rule})
			assert.NotEmpty(t, d.meaning, rule)
			assert.NotEmpty(t, d.rewrites, rule)
			for _, rewrite := range d.rewrites {
				assert.Regexp(t, `^[^⇒□'%]*%?[^⇒□'!]*⇒[^⇒□']+$`, rewrite, rule)
			}
		}
	}
}

func TestPatternsFollowTheSyntax(t *testing.T) {
	for _, c := range []struct {
		outer, inner string
		hvm4         bool
		rewrite      string
	}{
		{"APP", "SUP", false, "(&L{a,b} c)⇒! &L{c₀,c₁} = c;\n&L{(a c₀),(b c₁)}"},
		{"APP", "SUP", true, "&L{a,b}(c)⇒!c&L = c;\n&L{a(c₀),b(c₁)}"},
		{"SUC", "SUP", false, "+&L{a,b}⇒&L{+a,+b}"},
		{"SWI", "ERA", false, "?*{0:z;+:s;}⇒*"},
		{"OP2", "INC", true, "(↑a + c)⇒↑(a + c)"},
		{"SUP", "LAM", false, "λx.&L{a,b}⇒&L{λx.a,λx.b}"},
		{"DUP", "ERA", true, "!x&L = &{};\n⇒x₀ ← &{}\nx₁ ← &{}"},
	} {
		d := notation{c.hvm4}.define(redex{RuleName: ic32.RuleName{Outer: c.outer, Inner: c.inner}})
		assert.Equal(t, []string{c.rewrite}, d.rewrites)
	}
}
