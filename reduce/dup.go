package reduce

import (
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
)

// duplicate gives a dup a value that core has no rule for.
func (x *extended) duplicate(frame, t uint64) Status {
	switch kind := ic32.KindOf(t); {
	case ic32.IsResultDup(frame) && functions.Has(kind):
		x.expose()
		return running
	case closures.Has(kind):
		return x.dupClosure(frame, t)
	case ic32.Atomic.Has(kind):
		return x.dupAtom(frame, t)
	}
	return x.dupNode(frame, t)
}

// dupAtom copies a term that has no parts:
//
//	! &L{x,y} = k
//	-------------- DUP-NAM, DUP-VAR, …
//	x <- k; y <- k
func (x *extended) dupAtom(frame, t uint64) Status {
	if !x.Fire(ic32.DupAtom) {
		return Paused
	}
	return x.resolveDup(frame, t, t)
}

// dupNode copies any other node, one layer deep:
//
//	! &L{x,y} = T{a,b}
//	------------------ DUP-CTR, DUP-MAT, DUP-APP, …
//	x <- T{a0,b0}; y <- T{a1,b1}; ! &L{a0,a1} = a; ! &L{b0,b1} = b
func (x *extended) dupNode(frame, t uint64) Status {
	if !x.Fire(ic32.DupNode) {
		return Paused
	}
	left, right := x.splitNode(dupLabel(frame), t)
	return x.resolveDup(frame, left, right)
}

// dupStuck is dupAtom or dupNode for a stuck term, whose copies are stuck too.
func (x *extended) dupStuck(frame, t, blocker uint64) Status {
	if ic32.Atomic.Holds(t) {
		return x.dupAtom(frame, t)
	}
	if !x.Fire(ic32.DupNode) {
		return Paused
	}
	x.wrapFirstWord(t, blocker)
	left, right := x.splitNode(dupLabel(frame), t)
	return x.resolveDup(frame, x.wrapCopy(left, blocker), x.wrapCopy(right, blocker))
}

// wrapFirstWord spares each copy of a stuck eliminator a walk down its whole spine.
func (x *extended) wrapFirstWord(t, blocker uint64) {
	if first := &x.Words[ic32.Val(t)]; ic32.Eliminators.Holds(t) && ic32.Eliminators.Holds(*first) {
		*first = x.wrap(*first, blocker)
	}
}

// wrapCopy marks the copy of a rigid term as rigid. That of any other may reduce.
func (x *extended) wrapCopy(copied, blocker uint64) uint64 {
	if blocker == holeWord && !x.isAtomic(copied) {
		return x.wrap(copied, blocker)
	}
	return copied
}

// resolveDup gives the sides of the dup on top of the spine their values.
func (x *extended) resolveDup(frame, left, right uint64) Status {
	if ic32.Side(frame) == 1 {
		left, right = right, left
	}
	x.publish(ic32.Val(frame), right|subBit)
	return x.give(left)
}

// dupLabel is a dup's label, with its mark if it is a result's.
func dupLabel(frame uint64) uint32 { return uint32(ic32.Tag(ic32.LabelBits(frame))) }

// Dup returns the two variables of a new dup of t.
func (r *Reducer[W]) Dup(label uint32, t W) (left, right W) {
	left = ic32.MakeLabelled[W](ic32.Dup0, label, r.Alloc(1))
	r.Words[ic32.Val(left)] = t
	return left, left | ic32.SupBits[W]()
}

// split is Dup, but copies an atom on the spot.
func (x *extended) split(label uint32, t uint64) (left, right uint64) {
	if t = x.resolve(t); x.isAtomic(t) {
		return t, t
	}
	return x.Dup(label, t)
}

// splitNode makes two of a node, which share its words through dups.
func (x *extended) splitNode(label uint32, t uint64) (left, right uint64) {
	size := ic32.Size(t, x.Shapes)
	if size == 0 || x.isAtomic(t) {
		return t, t
	}
	if sharedNodes.Holds(t) {
		t = x.unshare(t)
	}
	mem, node, other := heap.MemOf(x.Words), ic32.Val(t), x.Next
	next, dup := other+size, ic32.MakeLabelled[uint64](ic32.Dup0, label, 0)
	for i := range size {
		word := x.resolve(mem.At(node + i))
		twin := word
		if !x.isAtomic(word) {
			mem.Set(next, word)
			word, twin = dup|uint64(next), dup|sideBit|uint64(next)
			next++
		}
		mem.Set(node+i, word)
		mem.Set(other+i, twin)
	}
	x.Next = next
	return t, ic32.Head(t) | uint64(other)
}
