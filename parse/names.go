package parse

import (
	"hash/maphash"

	"github.com/ic/ic/internal/limit"
)

// nameTable finds a name's index from its spelling. With a Go map in its place,
// a program of a million names spends most of its time rehashing strings.
type nameTable struct {
	seed maphash.Seed
	// slots is open-addressed and at most half full. Its length is a power of two.
	slots []nameSlot
	used  int
	// recent holds the last name seen with each cheap digest. Most uses of a name
	// come soon after another, and so need no hashing.
	recent [256]int32
}

type nameSlot struct {
	hash uint32 // 0 if the slot is free
	name int32
}

func newNameTable() nameTable {
	return nameTable{seed: maphash.MakeSeed(), slots: make([]nameSlot, 16)}
}

// find returns the slot that holds a spelling, or else the free one that should.
func (n *nameTable) find(spelling string, names []string) (slot *nameSlot, hash uint32) {
	hash = uint32(maphash.String(n.seed, spelling)) | 1<<31
	for i := hash; ; i++ {
		slot = n.slot(i)
		if slot.hash == 0 || slot.hash == hash && names[slot.name] == spelling {
			return slot, hash
		}
	}
}

func (n *nameTable) slot(i uint32) *nameSlot { return &n.slots[i&uint32(len(n.slots)-1)] }

// fill stores an entry in the free slot that find returned.
func (n *nameTable) fill(budget *limit.Budget, slot *nameSlot, entry nameSlot) {
	*slot = entry
	if n.used++; 2*n.used <= len(n.slots) {
		return
	}
	old := n.slots
	n.slots = limit.Make[nameSlot](budget, 2*len(old))
	for at, entry := range old {
		if at%(1<<16) == 0 {
			budget.Poll()
		}
		if entry.hash == 0 {
			continue
		}
		i := entry.hash
		for n.slot(i).hash != 0 {
			i++
		}
		*n.slot(i) = entry
	}
}

// intern is the index of a spelling in Tree.Names, which gains it if it is new.
func (p *parser) intern(spelling string) int32 {
	recent := &p.names.recent[digest(spelling)]
	if int(*recent) < len(p.tree.Names) && p.tree.Names[*recent] == spelling {
		return *recent
	}
	slot, hash := p.names.find(spelling, p.tree.Names)
	if *recent = slot.name; slot.hash == 0 {
		*recent = p.newName(spelling)
		p.names.fill(p.tree.Budget, slot, nameSlot{hash, *recent})
	}
	return *recent
}

func digest(spelling string) byte {
	if spelling == "" {
		return 0
	}
	return spelling[0]*31 + spelling[len(spelling)-1] + byte(len(spelling))
}
