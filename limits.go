package ic

import (
	"context"
	"math"
	"runtime/debug"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/internal/host"
	"github.com/ic/ic/internal/limit"
)

// NoStepLimit lifts the limit in [Machine.SetMaxSteps].
const NoStepLimit = math.MaxUint64

// Cores is the number of physical cores that this process may use.
func Cores() int { return host.Cores() }

// DefaultMaxMemory is half of what the machine, the container and the resource
// limits allow. It is what a MaxMemory of 0 stands for.
func DefaultMaxMemory() int64 { return heap.DefaultMaxBytes() }

func memoryOr(maxMemory int64) int64 {
	if maxMemory == 0 {
		return DefaultMaxMemory()
	}
	return maxMemory
}

// SetMaxSteps sets the limit on all the run's interactions, past and future.
func (m *Machine) SetMaxSteps(steps uint64) { m.maxSteps = steps }

// SetMaxMemory changes [Options.MaxMemory].
func (m *Machine) SetMaxMemory(bytes int64) {
	m.paused, m.options.MaxMemory = false, bytes
	m.engine.SetMaxBytes(bytes)
}

// within runs work, and returns its error or why its budget ended.
func within(work func() error) (err error) {
	defer limit.Catch(&err)
	return work()
}

// beside runs work that reads the run's term, such as printing, within ctx and
// the memory that the heap leaves.
func (m *Machine) beside(ctx context.Context, work func() error) error {
	if m.budget == nil {
		m.budget = limit.NewLazy(ctx, func() int64 { return memoryOr(m.options.MaxMemory) - m.engine.HeldBytes() })
	}
	m.budget.Renew(ctx)
	if err := within(work); err != nil {
		return stopped(err, m.engine.Work())
	}
	return nil
}

// reclaim gives the heap back the memory that it took to print a large result.
func (m *Machine) reclaim() {
	if m.budget != nil && !m.watched && m.budget.Heavy() {
		m.budget, m.printer, m.view = nil, nil, heap.View{}
		debug.FreeOSMemory()
	}
}
