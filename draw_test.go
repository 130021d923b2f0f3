package ic_test

import (
	"io"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

func TestDocumentedPictureIsCurrent(t *testing.T) {
	source, err := os.ReadFile("docs/images/net.ic")
	require.NoError(t, err)
	want, err := os.ReadFile("docs/images/net.svg")
	require.NoError(t, err)
	stepper := compile(t, "net.ic", string(source)).NewStepper(ic.Options{})
	require.NoError(t, stepper.Seek(t.Context(), 0))
	var got strings.Builder
	require.NoError(t, stepper.WriteSVG(&got))
	assert.Equal(t, string(want), got.String(), "the first line of net.ic says how to draw it again")

	stepper.Close()
	assert.ErrorIs(t, stepper.WriteSVG(io.Discard), ic.ErrClosed)
}

func pageOf(t *testing.T, name, source string, options ic.Options, from uint64) (string, error) {
	stepper := compile(t, name, source).NewStepper(options)
	defer stepper.Close()
	var page strings.Builder
	err := stepper.WritePage(t.Context(), &page, name, from, math.MaxUint64)
	return page.String(), err
}

const endlessLoop = "@spin = λn.?n{0:0;+:λp.(@spin 1);}\n(@spin 1)"

func TestPageIsCutAtItsLastStep(t *testing.T) {
	page, err := pageOf(t, "a.ic", endlessLoop, ic.Options{}, 5000)
	require.NoError(t, err)
	assert.Equal(t, 1+ic.MaxPageSteps, strings.Count(page, "<div data-step="))
	assert.Regexp(t, "Cut at step 6000: a page holds at most 1000 steps", page)
}

func TestPageIsCutAtItsSize(t *testing.T) {
	wide := strings.Replace(endlessLoop, "\n(@spin 1)", "\n{(@spin 1),"+strings.Repeat("+", 300)+"0}", 1)
	page, err := pageOf(t, "a.ic", wide, ic.Options{}, 0)
	require.NoError(t, err)
	assert.InEpsilon(t, ic.MaxPageBytes, len(page), 0.02)
	assert.Regexp(t, `Cut at step \d{3}:`, page)
}

func TestPageSaysHowTheRunEnded(t *testing.T) {
	for _, c := range []struct {
		name, source, ending string
		outcome              ic.Outcome
	}{
		{"a.ic", "++0", "The run is done at step 2.", ic.Normal},
		{"a.ic", endlessLoop, "The run did not finish. step-limit", ic.StepLimit},
		{"a.ic", "!&0{a,b} = (a 1); b", "The run did not finish. cycle", ic.Cycle},
		{"<a>.hvm4", "@main = λ{0:1}(2)", "The run did not finish. &lt;a&gt;.hvm4:1:9: no case matches 2", ic.Failed},
	} {
		page, err := pageOf(t, c.name, c.source, ic.Options{MaxSteps: 20}, 0)
		assert.Equal(t, c.outcome, ic.OutcomeOf(err), c.source)
		assert.Contains(t, page, c.ending)
	}
}

func TestPageOfStepsNeverReachedIsNotWritten(t *testing.T) {
	page, err := pageOf(t, "a.ic", endlessLoop, ic.Options{MaxSteps: 20}, 30)
	assert.Equal(t, ic.StepLimit, ic.OutcomeOf(err))
	assert.Empty(t, page)
}

func TestPageShowsTheStartOfAHugeResult(t *testing.T) {
	source := "@main = [" + strings.Repeat("1234567,", 10_000) + "0]"
	page, err := pageOf(t, "a.hvm4", source, ic.Options{}, 0)
	require.NoError(t, err)
	_, result, _ := strings.Cut(page, "<h2>Result</h2><pre>")
	result, _, _ = strings.Cut(result, "</pre>")
	assert.Equal(t, source[len("@main = "):][:64<<10]+"…", result)
}

func TestPageTellsTheTwoCasesOfARuleApart(t *testing.T) {
	for source, meaning := range map[string]string{
		"!&1{a,b} = &1{1,2}; a": "the two nodes cancel",
		"!&1{a,b} = &2{1,2}; a": "the dup copies the superposition",
		"&1(&2λx.x 1)":          "have different labels",
	} {
		page, err := pageOf(t, "a.ic", source, ic.Options{}, 0)
		require.NoError(t, err)
		assert.Contains(t, page, meaning)
	}
}
