package ic_test

import (
	"context"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

const (
	megabyte = 1 << 20
	// doubling has a weak head that shares its parts, and whose text has 2⁶⁰ leaves.
	doubling = "@w = λ{0:λa.a; λn.λ&a. @w(n-1, #P{a,a})} @main = @w(60,1)"
)

// leftSpine is a normal form for which the printer needs many times the heap.
func leftSpine(n int) string { return "λf.(f" + strings.Repeat(" 1", n) + ")" }

func cancelled(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	return ctx
}

// canceller ends a context at the first write, and counts what it is given.
type canceller struct {
	cancel  context.CancelFunc
	written int
}

func cancelAtFirstWrite(t *testing.T) (context.Context, *canceller) {
	ctx, cancel := context.WithCancel(t.Context())
	return ctx, &canceller{cancel: cancel}
}

func (c *canceller) Write(text []byte) (int, error) {
	c.cancel()
	c.written += len(text)
	return len(text), nil
}

func TestCompilingEndsWithItsContext(t *testing.T) {
	source := ic.Source{Name: "a.ic", Text: []byte("1")}
	_, err := ic.Compiler{}.CompileContext(cancelled(t), source)
	assert.Equal(t, ic.Interrupted, ic.OutcomeOf(err))
	assert.ErrorIs(t, err, context.Canceled)
	_, err = ic.Compiler{}.CheckContext(cancelled(t), source)
	assert.Equal(t, ic.Interrupted, ic.OutcomeOf(err))

	program := compile(t, "a.ic", "+1")
	assert.Equal(t, ic.Interrupted, ic.OutcomeOf(program.Prepare(cancelled(t), ic.Options{})))
	require.NoError(t, program.Prepare(t.Context(), ic.Options{}))
	machine := program.NewMachine(ic.Options{})
	defer machine.Close()
	assert.Equal(t, []string{"2"}, remaining(t, machine))
}

func TestCompilingKeepsToItsMemory(t *testing.T) {
	for name, text := range map[string]string{"tree.ic": leftSpine(100_000), "source.ic": "1" + strings.Repeat(" ", 2*megabyte)} {
		source := ic.Source{Name: name, Text: []byte(text)}
		_, err := ic.Compiler{MaxMemory: megabyte}.Compile(source)
		assert.Equal(t, ic.MemoryLimit, ic.OutcomeOf(err), name)
		_, err = ic.Compiler{MaxMemory: megabyte}.Check(source)
		assert.Equal(t, ic.MemoryLimit, ic.OutcomeOf(err), name)

		program, err := ic.Compiler{MaxMemory: 64 * megabyte}.Compile(source)
		require.NoError(t, err, name)
		assert.Greater(t, program.Size(), int64(megabyte), name)
	}
}

func TestPreparingAddsToTheSizeOnce(t *testing.T) {
	program := compile(t, "a.ic", leftSpine(100_000))
	compiled := program.Size()
	require.NoError(t, program.Prepare(t.Context(), ic.Options{}))
	prepared := program.Size()
	assert.Greater(t, prepared, compiled+100_000*16)
	require.NoError(t, program.Prepare(t.Context(), ic.Options{}))
	assert.Equal(t, prepared, program.Size())
}

func TestPrintingKeepsToWhatTheHeapLeaves(t *testing.T) {
	source := leftSpine(200_000)
	m := newMachine(t, "a.ic", source, ic.Options{})
	term, err := m.Run(t.Context())
	require.NoError(t, err)
	// That would do for the printer alone, which needs 32 bytes for each application.
	m.SetMaxMemory(7 * megabyte)
	assert.Equal(t, ic.MemoryLimit, ic.OutcomeOf(term.Print(io.Discard)))

	m.SetMaxMemory(64 * megabyte)
	var text strings.Builder
	require.NoError(t, term.Print(&text))
	assert.Equal(t, "λa."+strings.Repeat("(", 200_000)+"a"+strings.Repeat(" 1)", 200_000), text.String())
}

func TestAFinishedRunMakesRoomForItsPrinter(t *testing.T) {
	// Reducing fills the limit with stack and spare space, which printing does not need.
	const source = "@deep = λn.?n{0:*;+:λp.λx.(x (@deep p) 1);} (@deep 100000)"
	for _, threads := range []int{1, 2} {
		m := newMachine(t, "a.ic", source, ic.Options{MaxMemory: 22 * megabyte, Threads: threads})
		for range 2 {
			term, err := m.Run(t.Context())
			require.NoError(t, err)
			require.NoError(t, term.Print(io.Discard))
			m.Reset()
		}
	}
}

func TestLookingForAKnotCanBeTriedAgain(t *testing.T) {
	// A variable out of scope calls for the search, which goes as deep as the term.
	const source = "@deep = λn.?n{0:*;+:λp.λx.(x (@deep p) 1);} {$y,{λ$y.0,(@deep 5000)}}"
	m := newMachine(t, "a.ic", source, ic.Options{})
	want := remaining(t, m)
	m.Reset()
	_, err := m.Run(&lateCancel{Context: t.Context(), done: func() bool { return m.Stats().Work >= 10_000 }})
	require.Equal(t, ic.Interrupted, ic.OutcomeOf(err))
	assert.Equal(t, want, remaining(t, m))
}

// lateCancel is a context that ends when done says so.
type lateCancel struct {
	context.Context
	done func() bool
}

func (c *lateCancel) Err() error {
	if c.done() {
		return context.Canceled
	}
	return nil
}

func TestPrintingEndsWithItsContext(t *testing.T) {
	term := resultOf(t, "a.hvm4", doubling, ic.Options{Goal: ic.WeakHead})
	ctx, w := cancelAtFirstWrite(t)
	assert.Equal(t, ic.Interrupted, ic.OutcomeOf(term.PrintContext(ctx, w)))
	assert.Less(t, w.written, 2*64<<10)
}

func TestAShortTextIsWrittenWholeOrNotAtAll(t *testing.T) {
	for _, n := range []int{1, 10_000} {
		term := resultOf(t, "a.ic", leftSpine(n), ic.Options{})
		var text strings.Builder
		if err := term.PrintContext(cancelled(t), &text); err != nil {
			assert.Empty(t, text.String())
		} else {
			assert.Equal(t, term.String(), text.String())
		}
	}
}

func TestAWeakHeadThatIsTooLargeToCopyCanBeTriedAgain(t *testing.T) {
	source := "@main = (λ&f. f(f))(λx. λy. y" + strings.Repeat("(1)", 100_000) + ")"
	m := newMachine(t, "a.hvm4", source, ic.Options{Goal: ic.WeakHead, MaxMemory: 8 * megabyte})
	_, err := m.Run(t.Context())
	require.Equal(t, ic.MemoryLimit, ic.OutcomeOf(err))
	m.SetMaxMemory(256 * megabyte)
	assert.Equal(t, []string{"λa.a(1" + strings.Repeat(",1", 99_999) + ")"}, remaining(t, m))
}

func newStepper(t *testing.T, name, source string, options ic.Options) *ic.Stepper {
	stepper := compile(t, name, source).NewStepper(options)
	t.Cleanup(stepper.Close)
	return stepper
}

// views are the ways to show a step.
func views(s *ic.Stepper) map[string]func(context.Context, io.Writer) error {
	return map[string]func(context.Context, io.Writer) error{
		"svg": s.WriteSVGContext,
		"dot": s.WriteDOTContext,
		"page": func(ctx context.Context, w io.Writer) error {
			return s.WritePage(ctx, w, "title", s.Step(), s.Step())
		},
		"text": func(ctx context.Context, _ io.Writer) error {
			_, _, _, err := s.TextContext(ctx)
			return err
		},
	}
}

func TestShowingAStepKeepsToTheLimits(t *testing.T) {
	stepper := newStepper(t, "a.ic", "(λx.x "+leftSpine(200_000)+")", ic.Options{MaxMemory: 12 * megabyte})
	require.NoError(t, stepper.Seek(t.Context(), 0))
	for name, show := range views(stepper) {
		stepper.SetMaxNodes(math.MaxInt)
		assert.Equal(t, ic.Interrupted, ic.OutcomeOf(show(cancelled(t), io.Discard)), name)
		assert.Equal(t, ic.MemoryLimit, ic.OutcomeOf(show(t.Context(), io.Discard)), name)
		stepper.SetMaxNodes(100)
		assert.NoError(t, show(t.Context(), io.Discard), name)
	}
}

func TestDrawingEndsWithItsContext(t *testing.T) {
	stepper := newStepper(t, "a.ic", leftSpine(10_000), ic.Options{})
	require.NoError(t, stepper.Seek(t.Context(), 0))
	stepper.SetMaxNodes(math.MaxInt)
	for _, write := range []func(context.Context, io.Writer) error{stepper.WriteSVGContext, stepper.WriteDOTContext} {
		var whole strings.Builder
		require.NoError(t, write(t.Context(), &whole))
		ctx, w := cancelAtFirstWrite(t)
		assert.Equal(t, ic.Interrupted, ic.OutcomeOf(write(ctx, w)))
		assert.Less(t, w.written, whole.Len()/10)
	}
}

func TestAPageThatOutgrowsItsMemoryKeepsItsWholeSteps(t *testing.T) {
	page, err := pageOf(t, "a.ic", endlessLoop, ic.Options{MaxMemory: megabyte}, 0)
	assert.Equal(t, ic.MemoryLimit, ic.OutcomeOf(err))
	assert.Contains(t, page, "The run did not finish. memory-limit")
	steps := strings.Count(page, "<div data-step=")
	assert.Positive(t, steps)
	assert.Equal(t, steps, strings.Count(page, "</svg></div>\n")-1, "the key ends in the same way")
}

func TestTheLinesThatAStepperKeepsCount(t *testing.T) {
	source := "@main = &A{#" + strings.Repeat("K", 10_000) + "{}, @main}"
	stepper := newStepper(t, "a.hvm4", source, ic.Options{Goal: ic.Lines, MaxMemory: 8 * megabyte, MaxSteps: 5000})
	assert.Equal(t, ic.MemoryLimit, ic.OutcomeOf(stepper.Seek(t.Context(), math.MaxUint64)))
}
