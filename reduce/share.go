package reduce

import (
	"github.com/ic/ic/compile"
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

func isNumber(t uint64) bool { return ic32.Tag(t) == uint64(ic32.Num) }

func copyable(t uint64) bool { return ic32.Copyable.Has(ic32.KindOf(t)) }

// isAtomic reports whether a dup of t would give t on both sides.
func isAtomic(t uint64) bool {
	const atoms = ic32.Copyable &^ (1<<ic32.CtrShared | 1<<ic32.Cell | closures)
	kind := ic32.KindOf(t)
	return atoms.Has(kind) || kind == ic32.CtrShared && ic32.Val(t) == 0
}

// resolve follows the substitutions that the collector would, so that a shortcut
// does not depend on when it last ran.
func (x *extended) resolve(t uint64) uint64 {
	const references ic32.Kinds = 1<<ic32.Cell | 1<<ic32.Var | 1<<ic32.Dup0 | 1<<ic32.Dup1
	for references.Has(ic32.KindOf(t)) {
		cell := x.Words[ic32.Val(t)]
		if !ic32.IsSub(cell) || ic32.KindOf(t) == ic32.Cell && !copyable(cell^subBit) {
			break
		}
		t = cell ^ subBit
	}
	return t
}

// words is the node that t points to.
func (x *extended) words(t uint64) []uint64 {
	return x.Words[ic32.Val(t):][:ic32.Size(t, x.Shapes)]
}

func (x *extended) app(function, argument uint64) uint64 { return x.Node(appHead, function, argument) }

// thaw copies a node whose words are all copyable, for one owner.
func (x *extended) thaw(t uint64) uint64 {
	head := ic32.Head(t)
	if sharedNodes.Has(ic32.KindOf(t)) {
		head &^= sharedBit
	}
	return x.Node(head, x.words(t)...)
}

// inCell returns a copyable term for t.
func (x *extended) inCell(t uint64) uint64 {
	if copyable(t) {
		return t
	}
	return x.Node(ic32.Make[uint64](ic32.Cell, 0), t)
}

// shareWords makes each word of a node copyable. For a constructor or a closure,
// it returns the node as copyable too.
func (x *extended) shareWords(t uint64) uint64 {
	words := x.words(t)
	for i, word := range words {
		words[i] = x.inCell(word)
	}
	if kind := ic32.KindOf(t); kind == ic32.Ctr || kind == ic32.Clo {
		return t | sharedBit
	}
	return t
}

// share is inCell, but spares a small constructor or closure the cell.
func (x *extended) share(t uint64) uint64 {
	if kind := ic32.KindOf(t); (kind == ic32.Ctr || kind == ic32.Clo) && x.Shapes[ic32.Ext(t)].Size <= compile.EagerFields {
		return x.shareWords(t)
	}
	return x.inCell(t)
}

// update stores the value of a shared cell for its other readers, and returns
// this reader's.
func (x *extended) update(cell ic32.Loc, t uint64) uint64 {
	if ic32.KindOf(t) == ic32.Lam {
		// A real lambda has one variable, so each reader needs a real copy.
		label := x.nextLabel
		x.nextLabel = max((label+1)%ic32.WideLabels, x.Program.Labels)
		t, x.Words[cell] = x.Dup(label, t)
		return t
	}
	if !copyable(t) {
		t = x.shareWords(t)
	}
	x.Words[cell] = t | subBit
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

// split is Dup, but copies an atom or a small constructor on the spot.
func (x *extended) split(label uint32, t uint64) (left, right uint64) {
	if t = x.resolve(t); isAtomic(t) {
		return t, t
	}
	if constructors.Has(ic32.KindOf(t)) && x.Shapes[ic32.Ext(t)].Size <= compile.EagerFields {
		return x.splitNode(label, t)
	}
	return x.Dup(label, t)
}

// splitNode makes two of a node:
//
//	! &L{x,y} = T{a,b}
//	------------------ DUP-CTR, DUP-MAT, DUP-APP, …
//	x <- T{a0,b0}; y <- T{a1,b1}; ! &L{a0,a1} = a; ! &L{b0,b1} = b
func (x *extended) splitNode(label uint32, t uint64) (left, right uint64) {
	if isAtomic(t) || ic32.Size(t, x.Shapes) == 0 {
		return t, t
	}
	if sharedNodes.Has(ic32.KindOf(t)) {
		t = x.thaw(t)
	}
	words := x.words(t)
	other := x.Alloc(ic32.Loc(len(words)))
	for i, word := range words {
		word = x.resolve(word)
		twin := word
		if !isAtomic(word) {
			word, twin = x.Dup(label, word)
		}
		words[i], x.Words[other+ic32.Loc(i)] = word, twin
	}
	return t, ic32.Head(t) | uint64(other)
}

// resolveDup gives the sides of the dup on top of the spine their values.
func (x *extended) resolveDup(frame, left, right uint64) {
	if ic32.Side(frame) == 1 {
		left, right = right, left
	}
	x.head, x.Words[ic32.Val(frame)] = left, right|subBit
	x.Top--
}
