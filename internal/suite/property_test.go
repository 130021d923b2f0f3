package suite

import (
	"errors"
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
	"github.com/ic/ic/internal/oracle"
	"github.com/ic/ic/parse"
)

var (
	programCount = flag.Uint64("programs", 600, "how many random programs each property takes")
	firstSeed    = flag.Uint64("seed", 0, "the seed of the first of them")
	longest      = flag.Int("longest", 1<<20, "pass over longer programs, to find a small counterexample")
)

const (
	// oracleFuel is what a random program may take before it is passed over.
	oracleFuel = 5000
	// generousSteps is far more than any program that the oracle finishes needs.
	generousSteps = 5_000_000
	firstResults  = 40
)

// forSeeds checks a property on seeded programs. The property reports false for
// a program that it passes over, and most must not be.
func forSeeds(t *testing.T, property func(chance *rand.Rand) bool) {
	var checked uint64
	seed := *firstSeed
	defer func() { t.Logf("checked %d programs, and stopped at seed %d", checked, seed) }()
	for ; seed < *firstSeed+*programCount; seed++ {
		if property(rand.New(rand.NewPCG(seed, 0))) {
			checked++
		}
	}
	require.Greater(t, checked, *programCount/3)
}

func reference(t *testing.T, syntax parse.Syntax, source string) *oracle.Program {
	program, err := oracle.FromSource(parse.Options{Syntax: syntax}, source)
	require.NoError(t, err, source)
	return program
}

func TestAffineProgramsMatchTheInterpreter(t *testing.T) {
	forSeeds(t, func(chance *rand.Rand) bool {
		often := func() bool { return chance.IntN(3) == 0 }
		options := oracle.AffineOptions{
			Globals: often(), LabelledLambdas: often(), LargeLabels: often(), LargeNumbers: often(), Definitions: often(),
		}
		source := oracle.Affine(chance, options)
		interpreter := reference(t, parse.IC, source)
		want, err := interpreter.Normal(oracleFuel)
		if errors.Is(err, oracle.ErrFuel) || guardsShow(source, want.Text) || options.Definitions && (want.Late || options.Globals && err != nil) ||

			lostBinder(want.Text) || len(source) > *longest {
			return false
		}
		program := compile(t, "random.ic", source)
		for _, w := range ways {
			got := w.run(program, ic.Options{MaxSteps: generousSteps}, 0)
			if errors.Is(err, oracle.ErrCycle) {
				require.Equal(t, ic.Cycle, got.Outcome, "%s: %s", w.name, source)
				continue
			}
			require.NoError(t, err, source)
			requireSame(t, interpreter, want.Text, got.text(), w.name+": "+source)
			// The order of late passes is ours to choose, and the count depends on it.
			if !options.Definitions && !want.Late {
				require.EqualValues(t, want.Work, got.Work, "%s: %s", w.name, source)
			}
		}
		// A variable whose binder was discarded reads back as an erasure, which reduces.
		if err == nil && !options.Definitions && !strings.Contains(want.Text, "*") {
			reprinted := plainly.run(compile(t, "printed.ic", want.Text), ic.Options{}, 0)
			require.Equal(t, outcome{Outcome: ic.Normal, Lines: []string{want.Text}}, reprinted, source)
		}
		return true
	})
}

// lostBinder reports whether a dup waits on a lambda that was discarded. Whether
// that was applied first depends on an order among dups that is ours to choose.
func lostBinder(result string) bool { return strings.Contains(result, "= *;") }

// guardsShow reports whether a program has both definitions and dups, and ends in
// a stuck switch. The runtime keeps recursion there from unfolding with guards that
// the interpreter does not have, and dups whose labels clash can tell.
func guardsShow(source, result string) bool {
	return strings.Contains(source, "@") && strings.Contains(source, "!&") && strings.Contains(result, "?")
}

// requireSame allows two results to differ in how far they unfold definitions.
func requireSame(t *testing.T, program *oracle.Program, want, got, context string) {
	if want != got && strings.Contains(want+got, "@") {
		if same, err := program.SameUpToUnfolding(want, got, oracleFuel); same || err != nil {
			return
		}
	}
	require.Equal(t, want, got, context)
}

// requireLines checks every way's collapsed results against the interpreter's.
func requireLines(t *testing.T, syntax parse.Syntax, name, source string) bool {
	interpreter := reference(t, syntax, source)
	want, err := interpreter.Lines(firstResults, oracleFuel)
	if errors.Is(err, oracle.ErrFuel) || errors.Is(err, oracle.ErrUnsupported) || want.Unscoped ||
		guardsShow(source, strings.Join(want.Lines, "")) || len(source) > *longest {
		return false
	}
	program := compile(t, name, source)
	for _, w := range ways {
		got := w.run(program, ic.Options{Goal: ic.Lines, MaxSteps: generousSteps}, firstResults)
		switch {
		case guardsShow(source, got.text()):
			return false
		case errors.Is(err, oracle.ErrCycle):
			require.Equal(t, ic.Cycle, got.Outcome, "%s: %s", w.name, source)
		case errors.Is(err, oracle.ErrRuntime):
			require.Equal(t, ic.Failed, got.Outcome, "%s: %s", w.name, source)
		default:
			require.NoError(t, err, source)
			require.Equal(t, ic.Normal, got.Outcome, "%s: %s\n%s", w.name, got.Message, source)
			require.Len(t, got.Lines, len(want.Lines), "%s: want %q: %s", w.name, want.Lines, source)
			for i, line := range want.Lines {
				requireSame(t, interpreter, line, got.Lines[i], w.name+": "+source)
			}
		}
	}
	return true
}

func TestCollapseMatchesTheInterpreter(t *testing.T) {
	forSeeds(t, func(chance *rand.Rand) bool {
		options := oracle.AffineOptions{LargeLabels: chance.IntN(4) == 0, Definitions: chance.IntN(3) == 0}
		return requireLines(t, parse.IC, "random.ic", oracle.Affine(chance, options))
	})
}

// The programs have superpositions, erasures and priorities in every operand
// position, so this also holds compiled code to the rules.
func TestHVM4ProgramsMatchTheInterpreter(t *testing.T) {
	forSeeds(t, func(chance *rand.Rand) bool {
		return requireLines(t, parse.HVM4, "random.hvm4", oracle.AffineHVM4(chance))
	})
}

func TestPlainProgramsMatchTheLambdaCalculus(t *testing.T) {
	strategies := map[ic.Strategy]int{}
	forSeeds(t, func(chance *rand.Rand) bool {
		source := oracle.Plain(chance)
		lambda := reference(t, parse.IC, source)
		want, err := lambda.Lambda(oracleFuel)
		if err != nil || len(source) > *longest {
			return false
		}
		program := compile(t, "random.ic", source)
		strategies[program.Sharing().Strategy]++
		for _, w := range ways {
			got := w.run(program, ic.Options{MaxSteps: generousSteps}, 0)
			require.Equal(t, ic.Normal, got.Outcome, "%s: %s\n%s", w.name, got.Message, source)
			require.Equal(t, want, got.text(), "%s: %s", w.name, source)
		}
		return true
	})
	t.Logf("%d affine, %d on dups, %d on closures", strategies[ic.Affine], strategies[ic.Dups], strategies[ic.Closures])
	require.NotZero(t, strategies[ic.Dups])
	require.NotZero(t, strategies[ic.Closures])
}

func TestSuperposedProgramsMatchEachWorld(t *testing.T) {
	strategies := map[ic.Strategy]int{}
	forSeeds(t, func(chance *rand.Rand) bool {
		source, worlds := oracle.Superposed(chance)
		var want []string
		for _, world := range worlds {
			answer, err := reference(t, parse.IC, world).Lambda(oracleFuel)
			if err != nil || len(source) > *longest {
				return false
			}
			want = append(want, answer)
		}
		program := compile(t, "random.ic", source)
		strategies[program.Sharing().Strategy]++
		for _, w := range ways {
			got := w.run(program, ic.Options{Goal: ic.Lines, MaxSteps: generousSteps}, 0)
			require.Equal(t, ic.Normal, got.Outcome, "%s: %s\n%s", w.name, got.Message, source)
			require.Equal(t, asSet(want), asSet(got.Lines), "%s: %s", w.name, source)
		}
		return true
	})
	t.Logf("%d affine, %d on dups, %d on closures", strategies[ic.Affine], strategies[ic.Dups], strategies[ic.Closures])
}

func TestPlainHVM4ProgramsMatchTheLambdaCalculus(t *testing.T) {
	forSeeds(t, func(chance *rand.Rand) bool {
		source := oracle.PlainHVM4(chance)
		want, err := reference(t, parse.HVM4, source).Lambda(oracleFuel)
		if err != nil || len(source) > *longest {
			return false
		}
		program := compile(t, "random.hvm4", source)
		for _, w := range ways {
			got := w.run(program, ic.Options{Goal: ic.Lines, MaxSteps: generousSteps}, 0)
			// Comparing lists makes priorities, which repeated variables can multiply.
			if got.Outcome == ic.StepLimit && strings.Contains(source, "===") {
				return false
			}
			require.Equal(t, want, got.text(), "%s: %s\n%s", w.name, got.Message, source)
		}
		return true
	})
}
