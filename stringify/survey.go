package stringify

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
)

// note is what the printer knows of one location in the heap.
type note struct {
	// names holds the number of each variable's name, or 0 if it has none yet.
	// Only a dup has two.
	names    [2]uint32
	surveyed bool // the node here is shared, and the survey has read it
	binds    bool // the binder identified by this location is part of the text
	written  bool // and has been written under its present name
	reach    reach
}

// place is a word yet to be surveyed, and the number of lambdas around it.
type place struct {
	word  uint64
	depth uint32
	stage stage
}

// stage is what the survey does at a place.
type stage uint8

const (
	atTerm stage = iota
	// The word is an application whose argument comes next, or has just been read.
	// See Note [Enclosed λ].
	beforeArgument
	afterArgument
)

// noteOf is what the survey found of a variable's binder.
func (p *Printer) noteOf(variable uint64) *note {
	if !p.surveyed {
		p.survey()
	}
	return p.nodes.At(p.Budget, ic32.Val(variable))
}

// survey notes the binders in the scope, and lists its floating dups and lets:
// those of its root from left to right, then those found in their values.
func (p *Printer) survey() {
	p.surveyed, p.anyReached = true, false
	p.nodes.Reset()
	stack := append(p.unsurveyed[:0], place{word: p.root})
	watched := 0 // the applications on the stack whose arguments are watched
	for floater := 0; len(stack) > 0 || floater < len(p.floating); {
		var next place
		if top := len(stack) - 1; top >= 0 {
			next, stack = stack[top], stack[:top]
		} else {
			next.word = p.view.At(ic32.Val(p.floating[floater]))
			floater++
		}
		if next.stage != atTerm {
			if p.surveyArgument(next.word, next.stage == beforeArgument); next.stage == afterArgument {
				watched--
			}
			continue
		}
		// Follow first children down, and leave the others on the stack.
		for word, t, depth := next.word, p.resolve(next.word), next.depth; ; {
			p.Budget.Tick()
			kind, arity := ic32.KindOf(t), p.arity(t)
			if arity == 0 {
				p.surveyLeaf(t, watched > 0)
				break
			}
			// A shared node is always reached through an indirection, so only then can
			// it have been read before.
			if t != word && !p.firstVisit(t) {
				break
			}
			if lambdas.Has(kind) {
				depth++
				p.declare(p.variableOf(t), depth)
			}
			if len(stack)+int(arity)+1 > cap(stack) {
				stack = limit.Room(p.Budget, stack, int(arity)+1)
			}
			word = p.word(t, 0)
			inner := word
			if indirect.Has(ic32.KindOf(word)) {
				inner = p.resolve(word)
			}
			if applications.Has(kind) && openEnded.Has(ic32.KindOf(inner)) && !p.style.HVM4 {
				watched++
				stack = append(stack, place{word: t, stage: afterArgument},
					place{word: p.word(t, 1), depth: depth}, place{word: t, stage: beforeArgument})
			} else {
				for i := arity - 1; i > 0; i-- {
					if later := p.word(t, i); watched > 0 || !leaves.Has(ic32.KindOf(later)) {
						stack = append(stack, place{word: later, depth: depth})
					}
				}
			}
			if t = inner; watched == 0 && leaves.Has(ic32.KindOf(t)) {
				break
			}
		}
	}
	p.unsurveyed = stack
}

func (p *Printer) surveyLeaf(t uint64, watched bool) {
	switch kind := ic32.KindOf(t); {
	case ic32.Floating.Has(kind):
		if p.firstVisit(t) {
			p.floating = limit.Push(p.Budget, p.floating, t)
		}
	case watched && ic32.Variables.Has(kind):
		p.surveyUse(t)
	}
}

func (p *Printer) firstVisit(t uint64) bool {
	node := p.nodes.At(p.Budget, ic32.Val(t))
	first := !node.surveyed
	node.surveyed = true
	return first
}
