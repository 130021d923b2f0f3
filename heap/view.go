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

// Cyclic reports whether a term holds itself, other than through a dup.
func (v *View) Cyclic(root uint64) bool {
	type visit struct {
		term uint64
		next ic32.Loc
	}
	const named ic32.Kinds = 1<<ic32.Var | 1<<ic32.Atom | 1<<ic32.Dup0 | 1<<ic32.Dup1 | 1<<ic32.Tmp | 1<<ic32.Unfold
	inside := map[ic32.Loc]bool{} // false once finished
	for roots := []uint64{v.Resolve(root)}; len(roots) > 0; {
		path := []visit{{term: roots[len(roots)-1]}}
		for roots = roots[:len(roots)-1]; len(path) > 0; {
			top := &path[len(path)-1]
			loc, size := ic32.Val(top.term), v.Size(top.term)
			isInside, seen := inside[loc]
			switch {
			case size == 0 || named.Has(ic32.KindOf(top.term)):
				if ic32.IsDup(top.term) && !seen {
					inside[loc], roots = false, append(roots, v.Child(top.term, 0))
				}
			case top.next == 0 && seen:
				if isInside {
					return true
				}
			case top.next < size:
				inside[loc] = true
				top.next++
				path = append(path, visit{term: v.Child(top.term, top.next-1)})
				continue
			default:
				inside[loc] = false
			}
			path = path[:len(path)-1]
		}
	}
	return false
}
