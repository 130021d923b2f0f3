package stringify

import (
	"iter"

	"github.com/ic/ic/ic32"
)

// Note [Enclosed λ]. The parser refuses (λa.1 a), because on paper the λ would
// reach to the closing parenthesis and bind the last a. So when a function ends in a λ
// whose variable stands in the argument, the function gets parentheses of its own:
// ((λa.1) a). The same goes for (+λa.1 a) and (λb.λa.1 a).

// reach says whether a λ needs those parentheses.
type reach uint8

const (
	outOfReach reach = iota
	// inReach lasts while the survey reads the argument that follows the λ.
	inReach
	// reached says that the survey met the λ's variable there.
	reached
)

// openEnded kinds are written with nothing after their child.
const openEnded = lambdas | 1<<ic32.Suc

// trailingBinders yields the notes of the λs in which an application's function ends.
func (p *Printer) trailingBinders(app uint64) iter.Seq[*note] {
	return func(yield func(*note) bool) {
		for t := p.child(app, 0); openEnded.Has(ic32.KindOf(t)); t = p.child(t, 0) {
			if lambdas.Has(ic32.KindOf(t)) && !yield(p.noteOf(p.variableOf(t))) {
				return
			}
		}
	}
}

// surveyArgument notes that the survey enters or leaves an application's argument.
func (p *Printer) surveyArgument(app uint64, entering bool) {
	state := outOfReach
	if entering {
		state = inReach
	}
	for binder := range p.trailingBinders(app) {
		if binder.reach != reached {
			binder.reach = state
		}
	}
}

// surveyUse notes a use of a λ's variable.
func (p *Printer) surveyUse(variable uint64) {
	if binder := p.noteOf(variable); binder.reach == inReach {
		binder.reach, p.anyReached = reached, true
	}
}

// enclosesFunction reports whether an application's function needs parentheses.
func (p *Printer) enclosesFunction(app uint64) bool {
	for binder := range p.trailingBinders(app) {
		if binder.reach == reached {
			return true
		}
	}
	return false
}
