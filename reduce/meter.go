package reduce

// meter counts interactions. Each takes one unit of fuel.
type meter struct {
	fuel, granted uint64
	// inherited is the work that was counted on entering tasks.
	inherited uint64
	due       Redex
}

// Grant sets the fuel.
func (m *meter) Grant(fuel uint64) { m.granted, m.fuel = m.Work()+fuel, fuel }

// Work is the number of interactions so far.
func (m *meter) Work() uint64 { return m.granted - m.fuel }

// Spend takes the fuel for one rule, if there is any.
func (m *meter) Spend() bool {
	if m.fuel == 0 {
		return false
	}
	m.fuel--
	return true
}
