package stringify

import "github.com/ic/ic/ic32"

const (
	lambdas ic32.Kinds = 1<<ic32.Lam | 1<<ic32.Bound
	// floaters are the variables whose binders stand apart from the term.
	floaters ic32.Kinds = 1<<ic32.Dup0 | 1<<ic32.Dup1 | 1<<ic32.Cell
	// opaque kinds are printed without the words that they point to.
	opaque ic32.Kinds = 1<<ic32.Var | 1<<ic32.Atom | 1<<ic32.Tmp | 1<<ic32.Unfold | 1<<ic32.Clo | 1<<ic32.Half
	// reordered kinds may be printed in another order than the heap's.
	reordered ic32.Kinds = 1<<ic32.Case | 1<<ic32.Op | 1<<ic32.RedApp
	// atomic kinds have nothing inside them, and stand for nothing else.
	atomic    ic32.Kinds = 1<<ic32.Era | 1<<ic32.Num | 1<<ic32.Name | 1<<ic32.Any | 1<<ic32.Atom
	plainData ic32.Kinds = 1<<ic32.Num | 1<<ic32.Ctr
	// indirect kinds may stand for another term.
	indirect ic32.Kinds = floaters | 1<<ic32.Var | 1<<ic32.Tmp | 1<<ic32.Done | 1<<ic32.CtrShared | 1<<ic32.CloShared
)

// resolve is the term to print for a word.
func (p *Printer) resolve(t uint64) uint64 {
	for indirect.Has(ic32.KindOf(t)) {
		t = p.view.Resolve(t)
		if p.NameCells || ic32.KindOf(t) != ic32.Cell {
			break
		}
		t = p.view.At(ic32.Val(t))
	}
	return t
}

// arity is the number of terms printed inside t.
func (p *Printer) arity(t uint64) uint32 {
	switch kind := ic32.KindOf(t); {
	case opaque.Has(kind), kind == ic32.Call && p.shape(t).Name == "":
		return 0
	case kind == ic32.Bound, kind == ic32.Prim:
		return 1
	default:
		return uint32(p.view.Size(t))
	}
}

// word is the i-th word of t's node in reading order. The heap's order may
// differ, since an eliminator keeps first the word that it waits for.
func (p *Printer) word(t uint64, i uint32) uint64 {
	if kind := ic32.KindOf(t); reordered.Has(kind) {
		switch swapped := ic32.Ext(t)&ic32.Swapped != 0; {
		case kind == ic32.RedApp && swapped:
			i = (i + 1) % 3
		case i < 2 && (kind != ic32.Op || swapped):
			i = 1 - i
		}
	}
	return p.view.At(ic32.Val(t) + ic32.Loc(i))
}

// fieldOf is child for a constructor, which is always in a wide heap.
func (p *Printer) fieldOf(t uint64, i ic32.Loc) uint64 {
	word := p.view.Wide[ic32.Val(t)+i]
	if plainData.Holds(word) {
		return word
	}
	return p.resolve(word)
}

func (p *Printer) child(t uint64, i uint32) uint64 { return p.resolve(p.word(t, i)) }

func (p *Printer) shape(t uint64) *ic32.Shape { return &p.view.Shapes[ic32.Ext(t)] }

// variableOf is the word by which a lambda's body refers to it.
func (p *Printer) variableOf(lambda uint64) uint64 {
	if ic32.KindOf(lambda) == ic32.Bound {
		return p.word(lambda, 1)
	}
	return ic32.Make[uint64](ic32.Var, ic32.Val(lambda))
}

// dupVariable is the Dup0 or Dup1 of the dup to which either refers.
func dupVariable(kind ic32.Kind, either uint64) uint64 {
	return ic32.MakeLabelled[uint64](kind, ic32.Label(either), ic32.Val(either))
}
