// Package arena hands out many small slices from a few allocations.
package arena

// A chunk has from leastChunk elements, so that a small user stays small, to mostChunk.
const leastChunk, mostChunk = 8, 512

// Of is an arena of one type. The zero value is ready.
type Of[T any] struct {
	chunk []T
	used  int
}

// Make returns n zero elements, with no room to append to.
func (a *Of[T]) Make(n int) []T {
	if n > mostChunk/4 {
		return make([]T, n)
	}
	if a.used+n > len(a.chunk) {
		a.chunk, a.used = make([]T, min(max(2*len(a.chunk), n, leastChunk), mostChunk)), 0
	}
	a.used += n
	return a.chunk[a.used-n : a.used : a.used]
}

// New returns a pointer to a copy of value.
func (a *Of[T]) New(value T) *T {
	element := &a.Make(1)[0]
	*element = value
	return element
}

// Clone returns a copy of first, followed by rest.
func (a *Of[T]) Clone(first []T, rest ...T) []T {
	all := a.Make(len(first) + len(rest))
	copy(all[copy(all, first):], rest)
	return all
}

// Reset uses the memory again. Nothing that the arena has handed out may be in use.
func (a *Of[T]) Reset() {
	clear(a.chunk[:a.used])
	a.used = 0
}
