package ic

import (
	"fmt"

	"github.com/ic/ic/internal/sharing"
)

// Strategy is how a function that is used more than once is copied.
type Strategy uint8

const (
	// Affine is for programs that repeat no variable, with or without definitions.
	Affine Strategy = iota
	// Dups share the work under a function's lambda between its copies.
	Dups
	// Closures run their body anew at each call.
	Closures
	// Manual is for programs that repeat variables, and also write dups, labelled
	// functions or variables out of scope. They answer for their own labels.
	Manual
)

// String is the strategy's name, in lower case.
func (s Strategy) String() string {
	return [...]string{Affine: "affine", Dups: "dups", Closures: "closures", Manual: "manual"}[s]
}

// Sharing says how a program's repeated variables are copied, and why.
type Sharing struct {
	// Strategy sums the program up. Unless it is Affine or Manual, it is Dups if any
	// function has them.
	Strategy Strategy
	// Summary is one line for people.
	Summary string
	// Cause is the Note of the first function that is a closure and might have
	// fused or, if there is none such, of the first closure. It is nil unless
	// Strategy is Closures.
	Cause *Error
	// Functions are the repeated variables that may hold a function, in the order of
	// the source. One in a definition is listed once for each way that it is copied.
	Functions []RepeatedFunction
}

// RepeatedFunction says how one variable is copied.
type RepeatedFunction struct {
	Name string
	// Strategy is Dups or Closures.
	Strategy Strategy
	// Reason is a short name for why, which docs/sharing.md lists.
	Reason string
	// Note says it for people, at the variable's binder.
	Note *Error
}

// Sharing says how the program's repeated variables are copied.
func (p *Program) Sharing() Sharing {
	var s Sharing
	var cause *RepeatedFunction
	var dups, closures int
	s.Functions = make([]RepeatedFunction, len(p.compiled.Verdicts))
	for i, verdict := range p.compiled.Verdicts {
		reason, f := reasons[verdict.Reason], &s.Functions[i]
		*f = RepeatedFunction{Name: verdict.Name, Strategy: Closures, Reason: reason.name}
		f.Note = (*Error)(p.compiled.Tree.ErrorAt(verdict.Pos, fmt.Sprintf("'%s' is %s", f.Name, reason.text), reason.hint))
		if verdict.Reason.ByDups() {
			f.Strategy, dups = Dups, dups+1
			continue
		}
		if closures++; cause == nil || cause.Note.Hint == "" && reason.hint != "" {
			cause = f
		}
	}
	switch program := p.compiled; {
	case program.Affine:
		s.Strategy, s.Summary = Affine, "affine: it uses no definition and repeats no variable"
	case !program.Repeats:
		s.Strategy, s.Summary = Affine, "no variable is repeated"
	case dups > 0 && closures > 0:
		s.Strategy, s.Summary = Dups, "runs on dups and closures"
	case dups > 0:
		s.Strategy, s.Summary = Dups, "runs on dups, which share work under lambdas"
	case closures > 0:
		s.Strategy, s.Summary = Closures, "runs on closures"
	default:
		s.Strategy, s.Summary = Closures, "runs on closures: only data is repeated"
	}
	if p.compiled.Repeats && p.compiled.Manual {
		s.Strategy = Manual
	}
	if s.Strategy == Closures && cause != nil {
		s.Cause = cause.Note
	}
	return s
}

var reasons = [...]struct{ name, text, hint string }{
	sharing.NotComposed: {name: "not-composed", text: "a closure: it is no composition of functions like itself, so dups would gain nothing"},
	sharing.Shallow:     {name: "shallow", text: "a closure: its compositions come to only a few calls, which cost less than dups"},
	sharing.Grows:       {name: "grows", text: "a closure: its compositions grow instead of fusing, so dups would gain nothing"},
	sharing.Asked:       {name: "asked", text: "a closure, as was asked"},
	sharing.Irregular: {
		name: "irregular", text: "a closure: levels do not describe all that it may meet",
		hint: "that is a comparison of functions, ~>, a labelled function, a variable out of scope, or recursion under a stuck switch",
	},
	sharing.PartHasNoLevel: {name: "no-level", text: "a closure: it might fuse, but no level fits a function that it takes or gives"},
	sharing.NoLevel: {
		name: "no-level", text: "a closure: no level fits it, so on dups one of its copies might come to copy another",
		hint: "make each function that repeats its argument a definition, and each use of it can have labels of its own",
	},
	sharing.Fuses:    {name: "fuses", text: "copied by dups: it is composed with itself, and fuses"},
	sharing.Unscoped: {name: "unscoped", text: "copied by dups: it may hold a function whose variable is used outside it"},
}
