// Package deep lets a recursive function follow a term of any depth. Go ends
// the process when one goroutine's stack passes a fixed size, so the recursion
// moves to a new goroutine every few thousand levels.
//
//	func (w *walker) visit(n node) (r result) {
//		if w.stack.Full() {
//			w.stack.Extend(func() { r = w.visit(n) })
//			return r
//		}
//		defer w.stack.Enter().Leave()
//		...
//	}
package deep

const levelsPerGoroutine = 4096

// Stack counts the levels of one recursion. The zero value is ready.
type Stack struct{ levels int }

// Enter counts a level.
func (s *Stack) Enter() *Stack {
	s.levels++
	return s
}

// Leave undoes Enter.
func (s *Stack) Leave() { s.levels-- }

// Full reports whether the next level belongs in Extend.
func (s *Stack) Full() bool { return s.levels >= levelsPerGoroutine }

// Extend runs rest on a new goroutine, and waits for it.
func (s *Stack) Extend(rest func()) {
	levels := s.levels
	s.levels = 0
	done := make(chan struct{})
	go func() {
		defer close(done)
		rest()
	}()
	<-done
	s.levels = levels
}
