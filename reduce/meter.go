package reduce

import "github.com/ic/ic/ic32"

// meter counts interactions. Each takes one unit of fuel.
type meter struct {
	fuel, granted uint64
	// inherited is the work that was counted on entering tasks.
	inherited uint64
	// due is the rule that last found no fuel.
	due ic32.Rule
}

// Grant sets the fuel.
func (m *meter) Grant(fuel uint64) { m.granted, m.fuel = m.Work()+fuel, fuel }

// Work is the number of interactions so far.
func (m *meter) Work() uint64 { return m.granted - m.fuel }

// Fire takes the fuel for a rule, whose code must not have changed anything yet. If
// there is none it notes that the rule is due, and the code must return Paused.
func (m *meter) Fire(rule ic32.Rule) bool {
	if m.fuel == 0 {
		m.due = rule
		return false
	}
	m.fuel--
	return true
}

// pause stops short of a rule that takes its fuel later on.
func (m *meter) pause(rule ic32.Rule) Status {
	m.due = rule
	return Paused
}
