package heap

import "sync"

// prefaulter has another core fault in the pages that the allocator is about to
// reach. Otherwise faults are a large part of a short run.
type prefaulter struct {
	requested int // bytes from the start of the mapping
	pending   sync.WaitGroup
}

// ahead asks for the pages that follow offset at, as far as end.
func (p *prefaulter) ahead(mapping []byte, at, end int) {
	const lead = 2 * hugePage
	start := max(p.requested, at&^(hugePage-1))
	end = min(at+lead, end, len(mapping)) &^ (hugePage - 1)
	if start < end {
		p.requested = end
		p.pending.Go(func() { populate(mapping[start:end]) })
	}
}

// reset must come before the mapping changes.
func (p *prefaulter) reset() {
	p.pending.Wait()
	p.requested = 0
}
