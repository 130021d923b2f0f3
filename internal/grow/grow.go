// Package grow extends slices that may reach millions of elements. It doubles
// them, where append adds a quarter and so copies each five times over.
package grow

// Room returns s with room for n more elements.
func Room[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return append(make([]T, 0, 2*len(s)+n), s...)
}

// Push is append, for one element.
func Push[T any](s []T, element T) []T { return append(Room(s, 1), element) }
