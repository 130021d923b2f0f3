package reduce

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/code"
	"github.com/ic/ic/internal/sharing"
)

// isMatch reports whether t is a closure that stands for a Mat.
func (x *extended) isMatch(t uint64) bool {
	kind := ic32.KindOf(t)
	return (kind == ic32.Clo || kind == ic32.CloShared) && x.tables.Targets[ic32.Ext(t)].IsMatch
}

// opened is the code that builds the Mat which a closure stands for.
func opened(closure uint64) uint64 {
	return ic32.MakeExt(ic32.Call, ic32.Ext(closure), ic32.Val(closure))
}

// expand makes the head a real lambda in place of a closure. It reports false if
// it needs more room first.
func (x *extended) expand(closure uint64) bool {
	if !x.Stepwise || ic32.KindOf(closure) == ic32.Half {
		cell := x.Alloc(1)
		x.Words[cell] = x.app(closure, ic32.Make[uint64](ic32.Var, cell))
		x.head = ic32.Make[uint64](ic32.Lam, cell)
		return true
	}
	// Someone is watching, who should see no step that the rules do not have.
	body, binder := x.Code.Body(ic32.Ext(closure))
	if x.loadCode(); x.Low() {
		return false
	}
	cell := x.Alloc(1)
	variable := ic32.Make[uint64](ic32.Var, cell)
	inputs := append(append(x.Stack[x.Top:x.Top], x.words(closure)...), variable)
	x.Words[cell] = x.build(body, inputs)
	x.head = ic32.Make[uint64](ic32.Lam, cell)
	if x.Built != nil {
		x.Built(&code.Template{Binders: []code.NamedCell{{Variable: variable, Binder: binder}}}, 0)
	}
	return true
}

// build copies a template into the heap, and returns its term.
func (x *extended) build(template *code.Template, inputs []uint64) uint64 {
	size := ic32.Loc(len(template.Words))
	base := x.Alloc(size)
	words := x.Words[base:][:size]
	for i, word := range template.Words {
		if code.IsPointer(word) {
			word += uint64(base)
		}
		words[i] = word
	}
	for _, hole := range template.Holes {
		if hole.Shared {
			inputs[hole.Input] = x.share(inputs[hole.Input])
		}
		word := inputs[hole.Input]
		for _, field := range hole.Path {
			word = x.Words[ic32.Val(word)+ic32.Loc(field)]
		}
		words[hole.At] = word
	}
	if x.Built != nil {
		x.Built(template, base)
	}
	return words[0]
}

// dupClosure copies a closure. Where real lambdas may be copied it becomes one.
// Elsewhere it is copied like any node, unless its code may make a superposition
// that this dup must resolve. Then each side keeps its own side of the results:
//
//	! &L{x,y} = c
//	------------- DUP-LAM
//	x <- half(c,L,0); y <- half(c,L,1)
func (x *extended) dupClosure(frame, closure uint64) Status {
	switch {
	case x.isMatch(closure):
		x.head = opened(closure)
	case x.Program.Sharing.Strategy != sharing.Closures:
		x.expand(closure)
	case ic32.KindOf(closure) != ic32.Half && !x.tables.Targets[ic32.Ext(closure)].Labels.MayHave(ic32.Label(frame)):
		return x.dupNode(frame, closure)
	case !x.Spend():
		return Paused
	default:
		if !copyable(closure) {
			closure = x.shareWords(closure)
		}
		head, side := ic32.Make[uint64](ic32.Half, 0), number(2*ic32.Label(frame))
		x.resolveDup(frame, x.Node(head, closure, side), x.Node(head, closure, side+1))
	}
	return running
}

// applyHalf applies one side of a closure:
//
//	(half(c,L,0) a)
//	--------------- APP-HALF
//	! &L{r,_} = (c &L{a,*}); r
func (x *extended) applyHalf(half, argument uint64) uint64 {
	closure, which := x.Words[ic32.Val(half)], uint32(x.Words[ic32.Val(half)+1])
	label, side := which/2, ic32.Loc(which%2)
	pair := x.Node(ic32.MakeLabelled[uint64](ic32.Sup, label, 0), eraWord, eraWord)
	x.Words[ic32.Val(pair)+side] = argument
	left, _ := x.Dup(label, x.app(closure, pair))
	return left | uint64(side)*sideBit
}
