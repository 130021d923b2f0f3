package page

import (
	"fmt"
	"strings"

	"github.com/ic/ic/ic32"
)

// definition explains a rule.
type definition struct {
	meaning string
	// rewrites are its cases. Each is a redex, "⇒", and the lines that it becomes.
	rewrites []string
}

func means(meaning string, rewrites ...string) definition { return definition{meaning, rewrites} }

// redex is all that the choice of a definition depends on.
type redex struct {
	ic32.RuleName
	// clash says that the two nodes have labels, and that those differ.
	clash bool
}

// notation writes the few terms that the two syntaxes spell differently.
type notation struct{ hvm4 bool }

func (n notation) either(ic, hvm4 string) string {
	if n.hvm4 {
		return hvm4
	}
	return ic
}

func (n notation) era() string { return n.either("*", "&{}") }

func (n notation) app(function, argument string) string {
	if n.hvm4 && strings.HasPrefix(function, "λx") {
		function = "(" + function + ")"
	}
	return n.either("("+function+" "+argument+")", function+"("+argument+")")
}

// dup is the line that makes name₀ and name₁ copies of a value.
func (n notation) dup(name, value string) string {
	return n.either("! &L{"+name+"₀,"+name+"₁}", "!"+name+"&L") + " = " + value + ";\n"
}

// define explains any rule that the runtime names.
func (n notation) define(r redex) definition {
	if d := n.particular(r); d.meaning != "" {
		return d
	}
	switch r.Outer {
	case "DUP":
		return n.copying(r.Inner)
	case "SUP", "ERA":
		return n.lifting(r.RuleName)
	}
	e, isEliminator := n.eliminator(r.Outer)
	if !isEliminator {
		return definition{}
	}
	if d := n.passing(e, r.Inner); d.meaning != "" {
		return d
	}
	return e.otherwise
}

// particular is the rules that follow no pattern.
func (n notation) particular(r redex) definition {
	switch r.String() {
	case "APP-LAM":
		if r.clash {
			return means("The application and the function have different labels, so each passes through the other.",
				"&L(&Rλx.body a)⇒x ← &Lλy.z\n&Rλz.&L(body &R(a y))")
		}
		return means("A function is applied. The argument goes where the variable is, and the body is what remains.",
			n.app("λx.body", "a")+"⇒x ← a\nbody")
	case "APP-HALF":
		return means("The left copy of a function is applied, or likewise the right. The original gets the argument on that side of a superposition, and that side of its answer is kept.",
			n.app("f₀", "a")+"⇒"+n.dup("r", n.app("f", "&L{a,"+n.era()+"}"))+"r₀")
	case "DUP-LAM":
		return means("A function is copied, one layer deep. The two new functions share the old body through a dup, and its variable becomes a superposition of theirs.",
			n.dup("f", "λx.body")+"⇒f₀ ← λy.b₀\nf₁ ← λz.b₁\nx ← &L{y,z}\n"+n.dup("b", "body"))
	case "DUP-SUP":
		if r.clash {
			return means("The labels differ, so the dup copies the superposition and goes on into both its sides.",
				n.dup("x", "&R{a,b}")+"⇒x₀ ← &R{a₀,b₀}\nx₁ ← &R{a₁,b₁}\n"+n.dup("a", "a")+n.dup("b", "b"))
		}
		return means("The labels are the same, so the two nodes cancel. Each variable of the dup takes one side.",
			n.dup("x", "&L{a,b}")+"⇒x₀ ← a\nx₁ ← b")
	case "SUC-NUM":
		return means("A number goes up by one, and wraps at 32 bits.", "+n⇒n + 1")
	case "SWI-NUM":
		return means("Zero takes the first branch. Any other number takes the second, which is given the number before it.",
			"?0{0:z;+:s;}⇒z", "?n{0:z;+:s;}⇒(s n−1)")
	case "REF":
		return means("A reference gives way to its definition, with fresh variables.", "@f⇒the body of @f")
	case "REF-NUM":
		return means("A recursive reference was held back until its switch had a number. Now it may expand.", "@f, held⇒@f")
	case "MAT-CTR":
		return means("The case that names the constructor is given its fields. If there is none, the default is given the whole value.",
			"λ{#K:h;…}(#K{a,b})⇒h(a,b)", "λ{…;d}(v)⇒d(v)")
	case "MAT-NUM":
		return means("The case for the number is taken. If there is none, the default is given the number.", "λ{n:h;…}(n)⇒h", "λ{…;d}(n)⇒d(n)")
	case "USE-VAL":
		return means("The argument is a value by now, so the function may have it.", "λ{f}(v)⇒f(v)")
	case "OP2-NUM":
		return means("Both operands are numbers, so the operator is worked out, in 32 bits.", "(2 + 3)⇒5")
	case "AND-NUM":
		return means("If the left operand is 0, the right one is never looked at.", "(0 .&. b)⇒0", "(n .&. b)⇒b")
	case "OR-NUM":
		return means("Unless the left operand is 0, the right one is never looked at.", "(0 .|. b)⇒b", "(n .|. b)⇒1")
	case "EQL-ANY":
		return means("The wildcard equals everything.", "(* === b)⇒1")
	case "EQL-LAM":
		return means("Two functions are compared by what they make of one new name. A function equals nothing else.", "(f === g)⇒(f(k) === g(k))")
	case "DSU-NUM":
		return means("The label has been computed, so this is now an ordinary superposition.", "&(n){a,b}⇒&n{a,b}")
	case "DDU-NUM":
		return means("The label has been computed, so this is now an ordinary dup.", "!(n)=v;f⇒!x&n = v;\nf(x₀,x₁)")
	case "READ":
		return means("A shared value has many readers. This one takes its outermost node, whose parts stay shared.",
			"! s = "+n.app("f", "a")+"; s⇒! g = f;\n! b = a;\n"+n.app("g", "b"))
	case "INC":
		return means("The priority moves this result up the queue, and is dropped.", "↑a⇒a")
	case "RED":
		return means("A result keeps the body of a ~>, and drops its name.", "f ~> g⇒g")
	}
	return definition{}
}

// copying is a dup of anything but a function or a superposition.
func (n notation) copying(inner string) definition {
	atoms := map[string][2]string{
		"ERA": {"An erasure", n.era()}, "NUM": {"A number", "n"}, "NAM": {"A constant", "k"},
		"ANY": {"The wildcard", "*"}, "VAR": {"A variable that nothing will replace", "v"},
	}
	if atom, ok := atoms[inner]; ok {
		return means(atom[0]+" has no parts, so both variables of the dup get it as it is.",
			fmt.Sprintf("%s⇒x₀ ← %s\nx₁ ← %[2]s", n.dup("x", atom[1]), atom[1]))
	}
	return means("A node is copied, one layer deep, and each of its parts gets a dup of its own.",
		fmt.Sprintf("%s⇒x₀ ← %s[a₀,b₀]\nx₁ ← %[2]s[a₁,b₁]\n%s%s", n.dup("x", inner+"[a,b]"), inner, n.dup("a", "a"), n.dup("b", "b")))
}

// lifting is collapse's rules, which bring a superposition or an erasure out of any node.
func (n notation) lifting(rule ic32.RuleName) definition {
	around := func(part, other string) string { return rule.Inner + "[" + other + "," + part + "]" }
	copied := n.dup("c", "c")
	switch rule.Inner {
	case "LAM":
		around, copied = func(part, _ string) string { return "λx." + part }, ""
	case "APP":
		around = func(part, other string) string { return n.app(other, part) }
	}
	if rule.Outer == "ERA" {
		return means("A result with an erasure in any part of it is no result, so the erasure takes the node around it too.",
			around(n.era(), "c")+"⇒"+n.era())
	}
	return means("Collapse lifts a superposition towards the root. Each of its sides gets a copy of the node that was around it.",
		around("&L{a,b}", "c")+"⇒"+copied+"&L{"+around("a", "c₀")+","+around("b", "c₁")+"}")
}

// eliminator is a node that waits for one of its parts to be a value.
type eliminator struct {
	noun string
	// form has □ for the part that it waits for, and ' after each of the others.
	form string
	// otherwise is its rule for the values that have none of their own.
	otherwise definition
}

func (n notation) eliminator(outer string) (eliminator, bool) {
	e, ok := map[string]eliminator{
		"APP": {noun: "application", form: n.app("□", "c'")},
		"SUC": {noun: "successor", form: "+□"},
		"SWI": {noun: "switch", form: "?□{0:z';+:s';}"},
		"MAT": {noun: "match", form: "λ{#K:h'}(□)"},
		"USE": {noun: "strict function", form: "λ{f'}(□)"},
		"OP2": {noun: "operation", form: "(□ + c')"},
		"AND": {noun: "conjunction", form: "(□ .&. c')"},
		"OR":  {noun: "disjunction", form: "(□ .|. c')"},
		"DSU": {noun: "superposition that awaits its label", form: "&(□){c',d'}"},
		"DDU": {noun: "dup that awaits its label", form: "!(□)=v';f'"},
		"REF": {noun: "held reference", form: "@f[□]"},
		"EQL": {"comparison", "(□ === c')", means(
			"Nodes of one kind are equal if their parts are, in turn. Nodes that differ give 0.",
			"(#K{a,b} === #K{c,d})⇒((a === c) .&. (b === d))", "(n === n)⇒1", "(a === b)⇒0")},
		"APP-RED": {"application of a ~>", "(f' ~> □)(c')", means(
			"The body of a ~> is applied, and its name keeps a record of the call. If the body can go no further, the name is what remains.",
			"(f ~> g)(a)⇒f(a) ~> g(a)", "(f ~> λ{…})(stuck)⇒f(stuck)")},
		"PRI": {"call of the host", "%f(□)", means(
			"The argument of a host function is reduced one field at a time. Once it is all data, the function is called.",
			"%f(data)⇒what f returns")},
	}[outer]
	return e, ok
}

// passing is the rules that all eliminators have.
func (n notation) passing(e eliminator, inner string) definition {
	on := func(value, side string) string { return strings.NewReplacer("□", value, "'", side).Replace(e.form) }
	switch inner {
	case "ERA":
		return means("An erasure stands where the "+e.noun+" needs a value, so the whole of it is erased.", on(n.era(), "")+"⇒"+n.era())
	case "INC":
		return means("A priority moves out of the "+e.noun+", which goes on with the value.", on("↑a", "")+"⇒↑"+on("a", ""))
	case "RED":
		if e.otherwise.meaning == "" {
			return means("The "+e.noun+" needs only the body of a ~>, so the name is dropped.", on("n ~> a", "")+"⇒"+on("a", ""))
		}
	case "SUP":
		var dups string
		for i := range len(e.form) - 1 {
			if e.form[i+1] == '\'' {
				dups += n.dup(e.form[i:i+1], e.form[i:i+1])
			}
		}
		return means("The "+e.noun+" meets two values in the place of one, so it happens to each. Dups share out any other parts that it has.",
			on("&L{a,b}", "")+"⇒"+dups+"&L{"+on("a", "₀")+","+on("b", "₁")+"}")
	}
	return definition{}
}
