// Package page writes a trace as one HTML file that needs nothing else.
//
// Every step is rendered here, and the page's script only chooses which to show.
// Text from a program enters the page escaped, and never inside the script.
package page

import (
	"bufio"
	_ "embed"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/trace"
	"github.com/ic/ic/trace/draw"
)

// A page is full once it has MaxSteps steps after its first term, or MaxBytes of them.
const (
	MaxSteps = 1000
	MaxBytes = 16 << 20
)

var (
	//go:embed page.html
	shell string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// Page gathers the terms of one run. Whoever adds to it must defer [limit.Catch].
type Page struct {
	terms int
	steps limit.Buffer
	whole int           // the bytes of steps that are finished
	out   *bufio.Writer // onto steps
	// notes are what stands beside a term: a rule's definition, or the result.
	notes     []string
	explained map[string]int // the index of each rule's note, by its text
}

// New returns an empty page.
func New(budget *limit.Budget) *Page {
	p := &Page{steps: limit.Buffer{Budget: budget}, explained: map[string]int{}}
	p.out = bufio.NewWriter(&p.steps)
	return p
}

// Empty reports whether the page has no term.
func (p *Page) Empty() bool { return p.terms == 0 }

// Full reports whether the page should be given no more.
func (p *Page) Full() bool { return p.terms > MaxSteps || p.whole >= MaxBytes }

// Add appends a term and its net, with the rule that is due.
func (p *Page) Add(s *trace.Snapshot, net *draw.Net) {
	note := explain(s)
	if _, known := p.explained[note]; !known {
		p.explained[note] = len(p.notes)
		p.notes = append(p.notes, note)
	}
	p.add(s, net, p.explained[note])
}

// AddLast appends the term at which a run is done, with the text of its result.
func (p *Page) AddLast(s *trace.Snapshot, net *draw.Net, result string) {
	p.add(s, net, len(p.notes))
	p.notes = append(p.notes, "<div><h2>Result</h2><pre>"+escape(result)+"</pre></div>")
}

func (p *Page) add(s *trace.Snapshot, net *draw.Net, note int) {
	text, start, end := s.Text(nil)
	fmt.Fprintf(p.out, `<div data-step="%d" data-note="%d" data-omission="%s"><pre>`, s.Step, note, net.Omission())
	p.writeText(text[:start])
	if start < end {
		p.out.WriteString("<mark>")
		p.writeText(text[start:end])
		p.out.WriteString("</mark>")
	}
	p.writeText(text[end:])
	p.out.WriteString("</pre>")
	net.WriteInline(p.out)
	p.out.WriteString("</div>\n")
	p.out.Flush()
	p.terms, p.whole = p.terms+1, p.steps.Len()
}

// writeText escapes a term piece by piece, so that a huge one is not copied whole.
func (p *Page) writeText(text []byte) {
	for piece := range slices.Chunk(text, 4096) {
		p.out.WriteString(html.EscapeString(string(piece)))
	}
}

func escape(text string) string { return html.EscapeString(strings.ToValidUTF8(text, "\uFFFD")) }

// Write writes the page. The ending is a sentence on how the run came to stop.
func (p *Page) Write(w *bufio.Writer, title, ending string) {
	before, rest, _ := strings.Cut(shell, "{{key}}")
	between, after, _ := strings.Cut(rest, "{{steps}}")
	fill := strings.NewReplacer(
		"{{title}}", escape(title),
		"{{ending}}", escape(ending),
		"{{style}}", style+draw.Stylesheet,
		"{{notes}}", strings.Join(p.notes, "\n"),
		"{{script}}", script,
	)
	fill.WriteString(w, before)
	draw.WriteKey(w)
	fill.WriteString(w, between)
	p.steps.Truncate(p.whole)
	for _, piece := range p.steps.Pieces() {
		w.Write(piece)
	}
	fill.WriteString(w, after)
}
