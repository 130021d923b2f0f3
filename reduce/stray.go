package reduce

import (
	"slices"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
)

// Dups whose labels clash can take a variable out of its lambda's scope. Then the
// order of work matters, and a loan by copy may part the two. That cannot be
// foreseen, but it shows as a variable that is read and not substituted.
type straying struct {
	strayed bool
	// While watching, suspects are the cells of the variables that terms have been
	// stuck on since the last collection. Most belong to lambdas of the result.
	watching bool
	suspects []ic32.Loc
}

// Strayed reports whether a variable is known to have been read out of scope.
func (r *Reducer[W]) Strayed() bool {
	return r.strayed || r.Unseen && r.repeating && r.Work() > r.workAtRepeat
}

// Watch looks out for variables whose lambda went with a loan that has been settled.
func (r *Reducer[W]) Watch() {
	r.watching = true
	r.workAtVariable-- // so that another pass reads again those that were read before
}

// PackResult is [heap.Heap.Pack] for a result. The name that === gives a variable
// can get into one only by straying, and would show how many each worker had made.
func (r *Reducer[W]) PackResult(t W) *heap.Parcel {
	parcel, _ := r.Pack([]W{t}, r.Next)
	isFresh := func(word uint64) bool { return ic32.Head(word&^subBit) == ic32.MakeExt(ic32.Name, ic32.Fresh, 0) }
	if parcel != nil && (isFresh(parcel.Roots[0]) || slices.ContainsFunc(parcel.Words, isFresh)) {
		r.strayed = true
	}
	return parcel
}

// CheckResult looks for such a name in a result of this reducer's own.
func (r *Reducer[W]) CheckResult(t uint64) {
	if r.wide != nil && r.wide.freshNames > 0 {
		r.PackResult(W(t))
	}
}

// HasSuspects reports whether a collection may find that the run has strayed.
func (r *Reducer[W]) HasSuspects() bool { return len(r.suspects) > 0 }

func (r *Reducer[W]) noteStuckOn(variable W) {
	switch cell := ic32.Val(variable); {
	case r.Freeze:
		r.strayed = true // in scope, it would be an atom
	case r.watching && (len(r.suspects) == 0 || r.suspects[len(r.suspects)-1] != cell):
		r.suspects = append(r.suspects, cell)
	}
}

// judgeSuspects is for a collection that has kept its roots, but not finished.
func judgeSuspects[From, To ic32.Word](c *heap.Collector[From, To], s *straying) {
	for _, cell := range s.suspects {
		_, hasLambda := c.Moved(cell)
		s.strayed = s.strayed || !hasLambda
	}
	s.suspects = s.suspects[:0]
}
