package reduce

import (
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
)

// wordsPerRule is more than any rule of the core allocates.
const wordsPerRule = 8

// mode is sequential or concurrent. Go compiles a loop once for each, so that one
// thread does not pay even a branch for the atomics of many.
type mode interface{ sequential | concurrent }

type (
	sequential [0]struct{}
	concurrent [1]struct{}
)

// core applies the rules of the spec, in either width, until it meets anything else.
// Each rule is the block under its name. They are blocks and not functions because a
// Go loop with a call in it spills its registers at every turn.
//
// The budget is the fuel, or the number of rules that are sure to fit in the heap if that
// is less, so one counter stands for both. Three pairs of rules follow each other so
// often that it pays to apply both, without building the node between them. A rule
// publishes the other side of a dup last, since a concurrent reducer may take it at once.
func core[M mode, W ic32.Word](r *Reducer[W]) Status {
	var (
		shared     = len(*new(M)) > 0
		mem, spine = heap.MemOf(r.Words), heap.MemOf(r.Stack)
		next, top  = r.Next, r.Top
		budget     = ic32.Loc(min(r.fuel, uint64(r.Limit-next)/wordsPerRule+1))
		t, frame   = r.head, W(0)

		sub, sup, dup = ic32.SubBit[W](), ic32.SupBits[W](), ic32.DupBits[W]()
	)
	r.fuel, r.due = r.fuel-uint64(budget), ic32.NoRule

enter: // Walk down the spine to a value.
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
	case kind == ic32.Num:
		goto number
	case kind == ic32.Era:
		goto erasure
	}
	goto leave

	// The top frame picks the rule for each kind of value.
lambda:
	switch frame = spine.At(top - 1); {
	case ic32.Applies(frame, t):
		goto appLam
	case frame >= dup && !ic32.IsResultDup(frame):
		goto dupLam
	}
	goto leave

superposition:
	switch frame = spine.At(top - 1); {
	case frame >= dup && ic32.Annihilates(frame, t):
		goto dupSupAnnihilate
	case frame >= dup:
		goto dupSupCommute
	case ic32.PlainKind(frame) == ic32.App:
		goto appSup
	case ic32.PlainKind(frame) == ic32.Suc:
		goto sucSup
	case ic32.PlainKind(frame) == ic32.Swi:
		goto swiSup
	}
	goto leave

number:
	switch frame = spine.At(top - 1); {
	case frame >= dup:
		goto dupNum
	case ic32.PlainKind(frame) == ic32.Suc:
		goto sucNum
	case ic32.PlainKind(frame) == ic32.Swi && ic32.Val(t) == 0:
		goto swiZero
	case ic32.PlainKind(frame) == ic32.Swi:
		goto swiSuccessor
	}
	goto leave

erasure:
	switch frame = spine.At(top - 1); {
	case frame >= dup:
		goto dupEra
	case ic32.Eliminators.Has(ic32.PlainKind(frame)):
		goto eliminatorEra
	}
	goto leave

	// (λx.f a)
	// -------- APP-LAM
	// x <- a; f
appLam:
	{
		if budget == 0 {
			r.due = ic32.AppLam
			goto leave
		}
		x := ic32.Val(t)
		t = mem.At(x)
		mem.Publish(x, mem.At(ic32.Val(frame)+1)|sub, shared)
		top, budget = top-1, budget-1
		goto enter
	}

	// ! &L{r,s} = λx.f
	// ---------------- DUP-LAM
	// r <- λx0.f0; s <- λx1.f1; x <- &L{x0,x1}; ! &L{f0,f1} = f
dupLam:
	{
		if budget == 0 {
			r.due = ic32.DupLam
			goto leave
		}
		x, side, theirs := ic32.Val(t), ic32.Side(frame), next
		body, myBody := mem.At(x), ic32.Head(frame)|W(next+1)
		mem.Set(theirs, myBody^sup)
		if below := spine.At(top - 2); ic32.Applies(below, t) && budget > 1 {
			// Then APP-LAM. The application's node becomes the superposition.
			pair := ic32.Val(below)
			mem.Set(pair+side, mem.At(pair+1))
			mem.Set(pair+1-side, W(theirs))
			mem.Set(next+1, ic32.Hole[W]())
			mem.Publish(x, ic32.LabelBits(frame)|W(pair)|sup|sub, shared)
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
		mem.Publish(x, ic32.LabelBits(frame)|W(pair)|sup|sub, shared)
		mem.Publish(ic32.Val(frame), ic32.Head(t)|W(theirs)|sub, shared)
		t, top, next, budget = ic32.Head(t)|W(mine), top-1, next+5, budget-1
		goto lambda
	}

	// ! &L{x,y} = &L{a,b}
	// ------------------- DUP-SUP, with equal labels
	// x <- a; y <- b
dupSupAnnihilate:
	{
		if budget == 0 {
			r.due = ic32.DupSupAnnihilate
			goto leave
		}
		pair, side := ic32.Val(t), ic32.Side(frame)
		mem.Publish(ic32.Val(frame), mem.At(pair+1-side)|sub, shared)
		t, top, budget = mem.At(pair+side), top-1, budget-1
		goto enter
	}

	// ! &L{x,y} = &R{a,b}
	// ------------------- DUP-SUP, with different labels
	// x <- &R{a0,b0}; y <- &R{a1,b1}; ! &L{a0,a1} = a; ! &L{b0,b1} = b
dupSupCommute:
	{
		if budget == 0 {
			r.due = ic32.DupSupCommute
			goto leave
		}
		a := ic32.Head(frame) | W(ic32.Val(t)) // the two words of the pair become the dups
		mem.Set(next, a)
		mem.Set(next+1, a+1)
		mem.Set(next+2, a^sup)
		mem.Set(next+3, (a+1)^sup)
		mem.Publish(ic32.Val(frame), ic32.Head(t)|W(next+2)|sub, shared)
		t, top, next, budget = ic32.Head(t)|W(next), top-1, next+4, budget-1
		goto superposition
	}

	// (&L{a,b} c)
	// ----------- APP-SUP
	// ! &L{c0,c1} = c; &L{(a c0),(b c1)}
appSup:
	{
		if budget == 0 {
			r.due = ic32.AppSup
			goto leave
		}
		pair, node := ic32.Val(t), ic32.Val(frame)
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
		top, next, budget = top-1, next+3, budget-1
		goto superposition
	}

	// +&L{a,b}
	// -------- SUC-SUP
	// &L{+a,+b}
sucSup:
	{
		if budget == 0 {
			r.due = ic32.SucSup
			goto leave
		}
		pair := ic32.Val(t)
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
		t, top, next, budget = ic32.Head(t)|W(next), top-1, next+2, budget-1
		goto superposition
	}

	// ?&L{a,b}{0:z;+:s;}
	// ------------------ SWI-SUP
	// ! &L{z0,z1} = z; ! &L{s0,s1} = s; &L{?a{0:z0;+:s0;},?b{0:z1;+:s1;}}
swiSup:
	{
		if budget == 0 {
			r.due = ic32.SwiSup
			goto leave
		}
		pair, node, z := ic32.Val(t), ic32.Val(frame), ic32.LabelBits(t)|dup|W(next)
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
		top, next, budget = top-1, next+5, budget-1
		goto superposition
	}

	// ! &L{x,y} = n
	// ------------- DUP-NUM
	// x <- n; y <- n
dupNum:
	if budget == 0 {
		r.due = ic32.DupNum
		goto leave
	}
	mem.Publish(ic32.Val(frame), t|sub, shared)
	top, budget = top-1, budget-1
	goto number

	// +n
	// ----- SUC-NUM
	// n + 1
sucNum:
	if budget == 0 || !ic32.IsWide[W]() && ic32.Val(t) == ic32.NarrowVals-1 {
		r.due = ic32.SucNum
		goto leave
	}
	t = ic32.Make[W](ic32.Num, ic32.Loc(uint32(t+1)&uint32(ic32.MaxVal[W]())))
	top, budget = top-1, budget-1
	goto number

	// ?0{0:z;+:s;}
	// ------------ SWI-NUM
	// z
swiZero:
	if budget == 0 {
		r.due = ic32.SwiZero
		goto leave
	}
	t, top, budget = mem.At(ic32.Val(frame)+1), top-1, budget-1
	goto enter

	// ?n{0:z;+:s;}
	// ------------ SWI-NUM
	// (s n−1)
swiSuccessor:
	if budget == 0 {
		r.due = ic32.SwiSuccessor
		goto leave
	}
	mem.Set(ic32.Val(frame)+1, t-1)
	spine.Set(top-1, ic32.Make[W](ic32.App, ic32.Val(frame)))
	t, budget = mem.At(ic32.Val(frame)+2), budget-1
	goto enter

	// ! &L{x,y} = *
	// ------------- DUP-ERA
	// x <- *; y <- *
dupEra:
	if budget == 0 {
		r.due = ic32.DupEra
		goto leave
	}
	mem.Publish(ic32.Val(frame), t|sub, shared)
	top, budget = top-1, budget-1
	goto erasure

	// E(*, b)
	// ------- APP-ERA, SUC-ERA, SWI-ERA, and so for any eliminator E
	// *
eliminatorEra:
	if budget == 0 {
		r.due = ic32.EliminatorEra
		goto leave
	}
	top, budget = top-1, budget-1
	goto erasure

leave:
	r.head, r.Next, r.Top, r.fuel = t, next, top, r.fuel+uint64(budget)
	switch {
	case r.due == ic32.NoRule:
		return noRule
	case r.fuel == 0:
		return Paused
	case budget > 0:
		return Outgrown // only SUC-NUM stops with budget left
	}
	return running
}
