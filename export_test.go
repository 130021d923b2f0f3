package ic

// StartWide makes a run start on IC64.
func (o Options) StartWide() Options {
	o.wide = true
	return o
}

// Collect collects now.
func (m *Machine) Collect() error { return m.engine.CollectNow() }

// Widen moves the run to IC64 now.
func (m *Machine) Widen() error { return m.engine.Widen() }
