package limit

import "math"

// Left is the memory that a phase may still take. It is for guesses, such as how
// much room to reserve, which must not be what exhausts the budget.
func (b *Budget) Left() int64 {
	if b == nil {
		return math.MaxInt64
	}
	return b.maxBytes - b.held
}
