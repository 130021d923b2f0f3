package ir

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic/internal/oracle"
	"github.com/ic/ic/internal/sharing"
	"github.com/ic/ic/parse"
)

func program(t *testing.T, name, source string) *Program {
	options := parse.Options{Syntax: parse.SyntaxOf(name), Open: true, FS: os.DirFS("../..")}
	tree, err := parse.Parse(options, parse.Source{Name: name, Text: []byte(source)})
	require.NoError(t, err, source)
	plan := sharing.Decide(tree, false)
	return New(nil, plan, plan.Affine)
}

// checkAll checks every procedure that a run of a program could ask for.
func checkAll(t *testing.T, name, source string) {
	p := program(t, name, source)
	p.Main()
	for shape := 0; shape < len(p.Symbols); shape++ {
		for arguments := 0; arguments < p.Symbols[shape].Procs && p.Symbols[shape].Reference == 0; arguments++ {
			require.NoError(t, p.compileChecked(Key{uint32(shape), arguments}), source)
		}
	}
}

func TestPassesKeepRealProgramsWellFormed(t *testing.T) {
	for _, pattern := range []string{"examples/*.ic", "examples/*.hvm4", "bench/*/*.hvm4"} {
		paths, err := filepath.Glob(filepath.Join("../..", pattern))
		require.NoError(t, err)
		require.NotEmpty(t, paths, pattern)
		for _, path := range paths {
			source, err := os.ReadFile(path)
			require.NoError(t, err)
			checkAll(t, filepath.ToSlash(path)[len("../../"):], string(source))
		}
	}
}

func TestPassesKeepRandomProgramsWellFormed(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 0))
		checkAll(t, "plain.ic", oracle.Plain(r))
		checkAll(t, "affine.ic", oracle.Affine(r, oracle.AffineOptions{Globals: true, LabelledLambdas: true, Definitions: true}))
		checkAll(t, "plain.hvm4", oracle.PlainHVM4(r))
		checkAll(t, "affine.hvm4", oracle.AffineHVM4(r))
		superposed, _ := oracle.Superposed(r)
		checkAll(t, "superposed.ic", superposed)
	}
}

func TestTheCheckerFindsFaults(t *testing.T) {
	// @f shares x between two nodes, and @h saves x across a call.
	const source = "@g = λ{0:1;λn.n} @f = λ&x.λy. #P{x, @g(x), y} @h = λ&x. λ{0:x;λn.n}(@g(x + 0)) @main = [@f, @h]"
	for message, spoil := range map[string]func(f, h *Proc){
		"second owner":        func(f, _ *Proc) { f.Body.Steps[0].Operands[0].How = Alias },
		"holds nothing":       func(f, _ *Proc) { f.Body.Steps[0].Operands[0].How = Take },
		"overwrites":          func(f, _ *Proc) { f.Vars[f.Body.Steps[0].Result].Slot = 1 },
		"has 2 operands":      func(f, _ *Proc) { f.Body.Steps[1].Operands = f.Body.Steps[1].Operands[:2] },
		"end at its last":     func(f, _ *Proc) { f.Body.Steps = f.Body.Steps[:2] },
		"a step saves [], no": func(_, h *Proc) { h.Body.Steps[1].Saved = nil },
	} {
		p := program(t, "case.hvm4", source)
		compile := func(name string) *Proc {
			def := slices.IndexFunc(p.tree.Defs, func(def parse.Def) bool { return def.Name == name })
			return p.Compile(p.fullest(p.callShape(int32(def), 0)))
		}
		f, h := compile("f"), compile("h")
		check := func() error { return errors.Join(p.check(f, hasLiveness|hasSlots), p.check(h, hasLiveness|hasSlots)) }
		require.NoError(t, check())
		spoil(f, h)
		assert.ErrorContains(t, check(), message)
	}
}
