package reduce

import "github.com/ic/ic/ic32"

// The hot loops test wide words with these. They use only shifts and 32-bit masks,
// because Go keeps reloading a 64-bit constant that a large loop uses twice.

// kindMask leaves the class and the kind of a word's upper half.
const kindMask = 7<<29 | 31

func locOf(t uint64) ic32.Loc { return ic32.Loc(uint32(t)) }

// is reports whether t has a kind, which must be below Sup.
func is(t uint64, kind ic32.Kind) bool { return uint32(t>>32)&kindMask == uint32(kind) }

// isEither is is, for a Ctr or a Clo and its shared kind.
func isEither(t uint64, kind ic32.Kind) bool { return uint32(t>>32)&(kindMask&^1) == uint32(kind) }

func isData(t uint64) bool { return isNumber(t) || isEither(t, ic32.Ctr) }

func isSup(t uint64) bool { return t>>61 == 1 }

func isDup(t uint64) bool { return t>>62 == 1 }

func isSub(word uint64) bool { return int64(word) < 0 }

// isReturn reports whether a frame leads back into compiled code. Its ext is the
// number of slots that lie under it, and its val indexes the instruction.
func isReturn(frame uint64) bool { return is(frame, ic32.Ret) }

// hasLeftOperand reports whether frame is arithmetic that waits for its right operand.
func hasLeftOperand(frame uint64) bool {
	return is(frame, ic32.Op) && uint32(frame>>37)-ic32.Swapped <= uint32(ic32.Ge)
}

// wantsOtherOperand reports whether frame is an operator that needs both of its
// operands, and t is a first one that it can use.
func wantsOtherOperand(frame, t uint64) bool {
	ext := frame >> 37
	return is(frame, ic32.Op) && (ext <= uint64(ic32.Ge) && isNumber(t) || ext == uint64(ic32.Equal) && isEither(t, ic32.Ctr))
}
