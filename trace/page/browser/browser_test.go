// Package browser tests the trace page in Chromium. It is a module of its own, so
// that those who embed ic do not inherit the browser's driver.
package browser

import (
	"context"
	"image"
	"math"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

func startChromium(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("the page is tested in a browser: put chromium on PATH")
	}
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(path), chromedp.WSURLReadTimeout(time.Minute)}
	for flag := range strings.FieldsSeq("headless disable-gpu disable-quic no-first-run disable-background-networking " +
		"disable-component-update disable-sync disable-dev-shm-usage") {
		options = append(options, chromedp.Flag(flag, true))
	}
	options = append(options, chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	require.NoError(t, chromedp.Do(ctx))
	return ctx
}

// tab is a page that is open in the browser.
type tab struct {
	*testing.T
	ctx context.Context
}

func open(ctx context.Context, t *testing.T, name, source, fragment string) tab {
	program, err := ic.Compile(name, source)
	require.NoError(t, err)
	stepper := program.NewStepper(ic.Options{})
	defer stepper.Close()
	file, err := os.Create(filepath.Join(t.TempDir(), "trace.html"))
	require.NoError(t, err)
	require.NoError(t, stepper.WritePage(ctx, file, name, 0, math.MaxUint64))
	require.NoError(t, file.Close())

	page, address := tab{t, ctx}, url.URL{Scheme: "file", Path: filepath.ToSlash(file.Name()), Fragment: fragment}
	page.do(chromedp.EmulateViewport(1200, 800), chromedp.Navigate(address.String()))
	return page
}

func (t tab) do(actions ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	require.NoError(t, chromedp.Do(t.ctx, actions...))
}

func evaluate[T any](t tab, script string) T {
	t.Helper()
	value, err := chromedp.Run(t.ctx, chromedp.Evaluate[T](script))
	require.NoError(t, err, script)
	return value
}

func (t tab) text(selector string) string {
	return evaluate[string](t, `document.querySelector("`+selector+`").textContent`)
}

func (t tab) count(selector string) int {
	return evaluate[int](t, `document.querySelectorAll("`+selector+`").length`)
}

func (t tab) bounds(selector string) image.Rectangle {
	edges := evaluate[[4]int](t, `(r => [r.left, r.top, r.right, r.bottom].map(Math.round))(document.querySelector("`+selector+`").getBoundingClientRect())`)
	return image.Rect(edges[0], edges[1], edges[2], edges[3])
}

// brightness is the green of a colour, from 0 to 255.
func (t tab) brightness(selector, property string) int {
	return evaluate[int](t, `+getComputedStyle(document.querySelector("`+selector+`")).`+property+`.split(",")[1]`)
}

func TestInBrowser(t *testing.T) {
	const overlap = "({λx.x,λy.y} λz.z)"
	ctx := startChromium(t)

	t.Run("a step has its term, net and rule", func(t *testing.T) {
		page := open(ctx, t, "a.ic", "λt.(t (λx.x 1))", "")
		assert.Equal(t, "λt.(t (λx.x 1))", page.text("#term"))
		assert.Equal(t, "(λx.x 1)", page.text("#term mark"))
		assert.Equal(t, 2, page.count("#net rect.redex"))
		assert.Equal(t, "APP-LAM", page.text("#rule b"))
		assert.Equal(t, "(λx.body a)", page.text("#rule pre"))
		page.do(chromedp.Click(chromedp.ID("next")))
		assert.Equal(t, "Resultλa.(a 1)", page.text("#rule"))
		assert.Zero(t, page.count("#net .redex, #term mark"))
		assert.Zero(t, evaluate[int](page, `performance.getEntriesByType("resource").length`))
	})

	t.Run("keys, buttons and the slider move it", func(t *testing.T) {
		page := open(ctx, t, "a.ic", overlap, "2")
		for _, move := range []struct {
			action chromedp.Action[chromedp.Void]
			step   string
		}{
			{chromedp.KeyEvent(kb.ArrowRight), "3"},
			{chromedp.KeyEvent(kb.End + kb.ArrowRight), "5"},
			{chromedp.Click(chromedp.ID("back")), "4"},
			{chromedp.KeyEvent(kb.Home + kb.ArrowLeft), "0"},
			{chromedp.Click(chromedp.ID("next")), "1"},
		} {
			page.do(move.action)
			assert.Equal(t, "step "+move.step+" of 5", page.text("#counter"))
		}
		slider := page.bounds("#slider")
		page.do(chromedp.MouseClickXY(float64(slider.Min.X+slider.Dx()*4/5), float64(slider.Min.Y+slider.Dy()/2)), chromedp.KeyEvent(kb.ArrowLeft))
		assert.Equal(t, "step 3 of 5", page.text("#counter"))
	})

	t.Run("play stops at the end", func(t *testing.T) {
		page := open(ctx, t, "a.ic", "++0", "")
		page.do(chromedp.Click(chromedp.ID("play")))
		_, err := chromedp.Run(ctx, chromedp.Poll[bool](`counter.value === "step 2 of 2"`))
		require.NoError(t, err)
		assert.Equal(t, "Play", page.text("#play"))
	})

	t.Run("it stacks on a phone", func(t *testing.T) {
		page := open(ctx, t, strings.Repeat("long", 30)+".ic", overlap, "")
		assert.LessOrEqual(t, page.bounds("#text").Max.X, page.bounds("#picture").Min.X)
		page.do(chromedp.EmulateViewport(360, 740))
		assert.LessOrEqual(t, page.bounds("#text").Max.Y, page.bounds("#picture").Min.Y)
		assert.LessOrEqual(t, evaluate[int](page, "document.documentElement.scrollWidth"), 360)
	})

	t.Run("a large net shows its redex", func(t *testing.T) {
		page := open(ctx, t, "a.ic", strings.Repeat("{1,", 60)+"+1"+strings.Repeat("}", 60), "")
		assert.True(t, page.bounds("#net rect.redex").In(page.bounds("#net")))
		assert.False(t, page.bounds("#net svg").In(page.bounds("#net")))
		page.do(chromedp.Click(chromedp.ID("fit")))
		assert.True(t, page.bounds("#net svg").In(page.bounds("#net")))
	})

	t.Run("it reads in light and dark", func(t *testing.T) {
		page := open(ctx, t, "a.ic", overlap, "")
		for scheme, sign := range map[string]int{"light": 1, "dark": -1} {
			_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
			})
			require.NoError(t, err)
			paper := page.brightness("body", "backgroundColor")
			assert.Greater(t, sign*(paper-page.brightness("#term", "color")), 150, scheme)
			assert.Greater(t, sign*(paper-page.brightness("#net .plain + text", "fill")), 150, scheme)
			assert.Greater(t, sign*(paper-page.brightness("#net .variable", "stroke")), 100, scheme)
		}
	})

	t.Run("names stay text", func(t *testing.T) {
		const markup = "</title></pre></template><i id=leak>&amp;{{script}}"
		page := open(ctx, t, markup+".hvm4", `@main = "`+markup+`"`, "1")
		assert.Equal(t, markup+".hvm4", page.text("h1"))
		assert.Equal(t, `"`+markup+`"`, page.text("#term"))
		assert.Equal(t, `"`+markup+`"`, page.text("#rule pre"))
		assert.Zero(t, page.count("#leak"))
	})
}
