package ic

import (
	"context"
	"strings"

	"github.com/ic/ic/ic32"
)

// Rule names a rule of the calculus by the two nodes that meet in it, such as APP
// and LAM. A few, such as REF, have only Outer. Rules can be compared.
type Rule struct{ Outer, Inner string }

// String is the rule's name, such as APP-LAM.
func (r Rule) String() string { return ic32.RuleName(r).String() }

// IsWellFormed reports whether some rule can have this name.
func (r Rule) IsWellFormed() bool { return ic32.RuleName(r).Exists() }

// ParseRule reads a name such as APP-LAM, and reports whether some rule can have it.
func ParseRule(name string) (rule Rule, ok bool) {
	rule.Outer = name
	if i := strings.LastIndexByte(name, '-'); i >= 0 {
		rule = Rule{Outer: name[:i], Inner: name[i+1:]}
	}
	return rule, rule.IsWellFormed() && rule.String() == name
}

// CountRules is [Machine.Step], and adds each rule that it applies to counts.
func (m *Machine) CountRules(ctx context.Context, count uint64, counts map[Rule]uint64) (State, error) {
	state, err := m.Step(ctx, 0)
	for ; err == nil && state == Paused && count > 0; count-- {
		counts[m.Rule()]++
		state, err = m.Step(ctx, 1)
	}
	return state, err
}

// RuleCounts is how often each rule has been applied. It runs the program again
// to count them, which calls its host functions again.
func (s *Stepper) RuleCounts(ctx context.Context) (map[Rule]uint64, error) {
	options := s.machine.options
	options.Log, options.Progress, options.MaxSteps = nil, nil, 0
	m := s.program.NewMachine(options)
	defer m.Close()
	counts := map[Rule]uint64{}
	for m.engine.Work() < s.Step() {
		// If the run fails just after the last step, the counts are complete all the same.
		state, err := m.CountRules(ctx, s.Step()-m.engine.Work(), counts)
		if state == Ended || err != nil && m.engine.Work() < s.Step() {
			return counts, err
		}
	}
	return counts, nil
}
