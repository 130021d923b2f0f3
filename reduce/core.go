package reduce

import (
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
)

// wordsPerRule is more than any rule of the core allocates.
const wordsPerRule = 8

// isCoreRule reports whether core has a rule for a frame and a value.
func isCoreRule[W ic32.Word](frame, value W) bool {
	const numeric ic32.Kinds = 1<<ic32.Dup0 | 1<<ic32.Dup1 | 1<<ic32.Suc | 1<<ic32.Swi
	switch ic32.KindOf(value) {
	case ic32.Lam:
		return ic32.IsDup(frame) && !ic32.IsResultDup(frame) || ic32.Applies(frame, value)
	case ic32.Num:
		return numeric.Has(ic32.KindOf(frame))
	case ic32.Sup, ic32.Era:
		return (numeric | 1<<ic32.App).Has(ic32.KindOf(frame))
	}
	return false
}

// mode is sequential or concurrent. Go compiles a loop once for each, so that one
// thread does not pay even a branch for the atomics of many.
type mode interface{ sequential | concurrent }

type (
	sequential [0]struct{}
	concurrent [1]struct{}
)

// core is the calculus: it walks down the spine and applies the spec's rules
// until it meets anything else, or runs out of fuel or room. It calls nothing,
// so that its state stays in registers. Where two rules follow each other so
// often that it pays, it applies both without building the node between them.
// A rule publishes the other side of a dup last, since another worker may take it.
func core[M mode, W ic32.Word](r *Reducer[W]) {
	var (
		shared     = len(*new(M)) > 0
		mem, spine = heap.MemOf(r.Words), heap.MemOf(r.Stack)
		next, top  = r.Next, r.Top
		budget     = ic32.Loc(min(r.fuel, uint64(r.Limit-next)/wordsPerRule+1))
		t, frame   = r.head, W(0)

		sub, sup, dup = ic32.SubBit[W](), ic32.SupBits[W](), ic32.DupBits[W]()
	)
	r.fuel -= uint64(budget)

enter:
	if t >= dup {
		cell := mem.Load(ic32.Val(t), shared)
		if ic32.IsSub(cell) {
			t = cell ^ sub
			goto enter
		}
		if top >= r.StackLimit || !mem.Claim(ic32.Val(t), cell, ic32.Hole[W](), shared) {
			goto leave
		}
		spine.Set(top, t)
		top, t = top+1, cell
		goto enter
	}
	if t >= sup {
		goto superposition
	}
	switch kind := ic32.PlainKind(t); {
	case kind == ic32.Var:
		cell := mem.Load(ic32.Val(t), shared)
		if !ic32.IsSub(cell) {
			goto leave
		}
		t = cell ^ sub
		goto enter
	case kind == ic32.Lam:
		goto lambda
	case kind == ic32.App || kind-ic32.Suc <= ic32.Swi-ic32.Suc:
		if top >= r.StackLimit {
			goto leave
		}
		spine.Set(top, t)
		top, t = top+1, mem.At(ic32.Val(t))
		goto enter
	case kind <= ic32.Num:
		goto leaf
	}
	goto leave

lambda:
	if frame = spine.At(top - 1); budget == 0 {
		goto leave
	}
	// (λx.f a)
	// -------- APP-LAM
	// x <- a; f
	if ic32.Applies(frame, t) {
		x := ic32.Val(t)
		t = mem.At(x)
		mem.Set(x, mem.At(ic32.Val(frame)+1)|sub)
		top, budget = top-1, budget-1
		goto enter
	}
	// ! &L{r,s} = λx.f
	// ---------------- DUP-LAM
	// r <- λx0.f0; s <- λx1.f1; x <- &L{x0,x1}; ! &L{f0,f1} = f
	if frame >= dup && !ic32.IsResultDup(frame) {
		x, side, theirs := ic32.Val(t), ic32.Side(frame), next
		body, myBody := mem.At(x), ic32.Head(frame)|W(next+1)
		mem.Set(theirs, myBody^sup)
		if below := spine.At(top - 2); ic32.Applies(below, t) && budget > 1 {
			// Then APP-LAM. The application's node becomes the superposition.
			pair := ic32.Val(below)
			mem.Set(pair+side, mem.At(pair+1))
			mem.Set(pair+1-side, W(theirs))
			mem.Set(x, ic32.LabelBits(frame)|W(pair)|sup|sub)
			mem.Set(next+1, ic32.Hole[W]())
			mem.Publish(ic32.Val(frame), ic32.Head(t)|W(theirs)|sub, shared)
			spine.Set(top-2, myBody)
			t, top, next, budget = body, top-1, next+2, budget-2
			goto enter
		}
		mine, pair := next+2, next+3
		mem.Set(next+1, body)
		mem.Set(mine, myBody)
		mem.Set(pair+side, W(mine))
		mem.Set(pair+1-side, W(theirs))
		mem.Set(x, ic32.LabelBits(frame)|W(pair)|sup|sub)
		mem.Publish(ic32.Val(frame), ic32.Head(t)|W(theirs)|sub, shared)
		t, top, next, budget = ic32.Head(t)|W(mine), top-1, next+5, budget-1
		goto lambda
	}
	goto leave

superposition:
	if frame = spine.At(top - 1); budget == 0 {
		goto leave
	}
	if frame >= dup {
		pair, side := ic32.Val(t), ic32.Side(frame)
		top, budget = top-1, budget-1
		// ! &L{x,y} = &L{a,b}
		// ------------------- DUP-SUP
		// x <- a; y <- b
		if ic32.Annihilates(frame, t) {
			mem.Publish(ic32.Val(frame), mem.At(pair+1-side)|sub, shared)
			t = mem.At(pair + side)
			goto enter
		}
		// ! &L{x,y} = &R{a,b}
		// ------------------- DUP-SUP
		// x <- &R{a0,b0}; y <- &R{a1,b1}; ! &L{a0,a1} = a; ! &L{b0,b1} = b
		a := ic32.Head(frame) | W(pair) // the two words of the pair become the dups
		mem.Set(next, a)
		mem.Set(next+1, a+1)
		mem.Set(next+2, a^sup)
		mem.Set(next+3, (a+1)^sup)
		mem.Publish(ic32.Val(frame), ic32.Head(t)|W(next+2)|sub, shared)
		t, next = ic32.Head(t)|W(next), next+4
		goto superposition
	}
	switch pair, node := ic32.Val(t), ic32.Val(frame); ic32.PlainKind(frame) {
	// (&L{a,b} c)
	// ----------- APP-SUP
	// ! &L{c0,c1} = c; &L{(a c0),(b c1)}
	case ic32.App:
		mem.Set(next, mem.At(node+1))
		if below := spine.At(top - 2); ic32.Annihilates(below, t) && budget > 1 {
			// Then DUP-SUP. The pair's node becomes the other side's application.
			side, c := ic32.Side(below), ic32.LabelBits(t)|dup|below&sup|W(next)
			t = mem.At(pair + side)
			mem.Set(pair, mem.At(pair+1-side))
			mem.Set(pair+1, c^sup)
			mem.Set(node+1, c)
			mem.Publish(ic32.Val(below), ic32.Head(frame)|W(pair)|sub, shared)
			spine.Set(top-2, frame)
			top, next, budget = top-1, next+1, budget-2
			goto enter
		}
		c := ic32.LabelBits(t) | dup | W(next)
		mem.Set(node, mem.At(pair))
		mem.Set(node+1, c)
		mem.Set(next+1, mem.At(pair+1))
		mem.Set(next+2, c|sup)
		mem.Set(pair, frame)
		mem.Set(pair+1, ic32.Head(frame)|W(next+1))
		next += 3
	// +&L{a,b}
	// -------- SUC-SUP
	// &L{+a,+b}
	case ic32.Suc:
		if below := spine.At(top - 2); ic32.Annihilates(below, t) && budget > 1 {
			// Then DUP-SUP. The other side's word is its successor's node as it is.
			side := ic32.Side(below)
			mem.Publish(ic32.Val(below), ic32.Head(frame)|W(pair+1-side)|sub, shared)
			spine.Set(top-2, frame)
			t, top, budget = mem.At(pair+side), top-1, budget-2
			goto enter
		}
		mem.Set(next, ic32.Head(frame)|W(pair))
		mem.Set(next+1, ic32.Head(frame)|W(pair+1))
		t, next = ic32.Head(t)|W(next), next+2
	// ?&L{a,b}{0:z;+:s;}
	// ------------------ SWI-SUP
	// ! &L{z0,z1} = z; ! &L{s0,s1} = s; &L{?a{0:z0;+:s0;},?b{0:z1;+:s1;}}
	case ic32.Swi:
		z := ic32.LabelBits(t) | dup | W(next)
		mem.Set(next, mem.At(node+1))
		mem.Set(next+1, mem.At(node+2))
		mem.Set(node, mem.At(pair))
		mem.Set(node+1, z)
		mem.Set(node+2, z+1)
		mem.Set(next+2, mem.At(pair+1))
		mem.Set(next+3, z|sup)
		mem.Set(next+4, (z+1)|sup)
		mem.Set(pair, frame)
		mem.Set(pair+1, ic32.Head(frame)|W(next+2))
		next += 5
	default:
		goto leave
	}
	top, budget = top-1, budget-1
	goto superposition

leaf: // a number or an erasure
	if frame = spine.At(top - 1); budget == 0 {
		goto leave
	}
	switch kind, erased := ic32.PlainKind(frame), t == ic32.Make[W](ic32.Era, 0); {
	// ! &L{x,y} = n                  ! &L{x,y} = *
	// ------------- DUP-NUM          ------------- DUP-ERA
	// x <- n; y <- n                 x <- *; y <- *
	case frame >= dup:
		mem.Publish(ic32.Val(frame), t|sub, shared)
	// (* a)             +*             ?*{0:z;+:s;}
	// ----- APP-ERA     -- SUC-ERA     ------------ SWI-ERA
	// *                 *              *
	case erased && (kind == ic32.App || kind == ic32.Suc || kind == ic32.Swi):
	// +n
	// ----- SUC-NUM
	// n + 1
	case kind == ic32.Suc:
		if !ic32.IsWide[W]() && ic32.Val(t) == ic32.NarrowVals-1 {
			goto leave
		}
		t = ic32.Make[W](ic32.Num, ic32.Loc(uint32(t+1)&uint32(ic32.MaxVal[W]())))
	// ?0{0:z;+:s;}             ?n{0:z;+:s;}
	// ------------ SWI-NUM     ------------ SWI-NUM
	// z                        (s n−1)
	case kind == ic32.Swi:
		node := ic32.Val(frame)
		if budget--; ic32.Val(t) == 0 {
			t, top = mem.At(node+1), top-1
			goto enter
		}
		mem.Set(node+1, t-1)
		spine.Set(top-1, ic32.Make[W](ic32.App, node))
		t = mem.At(node + 2)
		goto enter
	default:
		goto leave
	}
	top, budget = top-1, budget-1
	goto leaf

leave:
	r.head, r.Next, r.Top = t, next, top
	r.fuel += uint64(budget)
}
