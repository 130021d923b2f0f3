package heap

import "github.com/ic/ic/ic32"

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
	// Only the new words below variablesEnd may be variables that still point into
	// the old space.
	variablesEnd ic32.Loc
	touched      From
	root         [1]To

	pause     func() bool
	progress  ic32.Loc // words since the last pause
	abandoned bool
}

func newCollector[From, To ic32.Word](h *Heap[From], to []To) *Collector[From, To] {
	return &Collector[From, To]{
		from: MemOf(h.space.words), to: MemOf(to), shapes: h.Shapes, static: h.Static, next: h.Static, pause: h.pause,
	}
}

const (
	// batch is how many words are scanned at a time.
	batch = 64
	// wordsPerPause take a few milliseconds to collect.
	wordsPerPause = 1 << 18
)

// Proceed counts so many words of work, and reports whether the collection is to
// go on. Now and then it calls the heap's pause function.
func (c *Collector[From, To]) Proceed(words ic32.Loc) bool {
	if c.progress += words; c.progress >= wordsPerPause && c.pause != nil && !c.abandoned {
		c.progress, c.abandoned = 0, !c.pause()
	}
	return !c.abandoned
}

// Keep copies a root and all that it reaches, and returns its new word.
func (c *Collector[From, To]) Keep(root From) To {
	c.KeepAll(c.root[:], []From{root})
	return c.root[0]
}

// KeepAll is Keep for each of roots, into kept.
func (c *Collector[From, To]) KeepAll(kept []To, roots []From) {
	for first := 0; first < len(roots) && c.Proceed(batch); first += batch {
		last, scanned := min(first+batch, len(roots)), c.next
		for i := first; i < last; i++ {
			kept[i] = ic32.Convert[To](roots[i])
		}
		c.scan(MemOf(kept), ic32.Loc(first), ic32.Loc(last), true)
		for scanned < c.next {
			end := min(scanned+batch, c.next)
			if c.scan(c.to, scanned, end, false); !c.Proceed(end - scanned) {
				return
			}
			scanned = end
		}
	}
}

// Finish must follow the last root. It points each variable at its lambda's new
// cell, or at an empty one if nothing reached the lambda.
func (c *Collector[From, To]) Finish() {
	for start := c.static; start < c.variablesEnd && c.Proceed(wordsPerPause/4); start += wordsPerPause {
		for at, to, end := start, c.to, min(start+wordsPerPause, c.variablesEnd); at < end; at++ {
			if variable := to.At(at); ic32.Tag(variable&^ic32.SubBit[To]()) == To(ic32.Var) {
				to.Set(at, ic32.Head(variable)|To(c.cellOf(ic32.Val(variable))))
			}
		}
	}
}

func (c *Collector[From, To]) cellOf(lambda ic32.Loc) ic32.Loc {
	if loc, moved := c.Moved(lambda); moved {
		return loc
	}
	c.to.Set(c.next, ic32.Make[To](ic32.Era, 0))
	c.from.Set(lambda, ic32.SubBit[From]()|ic32.Make[From](ic32.Era, c.next))
	c.next++
	return c.next - 1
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
	for from, immediate := c.from, ic32.Immediate; at < end; at++ {
		t := words.At(at) &^ ic32.SubBit[To]()
		touched += from.At(ic32.Val(t) & (ic32.Loc(immediate>>ic32.PlainKind(t)&1) - 1))
	}
	c.touched += touched
}

// scan copies the nodes that a range of new words point to.
func (c *Collector[From, To]) scan(words Mem[To], at, end ic32.Loc, areRoots bool) {
	c.touch(words, at, end)
	from, to, next := c.from, c.to, c.next
	forward := ic32.SubBit[From]() | ic32.Make[From](ic32.Era, 0)
	isForwarded := func(first From) bool { return first-forward-1 < ic32.MaxVal[From]() }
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
			value := ic32.Convert[To](first &^ ic32.SubBit[From]())
			if isForwarded(first) {
				if kind != ic32.Var || areRoots {
					words.Set(at, ic32.Head(t)|To(ic32.Val(first))|sub)
					continue
				}
			} else if kind != ic32.Atom && (kind != ic32.Cell || ic32.Copyable.Has(ic32.KindOf(value))) {
				t = value
				goto follow
			}
		}
		if kind == ic32.Var && !areRoots {
			words.Set(at, t|sub)
			c.variablesEnd = at + 1
			continue
		}
		words.Set(at, ic32.Head(t)|To(next)|sub)
		to.Set(next, ic32.Convert[To](first))
		from.Set(loc, forward|From(next))
		for i := ic32.Loc(1); i < size; i++ {
			to.Set(next+i, ic32.Convert[To](from.At(loc+i)))
		}
		if kind == ic32.Tmp {
			// A blocker does not own its variable: once that is substituted,
			// the value may be long gone.
			if blocker := from.At(loc + 1); ic32.KindOf(blocker) == ic32.Var {
				if cell := from.At(ic32.Val(blocker)); ic32.IsSub(cell) && !isForwarded(cell) {
					to.Set(next+1, ic32.Make[To](ic32.Era, 0))
				}
			}
		}
		next += size
	}
	c.next = next
}
