package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ic/ic"
)

// breakpoint is a rule, a definition or, if it is neither, a step.
type breakpoint struct {
	rule       ic.Rule
	definition string
	step       uint64
}

func (b breakpoint) isStep() bool { return b == breakpoint{step: b.step} }

func (b breakpoint) String() string {
	switch {
	case b.isStep():
		return strconv.FormatUint(b.step, 10)
	case b.definition != "":
		return "@" + b.definition
	}
	return b.rule.String()
}

func (d *debugger) parseBreakpoint(text string) (breakpoint, error) {
	if name, isDefinition := strings.CutPrefix(text, "@"); isDefinition {
		if !d.program.Defines(name) {
			return breakpoint{}, &ic.Error{Message: fmt.Sprintf("%q is not defined", text)}
		}
		return breakpoint{definition: name}, nil
	}
	if step, err := strconv.ParseUint(text, 10, 64); err == nil {
		return breakpoint{step: step}, nil
	}
	if rule, isRule := ic.ParseRule(strings.ToUpper(text)); isRule {
		return breakpoint{rule: rule}, nil
	}
	return breakpoint{}, &ic.Error{
		Message: fmt.Sprintf("%q is no rule, definition or step", text), Hint: "write one such as DUP-LAM, @main or 100",
	}
}

func (d *debugger) addBreakpoint(_ context.Context, arguments []string) error {
	if len(arguments) > 0 {
		b, err := d.parseBreakpoint(arguments[0])
		if err != nil {
			return err
		}
		if !slices.Contains(d.breakpoints, b) {
			d.breakpoints = append(d.breakpoints, b)
		}
	}
	d.listBreakpoints()
	return nil
}

func (d *debugger) deleteBreakpoint(_ context.Context, arguments []string) error {
	if len(arguments) == 0 {
		d.breakpoints = nil
	} else {
		b, err := d.parseBreakpoint(arguments[0])
		if err != nil {
			return err
		}
		i := slices.Index(d.breakpoints, b)
		if i < 0 {
			return &ic.Error{Message: "there is no breakpoint at " + b.String()}
		}
		d.breakpoints = slices.Delete(d.breakpoints, i, i+1)
	}
	d.listBreakpoints()
	return nil
}

func (d *debugger) listBreakpoints() {
	d.out.WriteString("breakpoints:")
	if len(d.breakpoints) == 0 {
		d.out.WriteString(" none")
	}
	for _, b := range d.breakpoints {
		fmt.Fprintf(d.out, " %v", b)
	}
	d.out.WriteByte('\n')
}

// resume runs at full speed, unless a breakpoint needs a look at each rule.
func (d *debugger) resume(ctx context.Context, _ []string) error {
	target, watchesRules := uint64(lastStep), false
	for _, b := range d.breakpoints {
		if !b.isStep() {
			watchesRules = true
		} else if b.step > d.stepper.Step() {
			target = min(target, b.step)
		}
	}
	var err error
	if watchesRules {
		err = d.stepper.SeekUntil(ctx, target, func() bool { return d.hit() >= 0 })
	} else {
		err = d.stepper.Seek(ctx, target)
	}
	if i := d.hit(); i >= 0 && err == nil {
		fmt.Fprintf(d.out, "breakpoint %v\n", d.breakpoints[i])
	}
	return d.arrive(ctx, err)
}

// hit is the index of a breakpoint that the run is at, or -1.
func (d *debugger) hit() int {
	if d.stepper.Done() {
		return -1
	}
	rule := d.stepper.Rule()
	return slices.IndexFunc(d.breakpoints, func(b breakpoint) bool {
		switch {
		case b.isStep():
			return b.step == d.stepper.Step()
		case b.definition != "":
			return b.definition == d.stepper.Reference()
		}
		return b.rule == rule
	})
}
