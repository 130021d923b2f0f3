package page_test

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
	"github.com/ic/ic/ic32"
)

// note is what a page says of a rule.
type note struct{ name, figure, meaning string }

var notePattern = regexp.MustCompile(`(?s)<b>([^<]*)</b></h2><figure><pre>([^<]*)</pre><pre>([^<]*)</pre></figure><p>([^<]*)</p>`)

// notesOf collapses a program, whose first word is its syntax, for at most 200 steps.
func notesOf(t *testing.T, program string) (notes []note) {
	t.Helper()
	syntax, source, _ := strings.Cut(program, " ")
	compiled, err := ic.Compile("a."+syntax, source)
	require.NoError(t, err, source)
	stepper := compiled.NewStepper(ic.Options{Goal: ic.Lines})
	defer stepper.Close()
	var page strings.Builder
	require.NoError(t, stepper.WritePage(t.Context(), &page, "", 0, 200), source)
	for _, found := range notePattern.FindAllStringSubmatch(page.String(), -1) {
		notes = append(notes, note{found[1], html.UnescapeString(found[2] + " ⇒ " + found[3]), html.UnescapeString(found[4])})
	}
	return notes
}

// witnesses have, between them, a redex of every rule.
var witnesses = []string{
	"ic ({λx.x,λy.y} λz.z)",
	"ic &1(&2λx.x 1)",
	"ic !&1{a,b} = &2{1,*}; (a b)",
	"ic {?+{0,1}{0:1;+:λp.p;},{?0{0:1;+:*;},+*}}",
	"ic @f = λn.?n{0:0;+:λp.(@f p);} λx.{(@f x),(@f 1)}",
	"ic @f = λn.?n{0:0;+:@f;} (@f {1,+λx.x})",
	"ic (λi.(i i {λg.g,λh.h} i) λx.x)",
	"ic (λt.!{a,b} = t; (a (t t)) λf.λx.{1,2})",
	"hvm4 !x&A = ^k; x₀",
	"ic λk.(k {1,2})",
	"hvm4 λ{#A:λx.x; λy.y}(&L{#A{1},↑(^f ~> 2)})",
	"hvm4 [λ{0:1}(0), λ{λx.x}(1+2), 0 .&. 1, 1 .&. 1, 0 .|. 1, 1 .|. 1]",
	"hvm4 [* === 1, #A{1} === #A{2}, (λx.x) === (λy.y), λ{0:1} === λ{0:1}, ^f(1) === ^f(1)]",
	"hvm4 !x&(1) = #P{^k,1}; &(2){x₀,x₁}",
	"hvm4 [(^f ~> λx.x)(1), (^f ~> λ{λx.x})(1), (^f ~> λ{#A:λx.x})(#A{1}), (^f ~> λ{0:1;λx.x})(1), (^f ~> λ{0:1})(^k), (^f ~> 1)(2)]",
	`hvm4 %log("a")`,
	"hvm4 [1,&{}]",
	"hvm4 !&s = ^f(1); [s,s]",
}

// TestEveryRuleIsDefined finds each row of the table on the page of a real run.
func TestEveryRuleIsDefined(t *testing.T) {
	shown := map[string]bool{}
	for _, program := range witnesses {
		for _, n := range notesOf(t, program) {
			shown[n.meaning] = true
			assert.NotRegexp(t, `[⟨⟩⟦⟧]|!…`, n.figure, program)
		}
	}
	meanings := map[string]bool{}
	for rule := ic32.NoRule + 1; rule < ic32.Rules; rule++ {
		before, after := rule.Figure()
		assert.NotContains(t, []string{before, after, rule.Meaning()}, "", "rule %d lacks part of its row", rule)
		assert.False(t, meanings[rule.Meaning()], "two rules say: %s", rule.Meaning())
		assert.True(t, shown[rule.Meaning()], "no witness has a redex of %s: %s", rule.Name("?", "?"), before)
		meanings[rule.Meaning()] = true
	}
}

func TestAFigureShowsTheCaseAndTheChildThatFire(t *testing.T) {
	for _, c := range []struct{ program, name, figure string }{
		{"ic (λx.x 1)", "APP-LAM", "(λx.body a) ⇒ x ← a\nbody"},
		{"hvm4 (λx.x)(1)", "APP-LAM", "(λx.body)(a) ⇒ x ← a\nbody"},
		{"ic ({1,2} 3)", "APP-SUP", "(&L{a,b} c) ⇒ ! &L{c₀,c₁} = c;\n&L{(a c₀),(b c₁)}"},
		{"hvm4 &A{1,2}(3)", "APP-SUP", "&L{a,b}(c) ⇒ !c&L = c;\n&L{a(c₀),b(c₁)}"},
		{"ic !{a,b} = *; a", "DUP-ERA", "! &L{x₀,x₁} = *; ⇒ x₀ ← *\nx₁ ← *"},
		{"ic ?0{0:1;+:2;}", "SWI-NUM", "?0{0:z;+:s;} ⇒ z"},
		{"ic ?1{0:1;+:λp.p;}", "SWI-NUM", "?n{0:z;+:s;} ⇒ (s n−1)"},
		{"ic ?*{0:1;+:2;}", "SWI-ERA", "?*{0:c;+:d;} ⇒ *"},
		{"ic λx.{1,2}", "SUP-LAM", "λx.&L{a,b} ⇒ &L{λx.a,λx.b}"},
		{"ic λf.(f {1,2})", "SUP-APP", "(c &L{a,b}) ⇒ ! &L{c₀,c₁} = c;\n&L{(c₀ a),(c₁ b)}"},
		{"hvm4 &A{1,2} * 3", "OP2-SUP", "(&L{a,b} * c) ⇒ !c&L = c;\n&L{(a * c₀),(b * c₁)}"},
		{"hvm4 3 - &A{1,2}", "OP2-SUP", "(c - &L{a,b}) ⇒ !c&L = c;\n&L{(c₀ - a),(c₁ - b)}"},
		{"hvm4 λ{0:1;λn.n}(↑1)", "MAT-INC", "λ{0:c;d}(↑a) ⇒ ↑λ{0:c;d}(a)"},
		{"hvm4 λ{0:1;λn.n}(1)", "MAT-NUM", "λ{…;d}(v) ⇒ d(v)"},
		{"hvm4 #A{} === #B{}", "EQL-CTR", "(a === b) ⇒ 0"},
		{"hvm4 1 === *", "EQL-ANY", "(c === *) ⇒ 1"},
		{"hvm4 !x&A = #P{^k,1}; x₀", "DUP-CTR", "!x&L = #P{c,d}; ⇒ x₀ ← #P{c₀,d₀}\nx₁ ← #P{c₁,d₁}\n!c&L = c;\n!d&L = d;"},
		{"hvm4 #P{1,2,3,4,5,6,7,&{}}", "ERA-CTR", "CTR[&{},c] ⇒ &{}"},
	} {
		figures := map[string]string{}
		for _, n := range notesOf(t, c.program) {
			figures[n.name] = n.figure
		}
		assert.Equal(t, c.figure, figures[c.name], c.program)
	}
}
