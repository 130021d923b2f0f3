package suite

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ic/ic"
	"github.com/ic/ic/internal/oracle"
	"github.com/ic/ic/parse"
)

// These properties are the three promises of docs/sharing.md, on random programs.

// mixedFuel counts every visit of the oracle, so it is more than oracleFuel.
const mixedFuel = 30_000

func syntaxBy(chance *rand.Rand) parse.Syntax {
	return []parse.Syntax{parse.IC, parse.HVM4}[chance.IntN(2)]
}

func mixedSample(chance *rand.Rand) sample {
	syntax := syntaxBy(chance)
	return sample{syntax, oracle.Mixed(chance, oracle.MixedOptions{HVM4: syntax == parse.HVM4})}
}

// trueCopies is what a mixed program gives if each repeated variable is a true copy.
func trueCopies(s sample) (outcome, error) {
	lines, err := s.reference().Mixed(firstResults, mixedFuel)
	switch {
	case errors.Is(err, oracle.ErrEscapes):
		return outcome{}, passOver("a variable escapes its function")
	case errors.Is(err, oracle.ErrUnsupported):
		return outcome{}, passOver(err.Error())
	}
	return expect(oracle.Result{Lines: lines}, err)
}

func (s sample) compileToClosures() *program {
	syntax := map[parse.Syntax]ic.Syntax{parse.IC: ic.IC, parse.HVM4: ic.HVM4}[s.syntax]
	return must(compileWith(ic.Compiler{Syntax: syntax, OnlyClosures: true}, "random", s.source))
}

var toLines = ic.Options{Goal: ic.Lines, MaxSteps: 30 * mixedFuel}

func TestRepeatedVariablesAreTrueCopies(t *testing.T) {
	reasons := map[string]int{}
	forSamples(t, mixedSample, func(s sample) error {
		want, err := trueCopies(s)
		if err != nil {
			return err
		}
		program := s.compile()
		for _, function := range program.Sharing().Functions {
			reasons[function.Reason]++
		}
		return inEachWay(func(w way) error { return w.run(program, toLines, firstResults).differs(want) })
	})
	t.Logf("the repeated functions, by reason: %v", reasons)
}

// A function that a dup enters may hand its variable to the other copy. The rules
// say what comes of that, for the program that has a definition for each repeat.
func TestRepeatedFunctionsFollowTheRulesUnderSharedLabels(t *testing.T) {
	generate := func(chance *rand.Rand) sample {
		syntax := syntaxBy(chance)
		return sample{syntax, oracle.Repeating(chance, syntax == parse.HVM4)}
	}
	forSamples(t, generate, func(s sample) error {
		lines, err := s.reference().Defined().Lines(firstResults, oracleFuel)
		if lines.Unscoped {
			return passOver("a variable is collapsed outside its lambda")
		}
		if errors.Is(err, oracle.ErrUnsupported) {
			return passOver(err.Error())
		}
		want, err := expect(lines, err)
		if err != nil {
			return err
		}
		program := s.compile()
		return inEachWay(func(w way) error { return w.run(program, toLines, firstResults).differs(want) })
	})
}

// slack is the constant that the promises on work allow.
const slack = 50

func TestNeverMuchWorseThanClosures(t *testing.T) {
	forSamples(t, mixedSample, func(s sample) error {
		want, err := trueCopies(s)
		if err != nil {
			return err
		}
		program, mostHalves := s.compile(), uint64(3)
		if slices.ContainsFunc(program.Sharing().Functions, func(f ic.RepeatedFunction) bool { return f.Reason == "fuses" }) {
			mostHalves = 6
		}
		got, onClosures := plainly.run(program, toLines, firstResults), plainly.run(s.compileToClosures(), toLines, firstResults)
		if got.Work > mostHalves*onClosures.Work/2+slack {
			return fmt.Errorf("a WORK of %d, and %d on closures", got.Work, onClosures.Work)
		}
		return onClosures.differs(want)
	})
}

// allResults is trueCopies for a program that ends well.
func allResults(s sample) ([]string, error) {
	want, err := trueCopies(s)
	if err == nil && (want.Outcome != ic.Normal || len(want.Lines) == firstResults) {
		err = passOver("a program fails, or has too many results")
	}
	return want.Lines, err
}

// The two programs of a pair are @a and @b, with the definitions that begin so.
func pairSample(chance *rand.Rand) sample {
	s := sample{syntax: syntaxBy(chance)}
	for i, name := range []string{"@a", "@b"} {
		var source string
		for err := error(tooLong); err != nil; _, err = allResults(sample{s.syntax, source}) {
			source = oracle.Mixed(chance, oracle.MixedOptions{HVM4: s.syntax == parse.HVM4, FirstLabel: 1000 * uint32(i+1)})
		}
		lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(source, "@f", name)), "\n")
		last := slices.IndexFunc(lines, func(line string) bool { return !strings.HasPrefix(line, name) })
		lines[last] = name + " = " + strings.TrimPrefix(lines[last], "@main = ")
		s.source += strings.Join(lines, "\n") + "\n"
	}
	s.source += "@main = 0\n"
	return s
}

// The pair is a superposition, whose lines are those of its two sides.
func TestPairsKeepTheirResultsAndTheirWork(t *testing.T) {
	mains := map[parse.Syntax][3]string{
		parse.IC:   {"λa.λb.(a @a)", "λa.λb.(b @b)", "&7{λa.λb.(a @a),λa.λb.(b @b)}"},
		parse.HVM4: {"#A{@a}", "#B{@b}", "&g{#A{@a},#B{@b}}"},
	}
	forSamples(t, pairSample, func(s sample) error {
		definitions, _, _ := strings.Cut(s.source, "@main = ")
		if !strings.Contains(definitions, "@a = ") || !strings.Contains(definitions, "@b = ") {
			return passOver("it has shrunk to no pair")
		}
		running := func(i int) sample { return sample{s.syntax, definitions + "@main = " + mains[s.syntax][i]} }
		var apart outcome
		for i := range 2 {
			lines, err := allResults(running(i))
			if err != nil {
				return err
			}
			apart.Lines, apart.Work = append(apart.Lines, lines...), apart.Work+plainly.run(running(i).compile(), toLines, 0).Work
		}
		got := plainly.run(running(2).compile(), toLines, 0)
		if got.Work > apart.Work*5/4+slack {
			return fmt.Errorf("a WORK of %d, and %d apart", got.Work, apart.Work)
		}
		got.Lines = slices.Sorted(slices.Values(got.Lines))
		return got.differs(outcome{Outcome: ic.Normal, Lines: slices.Sorted(slices.Values(apart.Lines))})
	})
}

func TestNoVariableEscapesInAScopedProgram(t *testing.T) {
	var scoped, escaping int
	forSamples(t, mixedSample, func(s sample) error {
		_, err := s.reference().Mixed(firstResults, mixedFuel)
		switch escapes, isScoped := errors.Is(err, oracle.ErrEscapes), s.compile().compiled().Scoped(); {
		case escapes && isScoped:
			return err
		case escapes:
			escaping++
		case isScoped:
			scoped++
		}
		return nil
	})
	t.Logf("%d are scoped, and a variable escapes in %d others", scoped, escaping)
	assert.Positive(t, scoped)
	assert.Positive(t, escaping)
}
