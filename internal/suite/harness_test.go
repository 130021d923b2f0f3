package suite

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

// program is a source, compiled for the API and, once a way needs it, for the engine.
type program struct {
	*ic.Program // nil if every way is to drive the engine
	funcs       map[string]ic.Func
	compiled    func() *compiled
}

func compileWith(compiler ic.Compiler, name, text string) (*program, error) {
	source := ic.Source{Name: name, Text: []byte(text)}
	p, err := compiler.Compile(source)
	if err != nil {
		return nil, err
	}
	forEngine := func() *compiled { return compileForEngine(compiler, source, p.Syntax()) }
	return &program{p, compiler.Funcs, sync.OnceValue(forEngine)}, nil
}

func compile(t testing.TB, name, source string) *program {
	t.Helper()
	p, err := compileWith(ic.Compiler{}, name, source)
	require.NoError(t, err, source)
	return p
}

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
	// stepwise ways take definitions rule by rule, and count their interactions differently.
	stepwise bool
	// wide ways start on IC64.
	wide bool
	// threads count the interactions of a definition differently from run to run. They
	// share work after each turn of so many interactions.
	threads int
	turn    uint64
	// between, if set, runs after every interaction, or every stride of them.
	stride  uint64
	between func(run *engineRun, chance *rand.Rand) error
}

var (
	plainly  = way{name: "plainly"}
	stepwise = way{name: "stepwise", stepwise: true}
	onlyWays = flag.String("ways", "", "run only the ways whose name matches this pattern")
	ways     = []way{
		plainly,
		stepwise,
		{name: "wide", wide: true},
		{name: "collecting", between: collect},
		{name: "stepwise and collecting", stepwise: true, between: collect},
		{name: "2 threads", threads: 2, turn: 1},
		{name: "4 threads, collecting", threads: 4, turn: 2, between: collect, stride: 23},
		{name: "16 threads, stepwise", threads: 16, turn: 3, stepwise: true},
		{name: "2 threads, longer turns", threads: 2, turn: 8},
		{name: "4 threads, longer turns, collecting", threads: 4, turn: 16, between: collect, stride: 61},
		{name: "16 threads", threads: 16, turn: 3},
		{name: "widening", between: widenSometime},
	}
)

func TestMain(m *testing.M) {
	flag.Parse()
	wanted := regexp.MustCompile(*onlyWays)
	ways = slices.DeleteFunc(ways, func(w way) bool { return !wanted.MatchString(w.name) })
	m.Run()
}

func eachWay(t *testing.T, test func(t *testing.T, w way)) {
	for _, w := range ways {
		t.Run(w.name, func(t *testing.T) { test(t, w) })
	}
}

// collect comes after every step at first, and then ever more seldom, or long runs
// would take quadratic time.
func collect(run *engineRun, chance *rand.Rand) error {
	const atEveryStep = 100
	if work := run.Work(); work < atEveryStep || chance.Uint64N(work) < atEveryStep/4 {
		run.Recall()
		return run.Collect()
	}
	return nil
}

func widenSometime(run *engineRun, chance *rand.Rand) error {
	if chance.IntN(8) == 0 {
		run.Recall()
		return run.Widen()
	}
	return nil
}

// runner is a machine of the API, or an engineRun.
type runner interface {
	step(ctx context.Context, count uint64) (ic.State, error)
	result() string
	Work() uint64
	Close()
}

type machineRun struct{ *ic.Machine }

func (m machineRun) step(ctx context.Context, count uint64) (ic.State, error) {
	return m.Step(ctx, count)
}
func (m machineRun) result() string { return m.Result().String() }
func (m machineRun) Work() uint64   { return m.Stats().Work }

// run takes a program to its end or, if first is not 0, to that many results.
func (w way) run(p *program, options ic.Options, first int) (o outcome) {
	options.Stepwise = options.Stepwise || w.stepwise
	options.Log = func(line string) { o.Lines = append(o.Lines, line) }
	var run runner
	if p.Program == nil || w.wide || w.threads > 0 || w.between != nil {
		run = w.startEngine(p, options)
	} else {
		run = machineRun{p.NewMachine(options)}
	}
	defer run.Close()
	// A run that hangs ends with the wrong outcome, and so names its program.
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	w.finish(ctx, run, first, &o)
	return o
}

func (w way) finish(ctx context.Context, run runner, first int, o *outcome) {
	count, chance := uint64(ic.NoStepLimit), rand.New(rand.NewPCG(1, uint64(first)))
	if w.between != nil {
		count = max(w.stride, 1)
	}
	var err error
	for results, state := 0, ic.Paused; err == nil && state != ic.Ended && (first == 0 || results < first); {
		switch state, err = run.step(ctx, count); {
		case err != nil:
		case state == ic.Paused && w.between != nil:
			err = w.between(run.(*engineRun), chance)
		case state == ic.Found:
			o.Lines = append(o.Lines, run.result())
			results++
		}
	}
	o.Outcome, o.Work = ic.OutcomeOf(err), run.Work()
	if stop, stopped := errors.AsType[*ic.Stop](err); stopped {
		o.Message = fmt.Sprintf("%s after %d", stop.Outcome, stop.Work)
	} else if err != nil {
		o.Message = err.Error()
	}
}
