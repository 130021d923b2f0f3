package limit

import (
	"reflect"
	"weak"
)

// leastBlock is the size of the smallest slice that is counted. A phase that keeps
// a great many smaller ones must Charge for them.
const leastBlock = 16 << 10

// Make is make([]T, n), within the budget. The slice needs no release: it stops
// counting once nothing refers to it.
func Make[T any](b *Budget, n int) []T {
	bytes := int64(n) * int64(reflect.TypeFor[T]().Size())
	if b == nil || bytes < leastBlock {
		return make([]T, n)
	}
	b.Poll()
	b.admit(bytes)
	b.blockBytes += bytes
	s := make([]T, n)
	first := weak.Make(&s[0])
	b.blocks = append(b.blocks, block{bytes, func() bool { return first.Value() == nil }})
	return s
}

// Room returns s with room for n more elements. It doubles a slice, where append
// adds a quarter and so copies each element five times over.
func Room[T any](b *Budget, s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	larger := Make[T](b, 2*len(s)+n)
	return larger[:copy(larger, s)]
}

// Push is append for one element, within the budget.
func Push[T any](b *Budget, s []T, element T) []T {
	if len(s) == cap(s) {
		s = Room(b, s, 1)
	}
	return append(s, element)
}
