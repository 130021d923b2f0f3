package ic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/ic/ic/trace/draw"
	"github.com/ic/ic/trace/page"
)

// A page is cut once it has MaxPageSteps steps, or MaxPageBytes of them.
const (
	MaxPageSteps = page.MaxSteps
	MaxPageBytes = page.MaxBytes
)

// maxPageResult is the most bytes of a result that a page shows.
const maxPageResult = 64 << 10

var errFull = errors.New("no more fits")

// WriteSVG draws the term at this step as a net, with the next redex marked.
func (s *Stepper) WriteSVG(w io.Writer) error { return s.writeNet(w, (*draw.Net).AppendSVG) }

// WriteDOT is WriteSVG in the language of Graphviz.
func (s *Stepper) WriteDOT(w io.Writer) error { return s.writeNet(w, (*draw.Net).AppendDOT) }

func (s *Stepper) writeNet(w io.Writer, render func(*draw.Net, []byte) []byte) error {
	if s.machine.failure == ErrClosed {
		return ErrClosed
	}
	_, err := w.Write(render(s.net(), nil))
	return err
}

func (s *Stepper) net() *draw.Net { return draw.New(s.snapshot(), s.maxNodes) }

// WritePage walks from one step to another, and writes them as an HTML page that
// needs no other file. If the run fails or meets a limit, the page holds the steps
// up to there and says why, and the run's error is returned. If that is before
// the first step wanted, nothing is written.
func (s *Stepper) WritePage(ctx context.Context, w io.Writer, title string, from, to uint64) error {
	var p page.Page
	empty := true
	err := s.Walk(ctx, from, to, func() error {
		if empty = false; s.Done() {
			p.AddLast(s.snapshot(), s.net(), s.resultExcerpt())
		} else if p.Add(s.snapshot(), s.net()); p.Full() && s.Step() < to {
			return errFull
		}
		return nil
	})
	if empty {
		return err
	}
	ending := s.ending(err)
	if err == errFull {
		err = nil
	}
	return cmp.Or(p.Write(w, title, ending), err)
}

// ending says why a walk ended with err.
func (s *Stepper) ending(err error) string {
	switch {
	case err == errFull:
		return fmt.Sprintf("Cut at step %d: a page holds at most %d steps or %d MiB. The run goes on, and --from %[1]d shows more.",
			s.Step(), MaxPageSteps, MaxPageBytes>>20)
	case err != nil:
		return fmt.Sprintf("The run did not finish. %v", err)
	case s.Done():
		return fmt.Sprintf("The run is done at step %d.", s.Step())
	}
	return fmt.Sprintf("The run goes on after step %d, the last that was asked for.", s.Step())
}

func (s *Stepper) resultExcerpt() string {
	var text excerpt
	if s.PrintResult(&text) != nil {
		return string(text) + "…"
	}
	return string(text)
}

// excerpt keeps the start of what is written to it.
type excerpt []byte

func (e *excerpt) Write(text []byte) (int, error) {
	n := min(len(text), maxPageResult-len(*e))
	if *e = append(*e, text[:n]...); n < len(text) {
		return n, errFull
	}
	return n, nil
}
