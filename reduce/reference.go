package reduce

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/parse"
)

// REF itself is the Entry instruction in run. These two rules free a recursive
// reference from its guard: see Note [Guards] in package sharing.

// refNum frees a reference whose switch has its number:
//
//	unfold(n, @f)
//	------------- REF-NUM
//	@f
func (x *extended) refNum(frame uint64) Status {
	if !x.Fire(ic32.RefNum) {
		return Paused
	}
	return x.give(x.words(frame)[1])
}

// refSup frees one whose switch is superposed, while no switch has been found stuck:
//
//	unfold(&L{m,n}, @f)
//	------------------- REF-SUP
//	@f
func (x *extended) refSup(frame uint64) Status {
	if !x.Fire(ic32.RefSup) {
		return Paused
	}
	return x.give(x.words(frame)[1])
}

// isSwitchNumber reports whether the cell on top of the spine holds t for a switch and
// its guards, and the switch is reading it. In .ic, only guards have operators.
func (x *extended) isSwitchNumber(t uint64) bool {
	reader := x.Stack[x.Top-2]
	return is(t, ic32.Op) && x.program.Tree.Syntax == parse.IC && (is(reader, ic32.Swi) || is(reader, ic32.Ret))
}

// takeStuckNumber is READ for such a cell. The guards need only know that the term is
// stuck, so they get a name, and no function inside the term is copied.
// The switch gets the operand alone, or a copy of it would later pass for such a cell's reader.
func (x *extended) takeStuckNumber(frame, t uint64) Status {
	if !x.Fire(ic32.Read) {
		return Paused
	}
	x.publish(ic32.Val(frame), ic32.MakeExt(ic32.Name, ic32.Fresh, 0)|subBit)
	x.wrapFirstWord(t, holeWord)
	return x.give(x.words(t)[0])
}
