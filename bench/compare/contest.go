package main

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

// A contest is the two sides and the rules under which they are compared.
type contest struct {
	ours, peer contender
	rounds     int
	timeout    time.Duration
	firstOnly  string // a glob of the programs that run with -C1
	byRate     bool   // compare the bench subcommands' PERF
	anyOrder   bool   // the peer's lines may come in any order
}

// A score is one side's runs of one program.
type score struct {
	samples []sample // the runs that finished
	fault   string   // the first failure or wrong answer
}

// A row is both sides' scores on one program.
type row struct {
	name       string
	ours, peer score
}

// renames reports whether variables' names are ignored. Only the C reference
// names them in a way of its own.
func (c contest) renames() bool { return c.peer.kind == kindReference }

func (c contest) programFlags(p program) []string {
	if matches, _ := path.Match(c.firstOnly, p.name); matches {
		return append(slices.Clone(p.flags), "-C1")
	}
	return p.flags
}

// play alternates the sides on a program. A side with a fault runs no more.
func (c contest) play(ctx context.Context, p program) (row, error) {
	declared, err := readOutput(strings.NewReader(p.result), c.renames())
	if err != nil {
		return row{}, err
	}
	declared.work, declared.answer.lines = p.work, cmp.Or(p.lines, declared.answer.lines)

	r := row{name: p.name}
	for range c.rounds {
		if err := c.turn(ctx, c.ours, p, &r.ours); err != nil {
			return r, err
		}
		if err := c.turn(ctx, c.peer, p, &r.peer); err != nil {
			return r, err
		}
		c.judge(&r, p, declared)
	}
	return r, nil
}

func (c contest) turn(ctx context.Context, side contender, p program, score *score) error {
	if score.fault != "" {
		return nil
	}
	s, err := c.run(ctx, side, p)
	if score.fault = s.fault; s.fault == "" {
		score.samples = append(score.samples, s)
	}
	return err
}

// judge checks the latest round against the program's header, then the sides
// against each other. Where no header settles a difference, the fault is ours.
func (c contest) judge(r *row, p program, declared output) {
	if r.ours.fault == "" {
		r.ours.fault = c.check(r.ours.latest(), declared, false)
	}
	if r.peer.fault == "" {
		r.peer.fault = c.check(r.peer.latest(), declared, c.anyOrder)
	}
	if r.ours.fault != "" || r.peer.fault != "" {
		return
	}
	theirs := r.peer.latest()
	// WORK need only agree with the reference's, and not in a collapse, whose
	// rules differ.
	if c.peer.kind != kindReference || slices.Contains(c.arguments(c.peer, p), "-C") {
		theirs.work = 0
	}
	r.ours.fault = c.check(r.ours.latest(), theirs, c.anyOrder)
	if !c.byRate && theirs.answer.lines == 0 && r.ours.latest().answer.lines > 0 {
		r.peer.fault = "printed nothing"
	}
}

// check says how got departs from the parts of want that are known.
func (c contest) check(got, want output, anyOrder bool) string {
	if c.byRate {
		if got.mips == 0 {
			return "printed no PERF"
		}
		return ""
	}
	sameText := got.answer.ordered == want.answer.ordered
	sameLines := got.answer.unordered == want.answer.unordered
	switch spelled := want.answer.preview != ""; {
	case want.answer.lines != 0 && got.answer.lines != want.answer.lines:
		return fmt.Sprintf("printed %d lines, not %d", got.answer.lines, want.answer.lines)
	case spelled && !sameLines:
		return fmt.Sprintf("printed %s, not %s", got.answer.preview, want.answer.preview)
	case spelled && !sameText && !anyOrder:
		return "printed the lines in another order"
	case got.work != 0 && want.work != 0 && got.work != want.work:
		return fmt.Sprintf("WORK is %d, not %d", got.work, want.work)
	}
	return ""
}

func (s score) latest() output { return s.samples[len(s.samples)-1].output }
