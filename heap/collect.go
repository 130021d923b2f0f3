package heap

import "github.com/ic/ic/ic32"

// Collector copies the terms that its roots reach from one space to another,
// which may be wider. It drops each substituted variable in favour of its value.
//
// A node that has been copied holds, in its first word, a substitution by an
// Era whose val is the new location. No real term looks like that.
type Collector[From, To ic32.Word] struct {
	from   Mem[From]
	to     Mem[To]
	shapes []ic32.Shape
	static ic32.Loc
	next   ic32.Loc
}

func newCollector[From, To ic32.Word](from []From, to []To, shapes []ic32.Shape, static ic32.Loc) *Collector[From, To] {
	return &Collector[From, To]{from: MemOf(from), to: MemOf(to), shapes: shapes, static: static, next: static}
}

func forwardBits[W ic32.Word]() W { return ic32.SubBit[W]() | ic32.Make[W](ic32.Era, 0) }

// isForward relies on an Era's val being 0.
func isForward[W ic32.Word](word W) bool {
	return word-forwardBits[W]()-1 < ic32.MaxVal[W]()
}

// Keep copies a root and all that it reaches, and returns its new word.
func (c *Collector[From, To]) Keep(root From) To {
	// Word 0 is no node's, so the root can be scanned there.
	c.to.Set(0, ic32.Convert[To](root))
	c.scan()
	return c.to.At(0)
}

// KeepAll is Keep for each of roots, into kept.
func (c *Collector[From, To]) KeepAll(kept []To, roots []From) {
	for i, root := range roots {
		kept[i] = c.Keep(root)
	}
}

// Moved says where the node at loc went, once every root has been kept.
func (c *Collector[From, To]) Moved(loc ic32.Loc) (ic32.Loc, bool) {
	first := c.from.At(loc)
	return ic32.Val(first), isForward(first)
}

// scan copies the node that word 0 points to, then those that the copies point to.
func (c *Collector[From, To]) scan() {
	from, to, next, unscanned := c.from, c.to, c.next, c.next
	for at := ic32.Loc(0); at < next; at, unscanned = unscanned, unscanned+1 {
		t := to.At(at)
		sub := t & ic32.SubBit[To]()
		t ^= sub
	follow:
		loc, kind := ic32.Val(t), ic32.KindOf(t)
		size := kind.FixedSize()
		if ic32.IsWide[To]() && ic32.Shaped.Has(kind) {
			size = ic32.Loc(c.shapes[ic32.Ext(t)].Size)
		}
		if size == 0 || loc < c.static {
			to.Set(at, t|sub)
			continue
		}
		first := from.At(loc)
		if ic32.IsSub(first) {
			if isForward(first) {
				to.Set(at, ic32.Head(t)|To(ic32.Val(first))|sub)
				continue
			}
			value := ic32.Convert[To](first &^ ic32.SubBit[From]())
			if kind != ic32.Atom && (kind != ic32.Cell || ic32.Copyable.Has(ic32.KindOf(value))) {
				t = value
				goto follow
			}
		}
		to.Set(at, ic32.Head(t)|To(next)|sub)
		to.Set(next, ic32.Convert[To](first))
		from.Set(loc, forwardBits[From]()|From(next))
		for i := ic32.Loc(1); i < size; i++ {
			to.Set(next+i, ic32.Convert[To](from.At(loc+i)))
		}
		if kind == ic32.Tmp {
			// A blocker does not own its variable: once that is substituted,
			// the value may be long gone.
			if blocker := from.At(loc + 1); ic32.KindOf(blocker) == ic32.Var {
				if cell := from.At(ic32.Val(blocker)); ic32.IsSub(cell) && !isForward(cell) {
					to.Set(next+1, ic32.Make[To](ic32.Era, 0))
				}
			}
		}
		next += size
	}
	c.next = next
}
