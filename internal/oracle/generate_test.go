package oracle

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic/parse"
)

const samples = 1000

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

// survey checks that most programs end, that they do real work, and that between
// them they apply the given rules.
func survey(t *testing.T, rules string, generate func(*rand.Rand) *Program, run func(*Program) (Result, error)) {
	t.Helper()
	ended, busy, applied := 0, 0, map[string]int{}
	for seed := range samples {
		p := generate(seeded(seed))
		p.onRule = func(outer, inner kind) { applied[strings.TrimSuffix(string(outer+"-"+inner), "-")]++ }
		result, err := run(p)
		if err != nil {
			require.NotErrorIs(t, err, ErrUnsupported, "seed %d", seed)
			continue
		}
		ended++
		if result.Work >= 10 {
			busy++
		}
	}
	t.Logf("%d of %d end, %d after 10 steps or more", ended, samples, busy)
	assert.Greater(t, ended, samples*3/4)
	assert.Greater(t, busy, samples/2)
	for rule := range strings.FieldsSeq(rules) {
		assert.Positive(t, applied[rule], rule)
	}
}

func TestAffine(t *testing.T) {
	const core = "APP-LAM APP-ERA APP-SUP DUP-ERA DUP-LAM DUP-SUP DUP-NUM SUC-NUM SUC-ERA SUC-SUP SWI-NUM SWI-ERA SWI-SUP "
	for rules, options := range map[string]AffineOptions{
		core:                    {},
		core + "REF":            {Definitions: true},
		core + "APP-LAM-LABELS": {Globals: true, LabelledLambdas: true, LargeLabels: true, LargeNumbers: true},
	} {
		survey(t, rules, func(r *rand.Rand) *Program { return program(t, parse.IC, Affine(r, options)) },
			func(p *Program) (Result, error) { return p.Normal(5000) })
	}
}

func TestAffineHVM4(t *testing.T) {
	rules := "REF MAT-NUM MAT-CTR USE-VAL OP2-NUM AND-NUM OR-NUM DSU-NUM DDU-NUM RED-LAM RED-RED RED-MAT RED-USE " +
		"EQL-NUM EQL-CTR EQL-LAM EQL-ANY EQL-NOT DUP-CTR DUP-MAT DUP-USE DUP-INC DUP-NAM DUP-DRY"
	for position := range strings.FieldsSeq("APP MAT USE OP2 OP2-NUM EQL EQL-RIGHT AND OR DSU DDU RED RED-MAT") {
		rules += " " + position + "-ERA " + position + "-SUP " + position + "-INC"
	}
	survey(t, rules, func(r *rand.Rand) *Program { return program(t, parse.HVM4, AffineHVM4(r)) },
		func(p *Program) (Result, error) { return p.Lines(20, 5000) })
}

func TestPlainProgramsEnd(t *testing.T) {
	for syntax, generate := range map[parse.Syntax]func(*rand.Rand) string{parse.IC: Plain, parse.HVM4: PlainHVM4} {
		ended := 0
		for seed := range samples {
			source := generate(seeded(seed))
			require.Equal(t, source, generate(seeded(seed)))
			p := program(t, syntax, source)
			answer, err := p.Lambda(5000)
			require.NotErrorIs(t, err, ErrUnsupported, source)
			if err != nil {
				continue
			}
			ended++
			// Where nothing repeats, the two evaluators check each other.
			if result, err := p.Lines(0, fuel); !errors.Is(err, ErrUnsupported) {
				require.NoError(t, err, source)
				assert.Equal(t, answer, result.Text, source)
			}
		}
		t.Logf("%d of %d end", ended, samples)
		assert.Greater(t, ended, samples*3/4)
	}
}

func TestSuperposed(t *testing.T) {
	compared := 0
	for seed := range samples {
		source, worlds := Superposed(seeded(seed))
		require.Len(t, set(worlds), 1<<strings.Count(source, "&"), source)
		result, err := program(t, parse.IC, source).Lines(0, fuel)
		if err != nil || strings.Contains(source, "@") {
			continue
		}
		var answers []string
		for _, world := range worlds {
			answer, err := program(t, parse.IC, world).Lambda(fuel)
			require.NoError(t, err, world)
			answers = append(answers, answer)
		}
		assert.Equal(t, set(answers), set(result.Lines), source)
		compared++
	}
	assert.Positive(t, compared)
}
