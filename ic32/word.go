// Package ic32 defines the term word: the spec's 32-bit layout, and a 64-bit
// twin of the same shape for what does not fit in it.
//
//	IC32   sub:1  class:2  label or kind:3           val:26
//	IC64   sub:1  class:2  label:29 or ext:23 kind:6 val:32
//
// Class 1 is a superposition, and classes 2 and 3 are the two variables of a
// dup; all three carry a label. Class 0 carries a [Kind]. In IC32 the class
// and the three bits below it are exactly the spec's five-bit tag.
//
// Every function is generic over the two widths and folds to a shift and a
// mask, so one reducer serves both.
package ic32

// Word is a term of either width.
type Word interface{ uint32 | uint64 }

// Loc is the index of a word in a heap. No node lives at 0.
type Loc = uint

const (
	// NarrowVals bounds IC32's numbers and locations.
	NarrowVals = 1 << 26
	// NarrowLabels bounds IC32's labels.
	NarrowLabels = 8
	// WrittenLabels bounds the labels that a program writes as numbers.
	WrittenLabels = 1 << 24
	// WideLabels bounds IC64's labels.
	WideLabels = 1 << 28
	// ResultDup, added to a wide dup's label, says that both copies are parts of a
	// result. Such a dup freezes a lambda, rather than superpose its variable.
	ResultDup = WideLabels
	// Exts bounds the ext field.
	Exts = 1 << (29 - KindBits)
	// KindBits is the width of a wide term's kind, and ExtShift where its ext begins.
	KindBits = 6
	ExtShift = 32 + KindBits
)

// None of the functions that the reducer's loop uses may call another. Go inlines
// a generic function that does, but leaves a load and a check of its dictionary
// behind. So they spell the fields out, from ^W(0), the word of all ones:
//
//	26 + ^W(0)>>31&6        the width of val: 26 or 32
//	^W(0)>>6 & 0xFFFFFFFF   the mask of val
//	^W(0)>>n + 1            the nth bit from the top: sub, then the two of the class

// IsWide reports whether W is IC64.
func IsWide[W Word]() bool { return ^W(0)>>31 > 1 }

// MaxVal is the largest number or location that a word holds.
func MaxVal[W Word]() W { return ^W(0) >> 6 & 0xFFFFFFFF }

// SubBit marks the word in a binder's cell as a substitution.
func SubBit[W Word]() W { return ^W(0)>>1 + 1 }

// DupBits is the class of a dup's first variable.
func DupBits[W Word]() W { return ^W(0)>>2 + 1 }

// SupBits is the class of a superposition. Set in a dup's variable, the same
// bit selects the second one.
func SupBits[W Word]() W { return ^W(0)>>3 + 1 }

// IsSub reports whether a cell holds a substitution.
func IsSub[W Word](cell W) bool { return cell > ^W(0)>>1 }

// IsDup reports whether a term is either variable of a dup.
func IsDup[W Word](t W) bool { return t > ^W(0)>>2 }

// Side is 0 for a dup's first variable and 1 for its second.
func Side[W Word](t W) Loc { return Loc(t / (^W(0)>>3 + 1) & 1) }

// Val is the number or location in a word.
func Val[W Word](t W) Loc { return Loc(t & (^W(0) >> 6 & 0xFFFFFFFF)) }

// Head is a word without its val: the same term, yet to be given a node.
func Head[W Word](t W) W { return t &^ (^W(0) >> 6 & 0xFFFFFFFF) }

// Tag is everything above a word's val. It equals the [Kind] for the kinds
// that both widths share, unless the term is labelled.
func Tag[W Word](t W) W { return t >> (26 + ^W(0)>>31&6) }

// LabelBits is the label of a superposition or a dup's variable, left in place.
func LabelBits[W Word](t W) W { return t & (^W(0) >> 3) &^ (^W(0) >> 6 & 0xFFFFFFFF) }

// Label is the label of a superposition or a dup's variable.
func Label[W Word](t W) uint32 { return uint32(Tag(LabelBits(t))) &^ ResultDup }

// IsResultDup reports whether a dup's variable has [ResultDup] in its label.
func IsResultDup[W Word](t W) bool { return uint64(t)>>32&ResultDup != 0 }

// Annihilates reports whether t is a variable of a dup with the label of sup.
func Annihilates[W Word](t, sup W) bool {
	// The side and ResultDup may differ, and the class must.
	return (t^sup)&^(^W(0)>>3+1)>>(26+^W(0)>>31&6)&^ResultDup == (^W(0)>>2+1)>>(26+^W(0)>>31&6)
}

// Applies reports whether t is an application with the label of lambda.
func Applies[W Word](t, lambda W) bool {
	return t>>(26+^W(0)>>31&6)-lambda>>(26+^W(0)>>31&6) == W(App-Lam)
}

// Ext is the field whose meaning a wide term's [Kind] gives.
func Ext[W Word](t W) uint32 { return uint32(uint64(t) >> ExtShift) }

// KindOf is the kind of a term.
func KindOf[W Word](t W) Kind {
	if t > ^W(0)>>3 {
		return Sup - 1 + Kind(t/(^W(0)>>3+1))
	}
	return Kind(t>>(26+^W(0)>>31&6)) & (1<<KindBits - 1)
}

// PlainKind is [KindOf] for a term that has no class.
func PlainKind[W Word](t W) Kind { return Kind(t>>(26+^W(0)>>31&6)) & (1<<KindBits - 1) }

// Make packs a term of a kind below [Sup].
func Make[W Word](kind Kind, val Loc) W { return W(kind)<<(26+^W(0)>>31&6) | W(val) }

// MakeExt packs a wide term of a kind below [Sup].
func MakeExt(kind Kind, ext uint32, val Loc) uint64 {
	return uint64(ext)<<ExtShift | uint64(kind)<<32 | uint64(val)
}

// MakeLabelled packs a term of kind [Sup], [Dup0] or [Dup1].
func MakeLabelled[W Word](kind Kind, label uint32, loc Loc) W {
	return W(kind-Sup+1)*(^W(0)>>3+1) | W(label)<<(26+^W(0)>>31&6) | W(loc)
}

// Hole stands where a term has been taken out to be reduced.
func Hole[W Word]() W { return W(Tmp) << (26 + ^W(0)>>31&6) }

// Convert rewrites a word in another width, where it must fit.
func Convert[To, From Word](t From) To {
	if uint64(^To(0)) == uint64(^From(0)) {
		return To(t)
	}
	const narrowClass, wideClass = 29, 61
	if uint64(^To(0)) > uint64(^From(0)) {
		return To(uint64(t)>>narrowClass<<wideClass | uint64(t)/NarrowVals%NarrowLabels<<32 | uint64(t)%NarrowVals)
	}
	return To(uint64(t)>>wideClass<<narrowClass | uint64(t)>>32%NarrowLabels*NarrowVals | uint64(t)%NarrowVals)
}
