package suite

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
	"github.com/ic/ic/internal/oracle"
	"github.com/ic/ic/parse"
)

var (
	programCount = flag.Uint64("programs", 600, "how many random programs each property takes")
	firstSeed    = flag.Uint64("seed", 0, "the seed of the first of them")
)

// sample is a random program.
type sample struct {
	syntax parse.Syntax
	source string
}

func (s sample) compiler() ic.Compiler {
	if s.syntax == parse.HVM4 {
		return ic.Compiler{Syntax: ic.HVM4}
	}
	return ic.Compiler{Syntax: ic.IC, Open: true}
}

func (s sample) compile() *program { return must(compileWith(s.compiler(), "random", s.source)) }

// compileOnce is for the engine alone. Compiling is much of what a small program costs.
func (s sample) compileOnce() *program {
	forEngine := compileForEngine(s.compiler(), ic.Source{Name: "random", Text: []byte(s.source)}, s.compiler().Syntax)
	return &program{compiled: func() *compiled { return forEngine }}
}

func (s sample) reference() *oracle.Program {
	return must(oracle.FromSource(parse.Options{Syntax: s.syntax, Open: s.syntax == parse.IC}, s.source))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// passOver is why a property says nothing of a program. The reason must lie in the
// program, or in what the oracle makes of it: never in what the runtime did.
type passOver string

func (p passOver) Error() string { return string(p) }

// A property returns nil, a passOver, or what is wrong with a program's run.
type property func(sample) error

func (holds property) check(s sample) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("panic: %v\n%s", fault, debug.Stack())
		}
	}()
	return holds(s)
}

// forSamples checks a property on seeded programs, and shrinks those that fail. It
// counts the programs passed over, which may be a quarter at most.
func forSamples(t *testing.T, generate func(*rand.Rand) sample, holds property) {
	const mostFailures = 5
	checked, failed, passed := uint64(0), 0, map[passOver]int{}
	for seed := *firstSeed; seed < *firstSeed+*programCount; seed++ {
		s := generate(rand.New(rand.NewPCG(seed, 0)))
		err := holds.check(s)
		if reason, isPassed := errors.AsType[passOver](err); isPassed {
			passed[reason]++
			continue
		}
		if checked++; err == nil {
			continue
		}
		small := oracle.Shrink(s.syntax, s.source, func(source string) bool {
			fault := holds.check(sample{s.syntax, source})
			if fault == nil || errors.As(fault, new(passOver)) {
				return false
			}
			err = fault
			return true
		})
		t.Errorf("seed %d shrinks to\n%s%v", seed, small, err)
		failed++
		require.Less(t, failed, mostFailures)
	}
	t.Logf("checked %d programs of %d", checked, *programCount)
	for _, reason := range slices.Sorted(maps.Keys(passed)) {
		t.Logf("passed over %d: %s", passed[reason], reason)
	}
	assert.GreaterOrEqual(t, checked, *programCount*3/4)
}

// inEachWay returns the first fault that any way shows.
func inEachWay(check func(w way) error) error {
	for _, w := range ways {
		if err := check(w); err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
	}
	return nil
}

// differs describes how a run's outcome or lines are not those wanted, if they are not.
func (o outcome) differs(want outcome) error {
	if o.Outcome == want.Outcome && slices.Equal(o.Lines, want.Lines) {
		return nil
	}
	return fmt.Errorf("\nwant %s: %.2000q\n got %s: %.2000q %s", want.Outcome, want.text(), o.Outcome, o.text(), o.Message)
}
