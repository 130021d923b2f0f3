package stringify

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/ic/ic/ic32"
)

const (
	letters = "abcdefghijklmnopqrstuvwxyz"
	// longestName is the length of the last name that a uint32 can number.
	longestName = 7
)

// alphabet numbers the names a, b, … z, aa, … from 1, and leaves out those of
// constants. It holds, in order, how many free names come before each constant.
type alphabet []uint64

func newAlphabet(constants []string) alphabet {
	var taken alphabet
	for _, name := range constants {
		if name == "" || len(name) > longestName || strings.Trim(name, letters) != "" {
			continue
		}
		var number uint64
		for _, letter := range name {
			number = number*26 + uint64(letter-'a') + 1
		}
		taken = append(taken, number)
	}
	slices.Sort(taken)
	taken = slices.Compact(taken)
	for i := range taken {
		taken[i] -= uint64(i) + 1
	}
	return taken
}

// appendName spells the n-th free name.
func (a alphabet) appendName(dst []byte, n uint32) []byte {
	skipped := sort.Search(len(a), func(i int) bool { return a[i] >= uint64(n) })
	return appendLetters(dst, n+uint32(skipped), 'a')
}

// appendLetters spells n in the bijective base 26 whose digit 1 is first.
func appendLetters(dst []byte, n uint32, first byte) []byte {
	if n-1 < 26 {
		return append(dst, first+byte(n-1))
	}
	start := len(dst)
	for ; n > 0; n = (n - 1) / 26 {
		dst = append(dst, first+byte((n-1)%26))
	}
	slices.Reverse(dst[start:])
	return dst
}

// namesByDepth reports whether the n-th lambda from the root takes the n-th name.
func (p *Printer) namesByDepth() bool { return p.style.HVM4 && p.style.Collapsed }

// declare notes that a lambda is in the text, for the uses that come before it.
func (p *Printer) declare(variable uint64, depth uint32) {
	binder := p.nodes.At(p.Budget, ic32.Val(variable))
	if !binder.binds && p.namesByDepth() {
		binder.names[0] = depth
	}
	binder.binds = true
	if binder.reach == inReach {
		binder.reach = outOfReach // this is a copy of the λ, and later uses are its own
	}
}

// putBinder writes a lambda's name. A shared lambda gets a new one each time.
func (p *Printer) putBinder(variable uint64, depth uint32) {
	binder := p.noteOf(variable)
	if p.namesByDepth() {
		binder.names[0] = depth
	} else if binder.written {
		binder.names[0] = 0
	}
	binder.written = true
	p.putName(variable, &binder.names[0])
}

// putVariable writes a use of a lambda's variable.
func (p *Printer) putVariable(variable uint64, depth uint32) {
	switch binder := p.noteOf(variable); {
	case !binder.binds && !p.NameUnbound:
		p.put("*")
	case p.namesByDepth() && p.BinderName == nil && binder.names[0] > depth:
		p.put("_") // out of scope, where no lambda is deep enough to bear its name
	default:
		p.putName(variable, &binder.names[0])
	}
}

// putName writes a variable's name, and numbers it if this is its first appearance.
func (p *Printer) putName(variable uint64, number *uint32) {
	if p.BinderName != nil {
		p.put(p.BinderName(variable))
	} else if p.style.HVM4 && ic32.Floating.Has(ic32.KindOf(variable)) {
		p.text = appendLetters(p.text, numbered(number, &p.upperNames), 'A')
	} else {
		p.text = p.alphabet.appendName(p.text, numbered(number, &p.lowerNames))
	}
}

func numbered(number, given *uint32) uint32 {
	if *number == 0 {
		*given++
		*number = *given
	}
	return *number
}

// putFloater writes the name of a variable of a floating dup or let.
func (p *Printer) putFloater(variable uint64) {
	p.putName(variable, &p.noteOf(variable).names[ic32.Side(variable)])
}

func (p *Printer) putConstant(name uint64) {
	if ic32.Ext(name) == ic32.Fresh {
		p.put("_")
		p.putNumber(uint32(name))
	} else {
		p.put(p.style.Names[ic32.Val(name)])
	}
}

// putLabel writes the label of a superposition or a dup.
func (p *Printer) putLabel(t uint64) {
	p.put("&")
	label := ic32.Label(t)
	if first := p.style.FirstMadeLabel; label >= first && first != 0 && p.BinderName == nil {
		label = first + numbered(p.madeLabels.At(p.Budget, ic32.Loc(label-first)), &p.labels) - 1
	}
	if p.style.Label != nil {
		p.put(p.style.Label(label))
	} else {
		p.putNumber(label)
	}
}

// putShapeName writes the name of a definition, constructor or host function.
func (p *Printer) putShapeName(sigil string, t uint64) {
	p.put(sigil)
	p.put(p.shape(t).Name)
}

func (p *Printer) putNumber(n uint32) { p.text = strconv.AppendUint(p.text, uint64(n), 10) }
