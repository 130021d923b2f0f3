package heap

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
)

// Cyclic reports whether a term holds itself, other than through a dup. The error is
// that of the budget's end.
func (v *View) Cyclic(budget *limit.Budget, root uint64) (cyclic bool, err error) {
	defer limit.Catch(&err)
	type visit struct {
		loc, end uint32 // the node's first word, and the end of those not yet read
	}
	// These print as a name. A cell prints as its value.
	named := ic32.Variables&^(1<<ic32.Cell) | 1<<ic32.Tmp | 1<<ic32.Unfold
	words := len(v.Narrow) + len(v.Wide)
	seen, onPath := newLocSet(budget, words), newLocSet(budget, words)
	var path []visit
	for roots := []uint64{v.Resolve(root)}; len(roots) > 0 || len(path) > 0; {
		budget.Tick()
		var t uint64
		switch top := len(path) - 1; {
		case top < 0:
			t, roots = roots[len(roots)-1], roots[:len(roots)-1]
		case path[top].end == path[top].loc:
			onPath.flip(ic32.Loc(path[top].loc))
			path = path[:top]
			continue
		default:
			path[top].end--
			t = v.Resolve(v.At(ic32.Loc(path[top].end)))
		}
		switch loc, size := ic32.Val(t), v.Size(t); {
		case ic32.IsDup(t) && !seen.has(loc):
			seen.flip(loc)
			roots = limit.Push(budget, roots, v.Child(t, 0))
		case size == 0 || named.Has(ic32.KindOf(t)):
		case onPath.has(loc):
			return true, nil
		case !seen.has(loc):
			seen.flip(loc)
			onPath.flip(loc)
			path = limit.Push(budget, path, visit{uint32(loc), uint32(loc + size)})
		}
	}
	return false, nil
}

// locSet has a bit for each location.
type locSet []uint64

func newLocSet(budget *limit.Budget, words int) locSet { return limit.Make[uint64](budget, words/64+1) }

func (s locSet) has(loc ic32.Loc) bool { return s[loc/64]>>(loc%64)&1 != 0 }
func (s locSet) flip(loc ic32.Loc)     { s[loc/64] ^= 1 << (loc % 64) }
