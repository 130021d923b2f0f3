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
	// See Note: paper notation.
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
	p.surveyTerm(p.root)
	for i := 0; i < len(p.floating); i++ {
		p.surveyTerm(p.view.At(ic32.Val(p.floating[i])))
	}
}

func (p *Printer) surveyTerm(root uint64) {
	stack := append(p.unsurveyed[:0], place{word: root})
	watched := 0 // the applications on the stack whose arguments are watched
	for len(stack) > 0 {
		p.Budget.Tick()
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if next.stage != atTerm {
			if p.surveyArgument(next.word, next.stage == beforeArgument); next.stage == afterArgument {
				watched--
			}
			continue
		}
		t := p.resolve(next.word)
		kind := ic32.KindOf(t)
		if watched > 0 && (kind == ic32.Var || kind == ic32.Atom) {
			p.surveyUse(t)
		}
		if ic32.Floating.Has(kind) {
			if p.firstVisit(t) {
				p.floating = limit.Push(p.Budget, p.floating, t)
			}
			continue
		}
		// Whatever is shared lies behind a word that resolves to another.
		arity := p.arity(t)
		if arity == 0 || t != next.word && !p.firstVisit(t) {
			continue
		}
		if lambdas.Has(kind) {
			next.depth++
			p.declare(p.variableOf(t), next.depth)
		}
		if p.appliesOpenEnded(t) {
			watched++
			stack = append(limit.Room(p.Budget, stack, 4),
				place{word: t, stage: afterArgument}, place{word: p.word(t, 1), depth: next.depth},
				place{word: t, stage: beforeArgument}, place{word: p.word(t, 0), depth: next.depth})
			continue
		}
		for i := arity; i > 0; i-- {
			if word := p.word(t, i-1); watched > 0 || !leaves.Has(ic32.KindOf(word)) {
				stack = limit.Push(p.Budget, stack, place{word: word, depth: next.depth})
			}
		}
	}
	p.unsurveyed = stack
}

func (p *Printer) firstVisit(t uint64) bool {
	node := p.nodes.At(p.Budget, ic32.Val(t))
	first := !node.surveyed
	node.surveyed = true
	return first
}
