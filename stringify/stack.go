package stringify

import "github.com/ic/ic/internal/limit"

// mostFrames is the size of a stack's largest segments.
const mostFrames = 1 << 13

// stack holds the frames that wait. It grows by segments, since doubling one slice
// would take three times the memory, and for a deep term this is most of the printer's.
type stack struct {
	frames   []frame // the segment in use, which is empty only if the stack is
	segments [][]frame
	inUse    int // how many segments, with that one
}

func (s *stack) reset() { s.frames, s.inUse = nil, 0 }

func (s *stack) top() *frame { return &s.frames[len(s.frames)-1] }

func (s *stack) push(budget *limit.Budget, f frame) {
	if len(s.frames) == cap(s.frames) {
		s.nextSegment(budget)
	}
	s.frames = append(s.frames, f)
}

func (s *stack) nextSegment(budget *limit.Budget) {
	if s.inUse == len(s.segments) {
		s.segments = append(s.segments, limit.Make[frame](budget, min(4*len(s.frames)+16, mostFrames)))
	}
	s.frames = s.segments[s.inUse][:0]
	s.inUse++
}

func (s *stack) pop() {
	if s.frames = s.frames[:len(s.frames)-1]; len(s.frames) == 0 && s.inUse > 1 {
		s.inUse--
		s.frames = s.segments[s.inUse-1]
	}
}
