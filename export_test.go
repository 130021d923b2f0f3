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
// interactions. With inPlace they stay in one heap wherever they may.
func (o Options) ShareEagerly(threads int, turn uint64, inPlace bool) Options {
	o.Threads, o.pace = threads, engine.Pace{Turn: turn, Eager: true, InPlace: inPlace}
	return o
}

// Scoped reports whether workers may share the program's dups.
func (p *Program) Scoped() bool { return p.compiled.Scoped() }

// Relied reports whether the run has used another worker's result.
func (m *Machine) Relied() bool { return m.engine.Relied() }
