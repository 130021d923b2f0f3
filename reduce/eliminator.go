package reduce

import (
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
)

// These rules are alike for each eliminator E. The one for an erasure is in core.

// eliminatorSup passes a superposition through:
//
//	E(&L{a0,a1}, b)
//	--------------- MAT-SUP, OP2-SUP, …
//	! &L{b0,b1} = b; &L{E(a0,b0), E(a1,b1)}
func (x *extended) eliminatorSup(frame, t uint64) Status {
	if !x.Fire(ic32.EliminatorSup) {
		return Paused
	}
	mem, label, kind := heap.MemOf(x.Words), dupLabel(t), ic32.PlainKind(frame)
	node, pair, size := ic32.Val(frame), ic32.Val(t), ic32.Size(frame, x.Shapes)
	other := x.Alloc(size)
	for i := ic32.Loc(1); i < size; i++ {
		var left, right uint64
		// Rules look into a match, or a constructor being filled, without reducing it.
		// Only collapse puts a match behind a dup, and then the match is stuck for good.
		if kind == ic32.Case && !ic32.IsDup(mem.At(node+i)) || kind == ic32.Prim || i == 2 && isSecondPhase(frame, ic32.RedApp) {
			left, right = x.splitNode(label, mem.At(node+i))
		} else {
			left, right = x.split(label, mem.At(node+i))
		}
		mem.Set(node+i, left)
		mem.Set(other+i, right)
	}
	mem.Set(node, mem.At(pair))
	mem.Set(other, mem.At(pair+1))
	mem.Set(pair, frame)
	mem.Set(pair+1, ic32.Head(frame)|uint64(other))
	return x.give(t)
}

// eliminatorInc passes a priority through, and through the next eliminator if there is one:
//
//	E(↑a, b)
//	-------- APP-INC, MAT-INC, …
//	↑E(a, b)
func (x *extended) eliminatorInc(t uint64) Status {
	mem, spine := heap.MemOf(x.Words), heap.MemOf(x.Stack)
	for ; ic32.Eliminators.Holds(spine.At(x.Top - 1)); x.Top-- {
		if !x.Fire(ic32.EliminatorInc) {
			return Paused
		}
		frame := spine.At(x.Top - 1)
		mem.Set(locOf(frame), mem.At(locOf(t)))
		mem.Set(locOf(t), frame)
	}
	return running
}

// eliminatorRed drops the name of a ~> for a match or for arithmetic, which want only
// its value:
//
//	E(f ~> g, b)
//	------------ MAT-RED, OP2-RED, …
//	E(g, b)
func (x *extended) eliminatorRed(t uint64) Status {
	if !x.Fire(ic32.EliminatorRed) {
		return Paused
	}
	x.head = x.Words[ic32.Val(t)+1]
	return running
}

// dropsInc reports whether INC applies to a value at the foot of the spine.
func (x *extended) dropsInc(t uint64) bool { return x.Prioritize && is(t, ic32.Inc) }

// dropInc counts a priority that has passed through all the eliminators, into a result:
//
//	↑a
//	-- INC
//	a
func (x *extended) dropInc(t uint64) Status {
	if !x.Fire(ic32.DropInc) {
		return Paused
	}
	x.head = x.Words[ic32.Val(t)]
	x.Raised++
	return running
}
