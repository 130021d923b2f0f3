package heap

import "github.com/ic/ic/ic32"

// View reads the terms in a heap of either width as wide words. It is valid
// until the heap next changes.
type View struct {
	// One of Narrow and Wide holds the words.
	Narrow []uint32
	Wide   []uint64
	Shapes []ic32.Shape
}

// At is the word at loc, as it stands.
func (v *View) At(loc ic32.Loc) uint64 {
	if v.Wide != nil {
		return v.Wide[loc]
	}
	return ic32.Convert[uint64](v.Narrow[loc])
}

// Size is the number of words in the node that t points to.
func (v *View) Size(t uint64) ic32.Loc { return ic32.Size(t, v.Shapes) }

// Child is word i of the node that t points to, resolved.
func (v *View) Child(t uint64, i ic32.Loc) uint64 { return v.Resolve(v.At(ic32.Val(t) + i)) }

// Resolve looks through substitutions and the runtime's bookkeeping to the
// term that t stands for. It never returns a Tmp other than the hole, a Done,
// a CtrShared or a CloShared. A Cell that it returns is not yet a value.
func (v *View) Resolve(t uint64) uint64 {
	for {
		switch kind := ic32.KindOf(t); kind {
		case ic32.Var, ic32.Dup0, ic32.Dup1, ic32.Cell:
			cell := v.At(ic32.Val(t))
			if !ic32.IsSub(cell) {
				return t
			}
			t = cell &^ ic32.SubBit[uint64]()
		case ic32.Tmp, ic32.Done:
			if t == ic32.Hole[uint64]() {
				return t
			}
			t = v.At(ic32.Val(t))
		case ic32.CtrShared, ic32.CloShared:
			return ic32.MakeExt(kind-1, ic32.Ext(t), ic32.Val(t))
		default:
			return t
		}
	}
}
