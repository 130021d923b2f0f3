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

// lambdaShape is the ext of the lambda that a closure stands for.
func (x *extended) lambdaShape(closure uint64) uint32 {
	if isSide(closure) {
		return uint32(x.words(closure)[sideShape])
	}
	return x.tables.Targets[ic32.Ext(closure)].LambdaShape
}

// calling is the real lambda λx.(closure x).
func (x *extended) calling(closure uint64) uint64 {
	shape, cell := x.lambdaShape(closure), x.Alloc(1)
	x.Words[cell] = x.Node(ic32.MakeExt(ic32.App, shape, 0), closure, ic32.Make[uint64](ic32.Var, cell))
	return ic32.MakeExt(ic32.Lam, shape, cell)
}

// expand makes the head a real lambda in place of a closure. It reports false if
// it needs more room first, or the head more reducing.
func (x *extended) expand(closure uint64) bool {
	if isSide(closure) {
		x.head = x.takeSide(closure)
		return false
	}
	shape := x.lambdaShape(closure)
	if !x.Stepwise && shape == 0 {
		x.head = x.calling(closure)
		return true
	}
	// A labelled lambda cannot be called, and someone who watches should see no step
	// that the rules do not have.
	body, binder := x.code.Body(ic32.Ext(closure))
	if x.loadCode(); x.Low() {
		return false
	}
	cell := x.Alloc(1)
	variable := ic32.Make[uint64](ic32.Var, cell)
	inputs := append(append(x.Stack[x.Top:x.Top], x.words(closure)...), variable)
	x.Words[cell] = x.build(body, inputs)
	x.head = ic32.MakeExt(ic32.Lam, shape, cell)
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

// dupClosure copies a closure in the [sharing.Way] that the plan has for it.
func (x *extended) dupClosure(frame, closure uint64) Status {
	if x.isMatch(closure) {
		x.head = opened(closure)
		return running
	}
	if isSide(closure) {
		return x.dupSides(frame, closure)
	}
	switch x.program.Way(x.tables.Targets[ic32.Ext(closure)].Copying, ic32.Label(frame)) {
	case sharing.Whole:
		return x.dupClosureWhole(frame, closure)
	case sharing.Enter:
		x.expand(closure)
		return running
	}
	return x.dupSides(frame, closure)
}

// dupClosureWhole copies a closure like a constructor, whose fields are what it captures:
//
//	! &L{f,g} = λx.b[c]
//	------------------- DUP-LAM
//	f <- λx.b[c0]; g <- λx.b[c1]; ! &L{c0,c1} = c
func (x *extended) dupClosureWhole(frame, closure uint64) Status {
	if !x.Fire(ic32.DupClosureWhole) {
		return Paused
	}
	left, right := x.splitNode(dupLabel(frame), closure)
	return x.resolveDup(frame, left, right)
}
