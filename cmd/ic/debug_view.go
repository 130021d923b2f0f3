package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ic/ic"
)

func (d *debugger) print(ctx context.Context, arguments []string) error {
	if len(arguments) > 0 {
		if arguments[0] != "all" {
			return &ic.Error{Message: fmt.Sprintf("print takes 'all' or nothing, not %q", arguments[0])}
		}
		// What is shared is written out at each use, so all may be more than memory holds.
		const mostNodes = 1 << 22
		d.stepper.SetMaxNodes(max(d.maxNodes, mostNodes))
		defer d.stepper.SetMaxNodes(d.maxNodes)
	}
	state := "next " + d.stepper.Rule().String()
	if d.stepper.Done() {
		state = "done"
	} else if d.stepper.Rule() == (ic.Rule{}) {
		state = "stopped"
	}
	fmt.Fprintln(d.out, d.colours.paint(cyan, fmt.Sprintf("step %d, %s", d.stepper.Step(), state)))
	_, err := writeStep(ctx, d.out, "", d.colours, d.stepper)
	return err
}

func (d *debugger) stack(ctx context.Context, arguments []string) error {
	most, err := count(arguments, 0, 20)
	if err != nil {
		return err
	}
	level := uint64(0)
	for frame := range d.stepper.Stack() {
		if level == most || ctx.Err() != nil {
			d.out.WriteString("…\n")
			return ctx.Err()
		}
		fmt.Fprintf(d.out, "#%-2d %-4s %s\n", level, frame.Kind, strings.ReplaceAll(frame.Text, "\n", " "))
		level++
	}
	if level == 0 {
		d.out.WriteString("nothing is being reduced\n")
	}
	return nil
}

func (d *debugger) heap(ctx context.Context, arguments []string) error {
	from, fromErr := count(arguments, 0, 1)
	left, leftErr := count(arguments, 1, 32)
	if err := cmp.Or(fromErr, leftErr); err != nil {
		return err
	}
	hexDigits := d.stepper.Stats().Width / 4
	fmt.Fprintf(d.out, "%8s  %-*s  sub  %-12s val\n", "loc", hexDigits, "word", "tag")
	for word := range d.stepper.Heap(uint(min(from, math.MaxUint32))) {
		if left == 0 || ctx.Err() != nil {
			fmt.Fprintf(d.out, "%8s\n", "…")
			return ctx.Err()
		}
		left--
		sub, tag := 0, word.Tag
		if word.Sub {
			sub = 1
		}
		if word.Labelled {
			tag += " " + strconv.FormatUint(uint64(word.Label), 10)
		}
		fmt.Fprintf(d.out, "%8d  %0*x  %3d  %-12s %d\n", word.Loc, hexDigits, word.Bits, sub, tag, word.Val)
	}
	return nil
}

func (d *debugger) stats(ctx context.Context, _ []string) error {
	counts, err := d.stepper.RuleCounts(ctx)
	if err != nil {
		return err
	}
	for _, rule := range commonestFirst(counts) {
		fmt.Fprintf(d.out, "%-12s %d\n", rule, counts[rule])
	}
	fmt.Fprintf(d.out, "%-12s %d\n", "total", d.stepper.Step())
	return nil
}
