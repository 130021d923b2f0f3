package reduce

import (
	"sync/atomic"

	"github.com/ic/ic/ic32"
)

// Note [Sides]. DUP-LAM makes real lambdas, and without levels no dup is sure to copy
// one rightly. So where they may get many readers, a dup of the closure c gives two
// sides, which are copyable. Each holds its variable of the dup that the rules ask for,
//
//	! &L{f,g} = λx.(c x)
//
// and hands it to whoever first calls it. Each later call gets a new such dup, whose
// other variable is dropped. So sides that are called once follow the rules, even if
// c is λx.&L{7,x} and gives one side's argument to the other. And if c does nothing
// of the kind, every call is that of a true copy.

// The words of a side.
const (
	sideVariable = iota
	sideClosure
	sideHead  // a number: the label of its dup, times 2, plus the side
	sideShape // a number: see lambdaShape
)

const sideNode = uint64(ic32.CloShared)<<32 | ic32.ShapeSide<<ic32.ExtShift

func isSide(t uint64) bool { return ic32.Head(t) == sideNode }

// dupSides takes no fuel, since the DUP-LAM is still to come.
func (x *extended) dupSides(frame, closure uint64) Status {
	if !copyable(closure) {
		closure = x.shareWords(closure)
	}
	label, shape := ic32.Label(frame), number(x.lambdaShape(closure))
	left, right := x.Dup(label, x.calling(closure))
	return x.resolveDup(frame,
		x.Node(sideNode, left, closure, number(2*label), shape), x.Node(sideNode, right, closure, number(2*label+1), shape))
}

// takeSide gives the caller a side's variable, and leaves a new one for the next.
func (x *extended) takeSide(side uint64) uint64 {
	words := x.words(side)
	head := uint32(words[sideHead])
	next, right := x.Dup(head/2, x.calling(words[sideClosure]))
	if head%2 == 1 {
		next = right
	}
	return atomic.SwapUint64(&words[sideVariable], next)
}
