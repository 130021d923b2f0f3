package ic

import "github.com/ic/ic/internal/engine"

// StartWide makes a run start on IC64.
func (o Options) StartWide() Options {
	o.wide = true
	return o
}

// Collect collects now.
func (m *Machine) Collect() error { return m.engine.CollectNow() }

// Widen moves the run to IC64 now.
func (m *Machine) Widen() error { return m.engine.Widen() }

// ShareEagerly makes a run's workers split even the smallest terms, every few
// interactions.
func (o Options) ShareEagerly(threads int, turn uint64) Options {
	o.Threads, o.pace = threads, engine.Pace{Turn: turn, Eager: true}
	return o
}

// InPlace makes workers that share eagerly stay in one heap wherever they may.
func (o Options) InPlace() Options {
	o.pace.InPlace = true
	return o
}

// Relied reports whether the run has used another worker's result.
func (m *Machine) Relied() bool { return m.engine.Relied() }
