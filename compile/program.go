// Package compile turns a syntax tree into an immutable program. Package sharing
// decides how each repeated variable is copied, package ir builds procedures and
// improves them, and package code turns those into what a reducer executes.
package compile

import (
	"io"
	"sync"
	"sync/atomic"

	"github.com/ic/ic/internal/code"
	"github.com/ic/ic/internal/ir"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/internal/sharing"
	"github.com/ic/ic/parse"
)

// Program is safe for use by many reducers at once.
type Program struct {
	*sharing.Plan

	stepwise, compiled lazyCode
}

// lazyCode is laid out by the first run that needs it.
type lazyCode struct {
	mutex sync.Mutex
	code  atomic.Pointer[code.Code]
}

// Compile takes over a tree that has a main term. It fails only if the budget ends.
func Compile(budget *limit.Budget, tree *parse.Tree, onlyClosures bool) (program *Program, err error) {
	defer limit.Catch(&err)
	tree.Budget = budget
	plan := sharing.Decide(tree, onlyClosures)
	tree.Budget = nil
	return &Program{Plan: plan}, nil
}

// Prepare lays out the start of the program's code, unless that has been done. It
// fails only if the budget ends, and may then be called again.
func (p *Program) Prepare(budget *limit.Budget, stepwise bool) (err error) {
	defer limit.Catch(&err)
	p.code(budget, stepwise)
	return nil
}

// Code returns the program's code. Stepwise code only expands definitions, and
// leaves every other step to the rules.
func (p *Program) Code(stepwise bool) *code.Code { return p.code(nil, stepwise) }

func (p *Program) code(budget *limit.Budget, stepwise bool) *code.Code {
	lazy := &p.compiled
	if stepwise = stepwise || p.Affine; stepwise {
		lazy = &p.stepwise
	}
	if lazy.code.Load() == nil {
		lazy.mutex.Lock()
		defer lazy.mutex.Unlock()
		if lazy.code.Load() == nil {
			lazy.code.Store(code.New(budget, p.Plan, stepwise))
		}
	}
	return lazy.code.Load()
}

// DumpIR writes the program's procedures as text. It compiles them afresh, so the
// text does not depend on what has run.
func (p *Program) DumpIR(budget *limit.Budget, w io.Writer) (err error) {
	defer limit.Catch(&err)
	return ir.New(budget, p.Plan, p.Affine).Dump(w)
}
