package heap

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/grow"
)

// Collector copies the terms that its roots reach from one space to another,
// which may be wider. It drops each substituted variable in favour of its value.
//
// A node that has been copied holds, in its first word, a substitution by an
// Era whose val is the new location. No real term looks like that.
//
// A variable does not keep its lambda: one that nothing else reaches can never
// be applied, and its body may hold the unused half of many dups.
type Collector[From, To ic32.Word] struct {
	from   Mem[From]
	to     Mem[To]
	shapes []ic32.Shape
	static ic32.Loc
	next   ic32.Loc
	// variables are the new words that still point at a lambda in the old space.
	variables []uint32
	touched   From
	// orphans counts the variables whose lambda was not reached.
	orphans int
	// A collector with a limit gives up past it, and keeps a journal of the nodes
	// that it copies, so that the old space can be restored.
	limit   ic32.Loc
	journal []Original
	root    [1]To
}

func newCollector[From, To ic32.Word](from []From, to []To, shapes []ic32.Shape, static ic32.Loc) *Collector[From, To] {
	return &Collector[From, To]{from: MemOf(from), to: MemOf(to), shapes: shapes, static: static, next: static}
}

// batch is how many words are scanned at a time.
const batch = 64

// Keep copies a root and all that it reaches, and returns its new word.
func (c *Collector[From, To]) Keep(root From) To {
	c.KeepAll(c.root[:], []From{root})
	return c.root[0]
}

// KeepAll is Keep for each of roots, into kept.
func (c *Collector[From, To]) KeepAll(kept []To, roots []From) {
	for first := 0; first < len(roots) && !c.overLimit(); first += batch {
		last, scanned := min(first+batch, len(roots)), c.next
		for i := first; i < last; i++ {
			kept[i] = ic32.Convert[To](roots[i])
		}
		c.scan(MemOf(kept), ic32.Loc(first), ic32.Loc(last), true)
		for scanned < c.next && !c.overLimit() {
			end := min(scanned+batch, c.next)
			c.scan(c.to, scanned, end, false)
			scanned = end
		}
	}
}

func (c *Collector[From, To]) overLimit() bool { return c.limit != 0 && c.next > c.limit }

// Finish must follow the last root.
func (c *Collector[From, To]) Finish() {
	for _, at := range c.variables {
		variable := c.to.At(ic32.Loc(at))
		loc, moved := c.Moved(ic32.Val(variable))
		if !moved {
			loc = c.next
			c.to.Set(loc, ic32.Make[To](ic32.Era, 0))
			c.note(variable)
			c.orphans++
			c.from.Set(ic32.Val(variable), ic32.SubBit[From]()|ic32.Make[From](ic32.Era, loc))
			c.next++
		}
		c.to.Set(ic32.Loc(at), ic32.Head(variable)|To(loc))
	}
}

func (c *Collector[From, To]) note(t To) {
	if c.limit != 0 {
		c.journal = grow.Push(c.journal, Original{ic32.Convert[uint64](t), ic32.Convert[uint64](c.from.At(ic32.Val(t)))})
	}
}

// Moved says where the node at loc went, if it has been copied.
func (c *Collector[From, To]) Moved(loc ic32.Loc) (ic32.Loc, bool) {
	first := c.from.At(loc)
	return ic32.Val(first), ic32.Head(first) == ic32.SubBit[From]()|ic32.Make[From](ic32.Era, 0) && ic32.Val(first) != 0
}

// touch reads the nodes that scan is about to. With no branch to mispredict, the
// processor waits for all those cache misses at once.
func (c *Collector[From, To]) touch(words Mem[To], at, end ic32.Loc) {
	var touched From
	for from := c.from; at < end; at++ {
		t := words.At(at) &^ ic32.SubBit[To]()
		const immediates = 1<<ic32.Num | 1<<ic32.Name | 1<<ic32.Ret
		touched += from.At(ic32.Val(t) & (ic32.Loc(uint32(immediates)>>ic32.PlainKind(t)&1) - 1))
	}
	c.touched += touched
}

// scan copies the nodes that a range of new words point to.
func (c *Collector[From, To]) scan(words Mem[To], at, end ic32.Loc, areRoots bool) {
	c.touch(words, at, end)
	from, to, next := c.from, c.to, c.next
	forward := ic32.SubBit[From]() | ic32.Make[From](ic32.Era, 0)
	for ; at < end; at++ {
		t := words.At(at)
		sub := t & ic32.SubBit[To]()
		t ^= sub
	follow:
		loc, kind := ic32.Val(t), ic32.KindOf(t)
		size := kind.Size(ic32.Ext(t), c.shapes)
		if size == 0 || loc < c.static {
			words.Set(at, t|sub)
			continue
		}
		first := from.At(loc)
		if ic32.IsSub(first) {
			if first-forward-1 < ic32.MaxVal[From]() {
				words.Set(at, ic32.Head(t)|To(ic32.Val(first))|sub)
				continue
			}
			value := ic32.Convert[To](first &^ ic32.SubBit[From]())
			if kind != ic32.Atom && (kind != ic32.Cell || ic32.Copyable.Has(ic32.KindOf(value))) {
				t = value
				goto follow
			}
		}
		if kind == ic32.Var && !areRoots {
			words.Set(at, t|sub)
			c.variables = append(c.variables, uint32(at))
			continue
		}
		words.Set(at, ic32.Head(t)|To(next)|sub)
		to.Set(next, ic32.Convert[To](first))
		if c.limit != 0 {
			c.note(t)
		}
		from.Set(loc, forward|From(next))
		for i := ic32.Loc(1); i < size; i++ {
			to.Set(next+i, ic32.Convert[To](from.At(loc+i)))
		}
		if kind == ic32.Tmp {
			// A blocker does not own its variable: once that is substituted,
			// the value may be long gone.
			if blocker := from.At(loc + 1); ic32.KindOf(blocker) == ic32.Var {
				if cell := from.At(ic32.Val(blocker)); ic32.IsSub(cell) && cell-forward-1 >= ic32.MaxVal[From]() {
					to.Set(next+1, ic32.Make[To](ic32.Era, 0))
				}
			}
		}
		next += size
	}
	c.next = next
}
