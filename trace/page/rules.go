package page

import (
	"fmt"
	"strings"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/trace"
)

// explain is the note on the rule that is due.
func explain(s *trace.Snapshot) string {
	if s.Rule == ic32.NoRule {
		return "<div><h2>Next rule</h2>None: the run has stopped.</div>"
	}
	before, after := figureOf(s)
	reading := "What is above the line becomes what is below."
	if strings.Contains(after, "←") {
		reading += " x ← a puts a where x is used."
	}
	return fmt.Sprintf("<div><h2>Next rule <b>%s</b></h2><figure><pre>%s</pre><pre>%s</pre></figure><p>%s</p><small>%s</small></div>",
		s.RuleName, escape(before), escape(after), escape(s.Rule.Meaning()), reading)
}

// figureOf is the [ic32.Rule.Figure] of the rule that is due, in the program's syntax
// and with the node that takes part.
func figureOf(s *trace.Snapshot) (before, after string) {
	before, after = s.Rule.Figure()
	node := outlineOf(s)
	return spell(before, node, s.Style.HVM4), spell(after, node, s.Style.HVM4)
}

// spell replaces the marks in one half of a figure.
func spell(figure string, node *outline, hvm4 bool) string {
	var dups strings.Builder
	for _, name := range node.others {
		fmt.Fprintf(&dups, "!%s&L = %[1]s; ", name)
	}
	if !hvm4 {
		figure = strings.ReplaceAll(figure, "&{}", "*")
	}
	lines := strings.Split(strings.TrimSuffix(strings.ReplaceAll(figure+"; ", "!…; ", dups.String()), "; "), "; ")
	for i, line := range lines {
		line = replaceBetween(line, "⟨", "⟩", func(inside, after string) (string, string) {
			function, argument, _ := strings.Cut(inside, " ")
			switch {
			case !hvm4:
				return "(" + inside + ")", after
			case strings.HasPrefix(function, "λ"):
				function = "(" + function + ")"
			}
			return function + "(" + argument + ")", after
		})
		line = replaceBetween(line, "⟦", "⟧", func(inside, after string) (string, string) {
			rest := strings.TrimLeft(after, "₀₁")
			return node.with(inside, strings.TrimSuffix(after, rest)), rest
		})
		if name, value, isDup := strings.Cut(line, "&L = "); isDup && !hvm4 {
			line = fmt.Sprintf("! &L{%s₀,%[1]s₁} = %s", name[len("!"):], value)
		}
		if lines[i] = line; line[0] == '!' && strings.Contains(line, " = ") {
			lines[i] += ";"
		}
	}
	return strings.Join(lines, "\n")
}

// replaceBetween replaces each pair of brackets, none inside another. The function
// may also take the start of what comes after the pair.
func replaceBetween(text, opening, closing string, replace func(inside, after string) (replacement, rest string)) string {
	before, rest, found := strings.Cut(text, opening)
	if !found {
		return text
	}
	inside, after, _ := strings.Cut(rest, closing)
	replacement, rest := replace(inside, after)
	return before + replacement + replaceBetween(rest, opening, closing, replace)
}
