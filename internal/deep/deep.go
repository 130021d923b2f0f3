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

import "github.com/ic/ic/internal/limit"

const (
	levelsPerGoroutine = 4096
	// bytesPerGoroutine allows each level a kibibyte of frames.
	bytesPerGoroutine = levelsPerGoroutine << 10
)

// Stack counts the levels of one recursion. The zero value is ready.
type Stack struct {
	// Budget pays for the stacks of the further goroutines.
	Budget *limit.Budget
	levels int
}

// Enter counts a level.
func (s *Stack) Enter() *Stack {
	s.levels++
	return s
}

// Leave undoes Enter.
func (s *Stack) Leave() { s.levels-- }

// Full reports whether the next level belongs in Extend.
func (s *Stack) Full() bool { return s.levels >= levelsPerGoroutine }

// Extend runs rest on a new goroutine, and waits for it. If rest panics, as it
// does when its budget ends, so does Extend.
func (s *Stack) Extend(rest func()) {
	s.Budget.Charge(bytesPerGoroutine)
	levels := s.levels
	s.levels = 0
	done := make(chan any)
	go func() {
		defer func() { done <- recover() }()
		rest()
	}()
	cause := <-done
	s.levels = levels
	s.Budget.Release(bytesPerGoroutine)
	if cause != nil {
		panic(cause)
	}
}
