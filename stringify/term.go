package stringify

import "github.com/ic/ic/ic32"

const (
	lambdas      ic32.Kinds = 1<<ic32.Lam | 1<<ic32.Bound
	applications ic32.Kinds = 1<<ic32.App | 1<<ic32.Dry
	plainData    ic32.Kinds = 1<<ic32.Num | 1<<ic32.Ctr
)

var (
	// indirect kinds may stand for another term.
	indirect = ic32.Floating | 1<<ic32.Var | 1<<ic32.Tmp | 1<<ic32.Done | 1<<ic32.CtrShared | 1<<ic32.CloShared | 1<<ic32.Op
	// leaves have nothing inside them, and stand for nothing else.
	leaves = ic32.Atomic &^ indirect
)

// resolve is the term to print for a word. The only operators of .ic are those
// that the compiler adds to guard a recursion, where n + 0 stands for n.
func (p *Printer) resolve(t uint64) uint64 {
	for indirect.Has(ic32.KindOf(t)) {
		t = p.view.Resolve(t)
		kind := ic32.KindOf(t)
		if p.NameCells || kind != ic32.Cell && (kind != ic32.Op || p.style.HVM4) {
			break
		}
		t = p.word(t, 0)
	}
	return t
}

// Arity is the number of terms that are shown inside t. Compiled code that has no
// name has arguments, but they mean nothing to a reader.
func Arity(t uint64, shapes []ic32.Shape) ic32.Loc {
	if ic32.KindOf(t) == ic32.Call && shapes[ic32.Ext(t)].Name == "" {
		return 0
	}
	return ic32.Children(t, shapes)
}

func (p *Printer) arity(t uint64) uint32 { return uint32(Arity(t, p.view.Shapes)) }

// word is the word of t's i-th child, as written.
func (p *Printer) word(t uint64, i uint32) uint64 {
	return p.view.At(ic32.Val(t) + ic32.ChildWord(t, ic32.Loc(i)))
}

// fieldOf is child for a constructor, which is always in a wide heap.
func (p *Printer) fieldOf(t uint64, i ic32.Loc) uint64 {
	word := p.view.Wide[ic32.Val(t)+i]
	if plainData.Holds(word) {
		return word
	}
	return p.resolve(word)
}

func (p *Printer) child(t uint64, i uint32) uint64 {
	word := p.view.At(ic32.Val(t) + ic32.ChildWord(t, ic32.Loc(i)))
	if !indirect.Has(ic32.KindOf(word)) {
		return word
	}
	return p.resolve(word)
}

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
