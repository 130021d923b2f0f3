package suite

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
	"github.com/ic/ic/internal/oracle"
)

func loadCases(t *testing.T, name string) []oracle.Case {
	t.Helper()
	cases, err := oracle.LoadCases("testdata/conformance/" + name + ".jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, cases)
	return cases
}

func TestNormalCases(t *testing.T) {
	cases := loadCases(t, "normal")
	eachWay(t, func(t *testing.T, w way) {
		for _, c := range cases {
			want := outcome{Outcome: ic.Normal, Lines: []string{c.Result}, Work: uint64(*c.Work)}
			require.Equal(t, want, w.run(compile(t, "case.ic", c.Source), ic.Options{}, 0), c.Source)
		}
	})
}

func asSet(lines []string) []string { return slices.Compact(slices.Sorted(slices.Values(lines))) }

func TestCollapseCases(t *testing.T) {
	cases := loadCases(t, "collapse")
	eachWay(t, func(t *testing.T, w way) {
		for _, c := range cases {
			program := compile(t, "case.ic", c.Source)
			lines := w.run(program, ic.Options{Goal: ic.Lines}, 0)
			require.Equal(t, asSet(c.Results), asSet(lines.Lines), c.Source)
			require.Equal(t, plainly.run(program, ic.Options{Goal: ic.Lines}, 0), lines, c.Source)

			tree := w.run(program, ic.Options{Goal: ic.Tree}, 0)
			leaves := plainly.run(compile(t, "tree.ic", tree.text()), ic.Options{Goal: ic.Lines}, 0)
			require.Equal(t, lines.Lines, leaves.Lines, c.Source)
		}
	})
}

func TestLambdaCases(t *testing.T) {
	cases := loadCases(t, "lambda")
	eachWay(t, func(t *testing.T, w way) {
		for _, c := range cases {
			for _, goal := range []ic.Goal{ic.NormalForm, ic.Tree} {
				got := w.run(compile(t, "case.ic", c.Source), ic.Options{Goal: goal, MaxSteps: 1 << 20}, 0)
				require.Equal(t, c.Result, got.text(), c.Source)
			}
		}
	})
}

// readFlags gives the command's flags their meaning in the Go API.
func readFlags(t *testing.T, flags []string) (compiler ic.Compiler, options ic.Options, first int) {
	for i := 0; i < len(flags); i++ {
		switch flag := flags[i]; flag {
		case "--whnf":
			options.Goal = ic.WeakHead
		case "--open":
			compiler.Open = true
		case "--lines":
			options.Goal = ic.Lines
		case "-C":
			if options.Goal = ic.Tree; compiler.Syntax == ic.HVM4 {
				options.Goal = ic.Lines
			}
		case "--syntax":
			compiler.Syntax, i = ic.HVM4, i+1
		case "--max-steps", "--max-memory":
			i++
			limit, err := strconv.Atoi(strings.TrimSuffix(flags[i], "MiB"))
			require.NoError(t, err)
			if flag == "--max-steps" {
				options.MaxSteps = uint64(limit)
			} else {
				options.MaxMemory = int64(limit) << 20
			}
		default:
			var err error
			first, err = strconv.Atoi(strings.TrimPrefix(flag, "-C"))
			require.NoError(t, err)
			options.Goal = ic.Lines
		}
	}
	return compiler, options, first
}

// stepsPerCall allows for the rules that a stepwise run counts where a compiled one
// counts a call. A case that must finish within a limit gives it for the compiled run.
const stepsPerCall = 20

func TestEdgeCases(t *testing.T) {
	for _, c := range loadCases(t, "edges") {
		t.Run(c.Area+"/"+c.Name, func(t *testing.T) {
			compiler, options, first := readFlags(t, c.Flags)
			program, err := compileWith(compiler, "case", c.Source)
			if fault, wrong := errors.AsType[*ic.Error](err); wrong {
				assert.Equal(t, 1, c.Exit, fault)
				for _, part := range c.Stderr {
					assert.Contains(t, fault.Error()+fault.Hint, part)
				}
				return
			}
			require.NoError(t, err)
			eachWay(t, func(t *testing.T, w way) {
				if options.MaxMemory != 0 {
					// It takes millions of steps to fill the heap.
					w.stride, w.turn = 100_000, 10_000
				}
				options := options
				if w.stepwise && c.Exit == 0 {
					options.MaxSteps *= stepsPerCall
				}
				got := w.run(program, options, first)
				assert.Equal(t, c.Exit, map[ic.Outcome]int{
					ic.Failed: 1, ic.StepLimit: 3, ic.MemoryLimit: 3, ic.Cycle: 3,
				}[got.Outcome], got.Message)
				assert.Equal(t, c.Stdout, got.text())
				if c.Work != nil {
					assert.EqualValues(t, *c.Work, got.Work)
				}
				for _, part := range c.Stderr {
					assert.Contains(t, got.Message, part)
				}
			})
		})
	}
}

func TestCycleThatALateSubstitutionCloses(t *testing.T) {
	program := compile(t, "late.ic", "!{a,b} = +x; {a, (λx.1 b)}")
	eachWay(t, func(t *testing.T, w way) {
		assert.Equal(t, ic.Cycle, w.run(program, ic.Options{MaxMemory: 16 << 20}, 0).Outcome)
	})
}

func TestHeldReferenceLeavesAnotherSwitchStuck(t *testing.T) {
	program := compile(t, "held.ic", `
		@down = λn.?n{0:0;+:@down;}
		@test = λf.?(f 1){0:(@down 2);+:@down;}
		λx.?x{0:(@test @down);+:λp.p;}`)
	eachWay(t, func(t *testing.T, w way) {
		got := w.run(program, ic.Options{MaxSteps: 1000}, 0)
		assert.Equal(t, "λa.?a{0:?(@down 1){0:(@down 2);+:@down;};+:λb.b;}", got.text())
	})
}

// While the dup's value is walked, its first part substitutes x, and its second
// has compiled code ask for the dup.
func TestFloatingDupThatIsFreedWhileItIsWalked(t *testing.T) {
	program := compile(t, "freed.ic", "@g = λn.?n{0:1;+:λp.p;} !{a,b} = (x {(λx.1 λk.7), (@g b)}); a")
	eachWay(t, func(t *testing.T, w way) { assert.Equal(t, "7", w.run(program, ic.Options{}, 0).text()) })
}

func TestCollapseLiftsALateSuperpositionInItsPlace(t *testing.T) {
	program := compile(t, "late.ic", "λf.?f{0:x;+:(λx.?+0{0:*;+:λp.&1{3,4};} &0{1,2});}")
	eachWay(t, func(t *testing.T, w way) {
		assert.Equal(t, "&0{&1{λa.?a{0:1;+:3;},λb.?b{0:1;+:4;}},&1{λc.?c{0:2;+:3;},λd.?d{0:2;+:4;}}}",
			w.run(program, ic.Options{Goal: ic.Tree}, 0).text())
	})
}

// The dups clash, so that one's value holds its own variable. It must not act while
// that value is walked, which would use the value twice.
func TestFloatingDupWhoseValueHoldsItsVariable(t *testing.T) {
	program := compile(t, "own.ic", "!&4{a,b} = λc.!&4{d,e} = c; (e d); !&5{f,g} = b; (a (g 0))")
	eachWay(t, func(t *testing.T, w way) { assert.EqualValues(t, 8, w.run(program, ic.Options{}, 0).Work) })
}

func TestWrittenDupFloatsOnAConstant(t *testing.T) {
	program, err := compileWith(ic.Compiler{Open: true}, "open.ic", "@f = λx.!&7{a,b} = x; a (@f P)")
	require.NoError(t, err)
	eachWay(t, func(t *testing.T, w way) {
		assert.Equal(t, "! &7{a,b} = P;\na", w.run(program, ic.Options{}, 0).text())
	})
}
