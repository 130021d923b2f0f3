package ic_test

import (
	"context"
	"flag"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ic/ic"
)

// outcome is all that a run shows.
type outcome struct {
	Outcome ic.Outcome
	Lines   []string // those of %log, and the results
	Work    uint64
	Message string
}

func (o outcome) text() string { return strings.Join(o.Lines, "\n") }

// way is a way to run a program that must not change what it gives.
type way struct {
	name string
	// ruleByRule ways count the interactions of a definition differently.
	ruleByRule bool
	options    func(ic.Options) ic.Options
	// threads count the interactions of a definition differently from run to run. They
	// share work after each turn of so many interactions.
	threads int
	turn    uint64
	inPlace bool
	// between, if set, runs after every interaction, or every stride of them.
	stride  uint64
	between func(m *ic.Machine, chance *rand.Rand) error
}

var (
	plainly  = way{name: "plainly"}
	stepwise = way{name: "stepwise", ruleByRule: true, options: ruleByRule}
	onlyWays = flag.String("ways", "", "run only the ways whose name matches this pattern")
	ways     = []way{
		plainly,
		stepwise,
		{name: "wide", options: ic.Options.StartWide},
		{name: "collecting", between: collect},
		{name: "stepwise and collecting", ruleByRule: true, options: ruleByRule, between: collect},
		{name: "2 threads", threads: 2, turn: 1},
		{name: "4 threads, collecting", threads: 4, turn: 2, between: collect, stride: 23},
		{name: "16 threads, stepwise", threads: 16, turn: 3, ruleByRule: true, options: ruleByRule},
		{name: "2 threads in one heap", threads: 2, turn: 1, inPlace: true},
		{name: "4 threads in one heap, collecting", threads: 4, turn: 2, inPlace: true, between: collect, stride: 61},
		{name: "16 threads in one heap", threads: 16, turn: 3, inPlace: true},
		{name: "widening", between: func(m *ic.Machine, chance *rand.Rand) error {
			if chance.IntN(8) == 0 {
				return m.Widen()
			}
			return nil
		}},
	}
)

func TestMain(m *testing.M) {
	flag.Parse()
	wanted := regexp.MustCompile(*onlyWays)
	ways = slices.DeleteFunc(ways, func(w way) bool { return !wanted.MatchString(w.name) })
	m.Run()
}

func ruleByRule(options ic.Options) ic.Options {
	options.Stepwise = true
	return options
}

// collect spares long runs most of their collections, which would be quadratic.
func collect(m *ic.Machine, _ *rand.Rand) error {
	if work := m.Stats().Work; work < 2000 || work%997 == 0 && work < 200_000 {
		return m.Collect()
	}
	return nil
}

// run takes a program to its end or, if first is not 0, to that many results.
func (w way) run(program *ic.Program, options ic.Options, first int) (o outcome) {
	if w.options != nil {
		options = w.options(options)
	}
	if w.threads > 0 {
		options = options.ShareEagerly(w.threads, w.turn, w.inPlace)
	}
	options.Log = func(line string) { o.Lines = append(o.Lines, line) }
	m := program.NewMachine(options)
	defer m.Close()
	// A run that hangs ends with the wrong outcome, and so names its program.
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	count, chance := uint64(ic.NoStepLimit), rand.New(rand.NewPCG(1, uint64(first)))
	if w.between != nil {
		count = max(w.stride, 1)
	}
	for results := 0; first == 0 || results < first; {
		state, err := m.Step(ctx, count)
		if err == nil && state == ic.Paused && w.between != nil {
			err = w.between(m, chance)
		}
		if err != nil {
			o.Outcome, o.Work, o.Message = ic.OutcomeOf(err), m.Stats().Work, err.Error()
			return o
		}
		if state == ic.Ended {
			break
		}
		if state == ic.Found {
			o.Lines = append(o.Lines, m.Result().String())
			results++
		}
	}
	o.Outcome, o.Work = ic.Normal, m.Stats().Work
	return o
}
