// Package compile turns a syntax tree into an immutable program. Package sharing
// decides how each repeated variable is copied, and package code lays terms out
// as heap words and instructions.
package compile

import (
	"sync"

	"github.com/ic/ic/internal/code"
	"github.com/ic/ic/internal/sharing"
	"github.com/ic/ic/parse"
)

// Program is safe for use by many reducers at once.
type Program struct {
	*sharing.Plan

	stepwise, compiled func() *code.Code
}

// Compile takes over a tree that has a main term.
func Compile(tree *parse.Tree) *Program {
	p := &Program{Plan: sharing.Decide(tree)}
	p.stepwise = sync.OnceValue(func() *code.Code { return code.New(p.Plan, true) })
	p.compiled = p.stepwise
	if !p.Affine {
		p.compiled = sync.OnceValue(func() *code.Code { return code.New(p.Plan, false) })
	}
	return p
}

// Code returns the program's code. Stepwise code only expands definitions, and
// leaves every other step to the rules.
func (p *Program) Code(stepwise bool) *code.Code {
	if stepwise {
		return p.stepwise()
	}
	return p.compiled()
}
