package reduce

import "github.com/ic/ic/ic32"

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
