package suite

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ic/ic"
	"github.com/ic/ic/internal/oracle"
	"github.com/ic/ic/parse"
)

const (
	// oracleFuel is what a random program may take before it is passed over.
	oracleFuel = 5000
	// generousSteps is far more than any program that the oracle finishes needs.
	generousSteps = 100_000
	firstResults  = 40
)

const tooLong passOver = "the oracle runs out of fuel"

func affineSample(chance *rand.Rand) sample {
	often := func() bool { return chance.IntN(3) == 0 }
	options := oracle.AffineOptions{
		Globals: often(), LabelledLambdas: often(), LargeLabels: often(), LargeNumbers: often(), Definitions: often(),
		Stuck: often(),
	}
	return sample{parse.IC, oracle.Affine(chance, options)}
}

func scopedSample(chance *rand.Rand) sample {
	options := oracle.AffineOptions{LargeLabels: chance.IntN(4) == 0, Definitions: chance.IntN(3) == 0, Stuck: chance.IntN(3) == 0}
	return sample{parse.IC, oracle.Affine(chance, options)}
}

func superposedSample(chance *rand.Rand) sample {
	source, _ := oracle.Superposed(chance)
	return sample{parse.IC, source}
}

func affineHVM4Sample(chance *rand.Rand) sample {
	if chance.IntN(4) == 0 {
		return stuckHVM4Sample(chance)
	}
	return sample{parse.HVM4, oracle.AffineHVM4(chance)}
}

func stuckHVM4Sample(chance *rand.Rand) sample { return sample{parse.HVM4, oracle.StuckHVM4(chance)} }
func plainSample(chance *rand.Rand) sample     { return sample{parse.IC, oracle.Plain(chance)} }
func plainHVM4Sample(chance *rand.Rand) sample { return sample{parse.HVM4, oracle.PlainHVM4(chance)} }

// expect is the outcome of a run of which the oracle says this.
func expect(result oracle.Result, err error) (outcome, error) {
	switch {
	case result.Guarded:
		return outcome{}, passOver("a recursive reference is needed where its guard may show")
	case err == nil:
		return outcome{Outcome: ic.Normal, Lines: result.Lines}, nil
	case errors.Is(err, oracle.ErrCycle):
		return outcome{Outcome: ic.Cycle, Lines: result.Lines}, nil
	case errors.Is(err, oracle.ErrRuntime):
		return outcome{Outcome: ic.Failed, Lines: result.Lines}, nil
	case errors.Is(err, oracle.ErrFuel):
		return outcome{}, tooLong
	}
	return outcome{}, err
}

func TestAffineProgramsMatchTheInterpreter(t *testing.T) {
	forSamples(t, affineSample, func(s sample) error {
		normal, err := s.reference().Normal(oracleFuel)
		want, err := expect(normal, err)
		if err != nil {
			return err
		}
		program, counted := s.compileOnce(), want.Outcome == ic.Normal && !strings.Contains(s.source, "@")
		work := uint64(normal.Work)
		if normal.Woken {
			// The manual leaves the count open, but every way must have the same.
			work = plainly.run(program, ic.Options{MaxSteps: generousSteps}, 0).Work
		}
		err = inEachWay(func(w way) error {
			got := w.run(program, ic.Options{MaxSteps: generousSteps}, 0)
			if err := got.differs(want); err != nil || !counted || got.Work == work {
				return err
			}
			return fmt.Errorf("want a WORK of %d, got %d", work, got.Work)
		})
		if err == nil && counted && normal.Woken {
			return passOver("only the count: a substitution wakes a floating dup")
		}
		// A variable whose binder was discarded reads back as an erasure, which reduces.
		if err != nil || !counted || strings.Contains(normal.Text, "*") {
			return err
		}
		return plainly.run(sample{parse.IC, normal.Text}.compileOnce(), ic.Options{}, 0).differs(want)
	})
}

func linesMatchTheInterpreter(s sample) error {
	lines, err := s.reference().Lines(firstResults, oracleFuel)
	if lines.Unscoped {
		return passOver("a variable is collapsed outside its lambda")
	}
	want, err := expect(lines, err)
	if err != nil {
		return err
	}
	program := s.compileOnce()
	return inEachWay(func(w way) error {
		return w.run(program, ic.Options{Goal: ic.Lines, MaxSteps: generousSteps}, firstResults).differs(want)
	})
}

func TestCollapseMatchesTheInterpreter(t *testing.T) {
	forSamples(t, scopedSample, linesMatchTheInterpreter)
}

// The programs have superpositions, erasures and priorities in every operand
// position, so this also holds compiled code to the rules.
func TestHVM4ProgramsMatchTheInterpreter(t *testing.T) {
	forSamples(t, affineHVM4Sample, linesMatchTheInterpreter)
}

// matchesTheLambdaCalculus checks that a program's results are, as a set, the answers
// of the plain programs that choosing sides gives.
func matchesTheLambdaCalculus(goal ic.Goal) property {
	return func(s sample) error {
		want := outcome{Outcome: ic.Normal}
		for _, world := range s.reference().Worlds() {
			answer, err := sample{s.syntax, world}.reference().Lambda(oracleFuel)
			if errors.Is(err, oracle.ErrRuntime) {
				want = outcome{Outcome: ic.Failed}
				break
			}
			if _, err := expect(oracle.Result{}, err); err != nil {
				return err
			}
			want.Lines = asSet(append(want.Lines, answer))
		}
		program := s.compileOnce()
		return inEachWay(func(w way) error {
			got := w.run(program, ic.Options{Goal: goal, MaxSteps: generousSteps}, 0)
			if strings.Contains(s.source, "&") && s.syntax == parse.IC {
				got.Lines = asSet(got.Lines)
			}
			return got.differs(want)
		})
	}
}

func TestPlainProgramsMatchTheLambdaCalculus(t *testing.T) {
	forSamples(t, plainSample, matchesTheLambdaCalculus(ic.NormalForm))
}

func TestPlainHVM4ProgramsMatchTheLambdaCalculus(t *testing.T) {
	forSamples(t, plainHVM4Sample, matchesTheLambdaCalculus(ic.Lines))
}

func TestSuperposedProgramsMatchEachWorld(t *testing.T) {
	forSamples(t, superposedSample, matchesTheLambdaCalculus(ic.Lines))
}

func anySample(chance *rand.Rand) sample {
	kinds := []func(*rand.Rand) sample{
		affineSample, affineSample, affineHVM4Sample, stuckHVM4Sample, stuckHVM4Sample,
		scopedSample, plainSample, plainHVM4Sample, superposedSample,
	}
	return kinds[chance.IntN(len(kinds))](chance)
}

// waysMatchEachOther needs no oracle, and passes over nothing. If a program does
// not end soon, the ways must agree on the results that they have found so far.
func waysMatchEachOther(s sample) error {
	const soon = 1000
	program := s.compileOnce()
	for _, goal := range []ic.Goal{ic.NormalForm, ic.Tree, ic.Lines} {
		options := ic.Options{Goal: goal, MaxSteps: soon}
		want := stepwise.run(program, options, firstResults)
		ends := want.Outcome != ic.StepLimit
		if ends {
			options.MaxSteps = generousSteps
		}
		err := inEachWay(func(w way) error {
			got, want := w.run(program, options, firstResults), want
			switch {
			case ends:
			case got.Outcome != ic.StepLimit:
				want = stepwise.run(program, ic.Options{Goal: goal, MaxSteps: 10 * generousSteps}, firstResults)
			default:
				both := min(len(got.Lines), len(want.Lines))
				got.Lines, want.Lines = got.Lines[:both], slices.Clone(want.Lines[:both])
			}
			return got.differs(want)
		})
		if err != nil {
			return fmt.Errorf("goal %d, %w", goal, err)
		}
	}
	return nil
}

func TestWaysMatchEachOther(t *testing.T) { forSamples(t, anySample, waysMatchEachOther) }
