package reduce

import (
	"sync/atomic"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
)

// The wide words and bits that the extended rules use most.
const (
	subBit   uint64 = 1 << 63
	sideBit  uint64 = 1 << 61
	appHead         = uint64(ic32.App) << 32
	numHead         = uint64(ic32.Num) << 32
	eraWord         = uint64(ic32.Era) << 32
	holeWord        = uint64(ic32.Tmp) << 32
	// sharedBit turns a Ctr or a Clo into its shared kind.
	sharedBit = uint64(ic32.CtrShared-ic32.Ctr) << 32
)

const sharedNodes ic32.Kinds = 1<<ic32.CtrShared | 1<<ic32.CloShared

func number(n uint32) uint64 { return numHead | uint64(n) }

func isNumber(t uint64) bool { return t>>32 == uint64(ic32.Num) }

func copyable(t uint64) bool { return ic32.Copyable.Holds(t) }

// isReference reports whether t's cell may hold a substitution.
func isReference(t uint64) bool {
	return t>>62 == 1 || t>>32 == uint64(ic32.Var) || t>>32 == uint64(ic32.Cell)
}

// isAtomic reports whether a dup of t would give t on both sides.
func (x *extended) isAtomic(t uint64) bool {
	kind := t >> 32 & 31
	return t>>61 == 0 && (ic32.Atomic>>kind&1 != 0 || kind == uint64(ic32.CtrShared) && ic32.Loc(uint32(t)) < x.Static)
}

// resolve follows the substitutions that the collector would, so that a shortcut
// does not depend on when it last ran.
func (x *extended) resolve(t uint64) uint64 {
	for isReference(t) {
		cell := atomic.LoadUint64(&x.Words[uint32(t)])
		if cell < subBit || t>>32 == uint64(ic32.Cell) && !copyable(cell^subBit) {
			break
		}
		t = cell ^ subBit
	}
	return t
}

// Resolve follows substitutions in a wide reducer, as the collector would.
func (r *Reducer[W]) Resolve(t uint64) uint64 { return r.wide.resolve(t) }

// words is the node that t points to.
func (x *extended) words(t uint64) []uint64 {
	return x.Words[ic32.Val(t):][:ic32.Size(t, x.Shapes)]
}

func (x *extended) app(function, argument uint64) uint64 { return x.Node(appHead, function, argument) }

// thaw copies a node whose words are all copyable, for one owner. Where no other
// rule pays for that it is READ, so that fuel bounds the unfolding of shared data.
func (x *extended) thaw(t uint64) uint64 {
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

// copiesStuck reports whether a dup or a shared cell copies a term that is stuck
// for good. A written dup may have to float, as the rules say. A repeated variable
// must not, so it copies all but the variable of such a dup.
func (x *extended) copiesStuck(frame, t uint64) bool {
	if x.CopyStuck {
		return true
	}
	isOwn := !ic32.IsDup(frame) || x.Program.IsOwnLabel(ic32.Label(frame))
	if ic32.KindOf(t) == ic32.Tmp && t != x.open {
		t = x.Words[ic32.Val(t)]
	}
	return isOwn && x.Program.Freezes && !cells.Has(ic32.KindOf(t))
}

// update stores the value of a shared cell for its other readers, and returns
// this reader's.
func (x *extended) update(cell ic32.Loc, t uint64) uint64 {
	if ic32.KindOf(t) == ic32.Lam {
		// A real lambda has one variable, so each reader needs a copy of its own. The
		// plan lets one get here only if its class has levels, or if it can be no closure.
		label := x.nextLabel
		x.nextLabel = max((label+1)%ic32.WideLabels, x.Program.Labels)
		t, x.Words[cell] = x.Dup(label, t)
		return t
	}
	if !copyable(t) {
		t = x.shareWords(t)
	}
	x.publish(cell, t|subBit)
	if !copyable(t) {
		return x.thaw(t)
	}
	return t
}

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

// splitNode makes two of a node:
//
//	! &L{x,y} = T{a,b}
//	------------------ DUP-CTR, DUP-MAT, DUP-APP, …
//	x <- T{a0,b0}; y <- T{a1,b1}; ! &L{a0,a1} = a; ! &L{b0,b1} = b
func (x *extended) splitNode(label uint32, t uint64) (left, right uint64) {
	size := ic32.Size(t, x.Shapes)
	if size == 0 || x.isAtomic(t) {
		return t, t
	}
	if sharedNodes.Holds(t) {
		t = x.thaw(t)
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

// resolveDup gives the sides of the dup on top of the spine their values.
func (x *extended) resolveDup(frame, left, right uint64) {
	if ic32.Side(frame) == 1 {
		left, right = right, left
	}
	x.publish(ic32.Val(frame), right|subBit)
	x.give(left)
}
