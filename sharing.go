package ic

import (
	"fmt"

	"github.com/ic/ic/compile"
	"github.com/ic/ic/internal/sharing"
)

// Strategy is how a program copies a function that it uses more than once.
type Strategy = sharing.Strategy

const (
	// Affine is for programs that repeat no variable, with or without definitions.
	Affine = sharing.Affine
	// Dups share the work under a function's lambda between its copies.
	Dups = sharing.Dups
	// Closures share no such work.
	Closures = sharing.Closures
	// Manual programs write their own dups or scopes, and answer for their labels.
	Manual = sharing.Manual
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
	report := Sharing{Strategy: decision.Strategy, Summary: summarise(p.compiled)}
	if decision.Strategy != Closures {
		return report
	}
	reason := reasons[decision.Reason]
	if decision.Binder < 0 {
		report.Summary += ": " + reason.text
		return report
	}
	binder := tree.Binders[decision.Binder]
	message := fmt.Sprintf("'%s' is repeated, and %s", tree.Names[binder.Name], reason.text)
	report.Cause = (*Error)(tree.ErrorAt(binder.Pos, message, reason.hint))
	return report
}

func summarise(program *compile.Program) string {
	switch decision := program.Sharing; {
	case program.Affine:
		return "affine: it uses no definition and repeats no variable"
	case decision.Strategy == Affine:
		return "no variable is repeated"
	case decision.Strategy == Manual:
		return "manages its own sharing, so a repeated variable is shorthand for dups with a fresh label"
	case decision.Strategy == Dups && decision.Reason == sharing.OnlyData:
		return "runs on dups, which share work between the sides of a superposition"
	case decision.Strategy == Dups:
		return "runs on dups, which share work under lambdas"
	case decision.Reason == sharing.NothingToShare, decision.Reason == sharing.OnlyData:
		return "runs on closures, the faster way here"
	}
	return "runs on closures"
}

// reasons say why a program runs on closures.
var reasons = [...]struct{ text, hint string }{
	sharing.OnlyData:       {text: "only data is repeated"},
	sharing.NothingToShare: {text: "no copied function can do work before it has its arguments, so dups would gain nothing"},
	sharing.NoLevel: {
		text: "no level fits it: one of its copies may come to copy another",
		hint: "make the function a definition, and each use of it can have labels of its own",
	},
	sharing.Inspected:      {text: "a function may be compared or guarded, which levels do not describe"},
	sharing.StuckRecursion: {text: "the result may hold a recursive function"},
}
