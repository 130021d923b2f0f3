package ic

import (
	"fmt"

	"github.com/ic/ic/compile"
)

// Strategy is how a program copies a function that it uses more than once.
type Strategy = compile.Strategy

const (
	// Affine programs repeat no variable.
	Affine = compile.Affine
	// Dups share the work under a function's lambda between its copies.
	Dups = compile.Dups
	// Closures share no such work.
	Closures = compile.Closures
	// Manual programs write their own dups or scopes, and answer for their labels.
	Manual = compile.Manual
)

// Sharing says which way a program runs, and why.
type Sharing struct {
	Strategy Strategy
	// Summary is one line for people.
	Summary string
	// Cause points at the variable that decided it, if one did.
	Cause *Error
}

// Sharing says how the program's repeated variables are copied.
func (p *Program) Sharing() Sharing {
	decision, tree := p.compiled.Sharing, p.compiled.Tree
	sharing := Sharing{Strategy: decision.Strategy, Summary: summaries[decision.Strategy]}
	if decision.Reason == compile.OnlyData || decision.Reason == compile.StuckRecursion {
		sharing.Summary += ": " + reasons[decision.Reason]
	}
	if decision.Strategy == Closures && decision.Binder >= 0 {
		binder := tree.Binders[decision.Binder]
		message := fmt.Sprintf("'%s' is repeated, and %s", tree.Names[binder.Name], reasons[decision.Reason])
		sharing.Cause = tree.ErrorAt(binder.Pos, message, "")
	}
	return sharing
}

var summaries = [...]string{
	Affine:   "affine, no variable is repeated",
	Dups:     "runs on dups, which share work under lambdas",
	Closures: "runs on closures",
	Manual:   "manages its own sharing, so a repeated variable is shorthand for dups with a fresh label",
}

var reasons = [...]string{
	compile.OnlyData:       "only data is repeated",
	compile.NothingToShare: "no copied function can do work before it has its arguments",
	compile.NoLevel:        "no level fits it: one of its copies may come to copy another",
	compile.Inspected:      "a function may be compared or guarded, which levels do not describe",
	compile.StuckRecursion: "the result may hold a recursive function",
}
