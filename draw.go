package ic

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/ic/ic/trace"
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
func (s *Stepper) WriteSVG(w io.Writer) error { return s.WriteSVGContext(context.Background(), w) }

// WriteSVGContext is WriteSVG, and gives up with a [*Stop] when ctx ends.
func (s *Stepper) WriteSVGContext(ctx context.Context, w io.Writer) error {
	return s.writeNet(ctx, w, (*draw.Net).WriteSVG)
}

// WriteDOT is WriteSVG in the language of Graphviz.
func (s *Stepper) WriteDOT(w io.Writer) error { return s.WriteDOTContext(context.Background(), w) }

// WriteDOTContext is WriteDOT, and gives up with a [*Stop] when ctx ends.
func (s *Stepper) WriteDOTContext(ctx context.Context, w io.Writer) error {
	return s.writeNet(ctx, w, (*draw.Net).WriteDOT)
}

func (s *Stepper) writeNet(ctx context.Context, w io.Writer, write func(*draw.Net, *bufio.Writer)) error {
	out := bufio.NewWriter(w)
	if err := s.draw(ctx, func(net *draw.Net) { write(net, out) }); err != nil {
		return err
	}
	return out.Flush()
}

// draw gives use the net of this step, which it must not keep.
func (s *Stepper) draw(ctx context.Context, use func(*draw.Net)) error {
	budget := s.machine.budget
	return s.look(ctx, func(snapshot *trace.Snapshot) {
		budget.Briefly(func() { use(draw.New(budget, snapshot, s.maxNodes)) })
	})
}

// WritePage walks from one step to another, and writes them as an HTML page that
// needs no other file. If the run fails or meets a limit, the page holds the steps
// up to there and says why, and the run's error is returned. If that is before
// the first step wanted, nothing is written.
func (s *Stepper) WritePage(ctx context.Context, w io.Writer, title string, from, to uint64) error {
	p := page.New(s.machine.budget)
	err := s.Walk(ctx, from, to, func() error {
		if s.Done() {
			result, err := s.resultExcerpt(ctx)
			if err != nil {
				return err
			}
			return s.draw(ctx, func(net *draw.Net) { p.AddLast(s.taken, net, result) })
		}
		if err := s.draw(ctx, func(net *draw.Net) { p.Add(s.taken, net) }); err != nil || !p.Full() || s.Step() >= to {
			return err
		}
		return errFull
	})
	if p.Empty() {
		return err
	}
	out := bufio.NewWriter(w)
	if p.Write(out, title, s.ending(err)); err == errFull {
		err = nil
	}
	return cmp.Or(out.Flush(), err)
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

func (s *Stepper) resultExcerpt(ctx context.Context) (string, error) {
	var text excerpt
	err := s.PrintResultContext(ctx, &text)
	if err == errFull {
		return string(text) + "…", nil
	}
	return string(text), err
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
