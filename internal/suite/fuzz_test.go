package suite

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

// shortText is a writer that fills up, since sharing can make the text of a
// small term exponentially long.
type shortText []byte

var errTooLong = errors.New("too much text")

func (s *shortText) Write(text []byte) (int, error) {
	if *s = append(*s, text...); len(*s) > 1<<16 {
		return len(text), errTooLong
	}
	return len(text), nil
}

// runBriefly returns a program's output, and whether that is all of it.
func runBriefly(t *testing.T, program *program, options ic.Options) (_ string, finished bool) {
	options.MaxSteps, options.MaxMemory = 5000, 8<<20
	m := program.NewMachine(options)
	defer m.Close()
	var text shortText
	for term, err := range m.Results(t.Context()) {
		if err != nil || term.Print(&text) != nil {
			require.LessOrEqual(t, m.Stats().Work, options.MaxSteps)
			return "", false
		}
		text = append(text, '\n')
	}
	return string(text), true
}

func FuzzRun(f *testing.F) {
	for _, file := range hvm4Programs(f) {
		f.Add(string(file.Data), true)
	}
	for _, source := range []string{
		"(λt.(t t) λf.λx.(f (f x)))", "!&0{a,b}=λx.&1{x,*};(a b)", "&1(&2λx.x +3)", "((λ$x.1 2) $x)",
		"@d=λn.?n{0:0;+:λp.++(@d p);} λx.&1{(@d 3),(@d x)}", "!f=λx.+x;!g=λx.(f (f x));(g (g &1{1,2}))",
	} {
		f.Add(source, false)
	}
	f.Fuzz(func(t *testing.T, source string, isHVM4 bool) {
		compiler := ic.Compiler{Syntax: ic.IC, Open: true}
		if isHVM4 {
			compiler.Syntax = ic.HVM4
		}
		program, err := compileWith(compiler, "fuzz", source)
		if err != nil {
			require.ErrorAs(t, err, new(*ic.Error))
			return
		}
		for _, goal := range []ic.Goal{ic.WeakHead, ic.NormalForm, ic.Tree, ic.Lines} {
			compiled, finished := runBriefly(t, program, ic.Options{Goal: goal})
			stepwise, alsoFinished := runBriefly(t, program, ic.Options{Goal: goal, Stepwise: true})
			// Below the head, the two may leave different parts unreduced.
			if finished && alsoFinished && goal != ic.WeakHead {
				require.Equal(t, stepwise, compiled)
			}
		}
	})
}
