package reduce

import (
	"fmt"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
)

// A rule of this file and its neighbours is given the top frame and the head. It
// first decides whether they interact at all, and only then spends fuel.

// interact applies the rule between a frame and a value that core has none for.
func (x *extended) interact(frame, t uint64) Status {
	outer, inner := ic32.KindOf(frame), ic32.KindOf(t)
	switch {
	case outer == ic32.Ret:
		return running
	case outer == ic32.Cell && inner == ic32.Lam && (x.Concurrent || x.Speculative):
		return OutOfTurn // its copies take labels in the order of their readers
	case outer == ic32.Cell:
		return x.give(x.update(ic32.Val(frame), t))
	case ic32.IsDup(frame) && ic32.IsResultDup(frame) && (inner == ic32.Lam || closures.Has(inner)):
		x.expose()
		return running
	case ic32.IsDup(frame) && closures.Has(inner):
		return x.dupClosure(frame, t)
	case ic32.IsDup(frame):
		return x.dupNode(frame, t)
	case inner == ic32.Sup && outer == ic32.Unfold && x.Program.Ordered && !x.metStuckSwitch:
		// See Note: guards.
		return x.rewrite(func() { x.give(x.words(frame)[1]) })
	case inner == ic32.Sup:
		return x.distribute(frame, t)
	case inner == ic32.Era:
		return x.eliminatorEra()
	case inner == ic32.Inc:
		return x.eliminatorInc(t)
	case inner == ic32.Red && (outer == ic32.Case || isNumeric(frame) || isSecondPhase(frame, ic32.RedApp)):
		// A strict position has no use for the name of a ~>.
		return x.rewrite(func() { x.head = x.Words[ic32.Val(t)+1] })
	}
	return x.eliminate(frame, t)
}

// eliminate applies an eliminator's own rule to its operand, if it has one.
func (x *extended) eliminate(frame, t uint64) Status {
	switch ic32.KindOf(frame) {
	case ic32.App:
		return x.apply(frame, t)
	case ic32.Case:
		return x.match(frame, t)
	case ic32.Op:
		return x.operate(frame, t)
	case ic32.RedApp:
		return x.applyGuarded(frame, t)
	case ic32.Prim:
		return x.primitive(frame, t)
	case ic32.DynSup, ic32.DynDup, ic32.Unfold:
		if isNumber(t) {
			return x.takeLabel(frame, uint32(t))
		}
	}
	return x.stick(t)
}

// rewrite runs a rule if there is fuel for it.
func (x *extended) rewrite(rule func()) Status {
	if !x.Spend() {
		return Paused
	}
	rule()
	return running
}

// give replaces the top frame and the head with a term.
func (x *extended) give(t uint64) Status {
	x.head = t
	x.Top--
	return running
}

// become replaces the top frame with another, whose first word is t.
func (x *extended) become(frame, t uint64) Status {
	x.Stack[x.Top-1], x.head = frame, t
	return running
}

// stick gives up on a value that the top frame has no rule for.
func (x *extended) stick(t uint64) Status {
	frame := x.Stack[x.Top-1]
	x.Words[ic32.Val(frame)] = t
	x.Top--
	return x.unwind(frame, holeWord)
}

func isSecondPhase(frame uint64, kind ic32.Kind) bool {
	return ic32.KindOf(frame) == kind && ic32.Ext(frame)&ic32.Swapped != 0
}

func (x *extended) dupNode(frame, t uint64) Status {
	if !x.Spend() {
		return Paused
	}
	left, right := x.splitNode(dupLabel(frame), t)
	x.resolveDup(frame, left, right)
	return running
}

// dupLabel is a dup's label, with its mark if it is a result's.
func dupLabel(frame uint64) uint32 { return uint32(ic32.Tag(ic32.LabelBits(frame))) }

// distribute passes a superposition through any eliminator E.
//
//	E(&L{a0,a1}, b)
//	--------------- E-SUP
//	! &L{b0,b1} = b; &L{E(a0,b0), E(a1,b1)}
func (x *extended) distribute(frame, t uint64) Status {
	if !x.Spend() {
		return Paused
	}
	mem, label, kind := heap.MemOf(x.Words), ic32.Label(t), ic32.PlainKind(frame)
	node, pair, size := ic32.Val(frame), ic32.Val(t), ic32.Size(frame, x.Shapes)
	other := x.Alloc(size)
	for i := ic32.Loc(1); i < size; i++ {
		var left, right uint64
		// Rules look into a match, or a constructor being filled, without reducing it.
		if kind == ic32.Case || kind == ic32.Prim || i == 2 && isSecondPhase(frame, ic32.RedApp) {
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

// apply is an application of anything but a lambda with its own label.
func (x *extended) apply(frame, t uint64) Status {
	app, function := ic32.Val(frame), ic32.Val(t)
	argument := x.Words[app+1]
	switch kind := ic32.KindOf(t); {
	case kind == ic32.Mat:
		x.Words[app+1] = t
		return x.become(ic32.Make[uint64](ic32.Case, app), argument)
	case kind == ic32.Red:
		guarded := x.Node(ic32.Make[uint64](ic32.RedApp, 0), holeWord, x.Words[function], argument)
		return x.become(guarded, x.Words[function+1])
	case closures.Has(kind) && ic32.Ext(frame) != 0:
		x.expand(t)
	case closures.Has(kind): // for exec
	// &L(&Rλx.body a)
	// --------------- APP-LAM
	// x <- &Lλy.z; &Rλz.&L(body &R(a y))
	case kind == ic32.Lam:
		return x.rewrite(func() {
			y, z := x.Alloc(1), x.Alloc(1)
			x.Words[y] = ic32.Make[uint64](ic32.Var, z)
			x.Words[z] = frame
			x.Words[app] = x.Words[function]
			x.Words[app+1] = x.Node(ic32.MakeExt(ic32.App, ic32.Ext(t), 0), argument, ic32.Make[uint64](ic32.Var, y))
			x.Words[function] = ic32.MakeExt(ic32.Lam, ic32.Ext(frame), y) | subBit
			x.give(ic32.Head(t) | uint64(z))
		})
	default:
		return x.stick(t)
	}
	return running
}

// takeLabel is the rules of the nodes that wait for one number:
//
//	&(n){a,b}           ! x&(n) = v; b                  unfold(n, @f)
//	--------- DSU-NUM   -------------- DDU-NUM          ------------- REF-NUM
//	&n{a,b}             ! &n{x0,x1} = v; (b x0 x1)      @f
func (x *extended) takeLabel(frame uint64, label uint32) Status {
	kind, node := ic32.KindOf(frame), x.words(frame)
	if kind != ic32.Unfold && label >= ic32.WrittenLabels {
		return x.labelTooLarge(frame, label)
	}
	if !x.Spend() {
		return Paused
	}
	switch kind {
	case ic32.DynSup:
		return x.give(ic32.MakeLabelled[uint64](ic32.Sup, label, ic32.Val(frame)+1))
	case ic32.DynDup:
		left, right := x.Dup(label, node[1])
		return x.give(x.app(x.app(node[2], left), right))
	}
	return x.give(node[1])
}

func (x *extended) labelTooLarge(site uint64, label uint32) Status {
	return x.failAt(ic32.Ext(site), fmt.Sprintf("the label %d is too large", label),
		fmt.Sprintf("labels go up to %d", ic32.WrittenLabels-1))
}

// takesStuck reports whether a frame has a rule for a stuck term.
func (x *extended) takesStuck(frame, t uint64, rigid bool) bool {
	switch ic32.KindOf(frame) {
	case ic32.Dup0, ic32.Dup1:
		// HVM4 copies these even while they wait for a variable.
		if ic32.KindOf(t) == ic32.Tmp && t != x.open {
			t = x.Words[ic32.Val(t)]
		}
		kind := ic32.KindOf(t)
		return rigid && x.copiesStuck(frame, t) || x.hvm4() && (isNumeric(t) || kind == ic32.DynSup || kind == ic32.DynDup)
	case ic32.Cell:
		return rigid && x.copiesStuck(frame, t)
	case ic32.Case:
		return x.isUse(x.Words[ic32.Val(frame)+1])
	case ic32.Op:
		return rigid && ic32.OperatorOf(frame) == ic32.Equal
	case ic32.RedApp:
		return rigid || isSecondPhase(frame, ic32.RedApp)
	}
	return rigid && ic32.KindOf(frame) == ic32.Prim
}

// interactStuck applies the rule that takesStuck found.
func (x *extended) interactStuck(frame, t, blocker uint64) Status {
	kind := ic32.KindOf(frame)
	if t = x.unwrap(t); kind == ic32.Cell && copyable(t) {
		return x.give(x.update(ic32.Val(frame), t))
	}
	if x.fuel == 0 {
		x.head = x.wrap(t, blocker)
		return Paused
	}
	if ic32.Eliminators.Has(kind) {
		return x.eliminate(frame, t)
	}
	if ic32.Eliminators.Has(ic32.KindOf(t)) {
		// Each copy will be entered, and would walk the whole spine again.
		if first := &x.Words[ic32.Val(t)]; ic32.Eliminators.Has(ic32.KindOf(*first)) {
			*first = x.wrap(*first, blocker)
		}
	}
	x.fuel--
	staysStuck := func(copied uint64) uint64 {
		if blocker == holeWord && !x.isAtomic(copied) {
			return x.wrap(copied, blocker)
		}
		return copied
	}
	if kind == ic32.Cell {
		shared := x.wrap(x.shareWords(t), blocker)
		x.give(staysStuck(x.thaw(t)))
		x.publish(ic32.Val(frame), shared)
	} else {
		left, right := x.splitNode(dupLabel(frame), t)
		x.resolveDup(frame, staysStuck(left), staysStuck(right))
	}
	return running
}
