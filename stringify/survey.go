package stringify

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/grow"
)

// place is a word yet to be surveyed, and the number of lambdas around it.
type place struct {
	word  uint64
	depth uint32
}

// noteOf is what the survey found of a variable's binder.
func (p *Printer) noteOf(variable uint64) *note {
	if !p.surveyed {
		p.survey()
	}
	return p.nodes.at(ic32.Val(variable))
}

// survey notes the binders in the scope, and lists its floating dups and lets:
// those of its root from left to right, then those found in their values.
func (p *Printer) survey() {
	p.surveyed = true
	p.nodes.reset()
	p.surveyTerm(p.root)
	for i := 0; i < len(p.floating); i++ {
		p.surveyTerm(p.view.At(ic32.Val(p.floating[i])))
	}
}

func (p *Printer) surveyTerm(root uint64) {
	stack := append(p.unsurveyed[:0], place{word: root})
	for len(stack) > 0 {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		t := p.resolve(next.word)
		kind := ic32.KindOf(t)
		if floaters.Has(kind) {
			if p.firstVisit(t) {
				p.floating = append(p.floating, t)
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
		for i := arity; i > 0; i-- {
			if word := p.word(t, i-1); !atomic.Has(ic32.KindOf(word)) {
				stack = grow.Push(stack, place{word, next.depth})
			}
		}
	}
	p.unsurveyed = stack
}

func (p *Printer) firstVisit(t uint64) bool {
	node := p.nodes.at(ic32.Val(t))
	first := !node.surveyed
	node.surveyed = true
	return first
}
