package reduce

import "github.com/ic/ic/ic32"

// The hot loops test wide words with these. They use only shifts and 32-bit masks,
// because Go keeps reloading a 64-bit constant that a large loop uses twice.

// The wide words and bits that the extended rules use most.
const (
	subBit   uint64 = 1 << 63
	sideBit  uint64 = 1 << 61
	appHead         = uint64(ic32.App) << 32
	numHead         = uint64(ic32.Num) << 32
	eraWord         = uint64(ic32.Era) << 32
	holeWord        = uint64(ic32.Tmp) << 32
	// sharedBit turns a Ctr or a Clo into its shared kind.
	sharedBit = uint64(ic32.CtrShared-ic32.Ctr) << 32
)

const sharedNodes ic32.Kinds = 1<<ic32.CtrShared | 1<<ic32.CloShared

func number(n uint32) uint64 { return numHead | uint64(n) }

func isNumber(t uint64) bool { return t>>32 == uint64(ic32.Num) }

func copyable(t uint64) bool { return ic32.Copyable.Holds(t) }

// mayBeSubstituted reports whether t's cell may hold a substitution.
func mayBeSubstituted(t uint64) bool {
	return t>>62 == 1 || t>>32 == uint64(ic32.Var) || t>>32 == uint64(ic32.Cell)
}

const (
	constructors ic32.Kinds = 1<<ic32.Ctr | 1<<ic32.CtrShared
	closures     ic32.Kinds = 1<<ic32.Clo | 1<<ic32.CloShared
	functions               = 1<<ic32.Lam | closures
)

// swappedBit is ic32.Swapped, in its place in a word.
const swappedBit = uint64(ic32.Swapped) << ic32.ExtShift

// kindMask leaves the class and the kind of a word's upper half.
const kindMask = 7<<29 | 1<<ic32.KindBits - 1

func locOf(t uint64) ic32.Loc { return ic32.Loc(uint32(t)) }

// is reports whether t has a kind, which must be below Sup.
func is(t uint64, kind ic32.Kind) bool { return uint32(t>>32)&kindMask == uint32(kind) }

// isCtr reports whether t is a Ctr or a CtrShared.
func isCtr(t uint64) bool { return uint32(t>>32)&(kindMask&^1) == uint32(ic32.Ctr) }

func isData(t uint64) bool { return isNumber(t) || isCtr(t) }

func isSup(t uint64) bool { return t>>61 == 1 }

func isDup(t uint64) bool { return t>>62 == 1 }

func isSub(word uint64) bool { return int64(word) < 0 }

// isReturn reports whether a frame leads back into compiled code. Its ext is the
// number of slots that lie under it, and its val indexes the instruction.
func isReturn(frame uint64) bool { return is(frame, ic32.Ret) }

// hasLeftOperand reports whether frame is arithmetic that waits for its right operand.
func hasLeftOperand(frame uint64) bool {
	return is(frame, ic32.Op) && uint32(frame>>ic32.ExtShift)-ic32.Swapped <= uint32(ic32.LastNumeric)
}

// wantsOtherOperand reports whether frame is an operator that needs both of its
// operands, and t is a first one that it can use.
func wantsOtherOperand(frame, t uint64) bool {
	ext := frame >> ic32.ExtShift
	return is(frame, ic32.Op) && (ext <= uint64(ic32.LastNumeric) && isNumber(t) || ext == uint64(ic32.Equal) && isCtr(t))
}

// isComparing reports whether frame is a === that has its first operand.
func isComparing(frame uint64) bool {
	return uint32(frame>>32) == uint32(ic32.Op)|uint32(ic32.Equal|ic32.Swapped)<<ic32.KindBits
}

func isNumeric(t uint64) bool { return is(t, ic32.Op) && ic32.OperatorOf(t) <= ic32.LastNumeric }

func isSecondPhase(frame uint64, kind ic32.Kind) bool {
	return is(frame, kind) && frame&swappedBit != 0
}

// isAtomic reports whether a dup of t would give t on both sides.
func (x *extended) isAtomic(t uint64) bool {
	return ic32.Atomic.Holds(t) || is(t, ic32.CtrShared) && locOf(t) < x.Static
}

// words is the node that t points to.
func (x *extended) words(t uint64) []uint64 {
	return x.Words[ic32.Val(t):][:ic32.Size(t, x.Shapes)]
}
