package reduce

import (
	"sync/atomic"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
)

// A value with many readers is in a Cell. The first reader reduces it, and leaves the
// result there with each of its words made copyable, so that the node can be shared or
// copied at no more cost.

// Note [Substitutions]. The collector replaces a substituted variable by its value, so
// a rule that looks at a word without entering it must do the same. Otherwise
//
//	! &L{a,b} = #K{x}, with x <- 1
//
// would copy the 1 on the spot after a collection, and leave a dup on it before one.

// resolve follows the substitutions that the collector would.
func (x *extended) resolve(t uint64) uint64 {
	for mayBeSubstituted(t) {
		cell := atomic.LoadUint64(&x.Words[uint32(t)])
		if cell < subBit || t>>32 == uint64(ic32.Cell) && !copyable(cell^subBit) {
			break
		}
		t = cell ^ subBit
	}
	return t
}

// Substituted follows substitutions in a wide reducer, as the collector would.
func (r *Reducer[W]) Substituted(t uint64) uint64 { return r.wide.resolve(t) }

// unshare copies a node whose words are all copyable, for one owner. Where no other
// rule pays for that it is READ, so that fuel bounds the unfolding of shared data.
func (x *extended) unshare(t uint64) uint64 {
	head := ic32.Head(t)
	if sharedNodes.Has(ic32.KindOf(t)) {
		head &^= sharedBit
	}
	return x.Node(head, x.words(t)...)
}

// inCell returns a copyable term for t.
func (x *extended) inCell(mem heap.Mem[uint64], t uint64) uint64 {
	if ic32.Copyable.Holds(t) {
		return t
	}
	mem.Set(x.Next, t)
	x.Next++
	return uint64(ic32.Cell)<<32 | uint64(x.Next-1)
}

// share is inCell, for the rules.
func (x *extended) share(t uint64) uint64 { return x.inCell(heap.MemOf(x.Words), t) }

// shareWords makes each word of a node copyable. For a constructor or a closure,
// it returns the node as copyable too.
func (x *extended) shareWords(t uint64) uint64 {
	words := x.words(t)
	for i, word := range words {
		words[i] = x.share(word)
	}
	if kind := ic32.KindOf(t); kind == ic32.Ctr || kind == ic32.Clo {
		return t | sharedBit
	}
	return t
}

// copiesStuck reports whether a term that is stuck for good is copied now. A dup that
// the program wrote stays unreduced. One for a repeated variable copies, as does a
// shared cell, unless the term is the variable of another unreduced dup.
func (x *extended) copiesStuck(frame, t uint64) bool {
	if x.CopyStuck {
		return true
	}
	return x.mustNotFloat(frame) && !ic32.Floating.Has(ic32.KindOf(x.peek(t)))
}

// mustNotFloat reports whether a dup or a shared cell stands for a repeated variable.
func (x *extended) mustNotFloat(frame uint64) bool {
	return x.program.Freezes && (!isDup(frame) || x.program.IsOwnLabel(uint32(frame>>32)%ic32.WideLabels))
}

// update stores the value of the cell on top of the spine for its other readers, and
// goes on with this reader's.
func (x *extended) update(frame, t uint64) Status {
	if is(t, ic32.Lam) {
		return x.updateWithLambda(ic32.Val(frame), t)
	}
	if !copyable(t) {
		t = x.shareWords(t)
	}
	if x.publish(ic32.Val(frame), t|subBit); !copyable(t) {
		t = x.unshare(t)
	}
	return x.give(t)
}

// updateWithLambda gives each reader a copy of its own, since a real lambda has one
// variable. The plan lets one get here only if its class has levels, or if it can be
// no closure.
func (x *extended) updateWithLambda(cell ic32.Loc, t uint64) Status {
	if x.Concurrent || x.Speculative {
		return OutOfTurn // the copies take labels in the order of their readers
	}
	label := x.nextLabel
	x.nextLabel = max((label+1)%ic32.WideLabels, x.program.Labels)
	t, x.Words[cell] = x.Dup(label, t)
	return x.give(t)
}

// readShared copies the value of the cell that is the head, for this reader:
//
//	! s = T{a,b}; s
//	--------------------------- READ
//	! x = a; ! y = b; T{x,y}
func (x *extended) readShared() Status {
	if !x.Fire(ic32.Read) {
		return Paused
	}
	x.head = x.unshare(x.read(ic32.Val(x.head)) ^ subBit)
	return running
}

// readStuck is READ for the cell on top of the spine, whose value is stuck.
func (x *extended) readStuck(frame, t, blocker uint64) Status {
	if copyable(t) {
		return x.update(frame, t)
	}
	if !x.Fire(ic32.Read) {
		return Paused
	}
	x.wrapFirstWord(t, blocker)
	shared := x.wrap(x.shareWords(t), blocker)
	mine := x.wrapCopy(x.unshare(t), blocker)
	x.publish(ic32.Val(frame), shared)
	return x.give(mine)
}
