package oracle

import (
	"fmt"

	"github.com/ic/ic/parse"
)

// SameUpToUnfolding reports whether two printed results of an .ic program are
// plain normal forms that differ only in how far its definitions are unfolded.
// Unfolding need not end, so it compares to a little below the deeper of the two.
func (p *Program) SameUpToUnfolding(a, b string, fuel int) (bool, error) {
	const margin = 8
	if a == b {
		return true, nil
	}
	if p.hvm4 {
		return false, fmt.Errorf("%w: HVM4's results hold no definitions", ErrUnsupported)
	}
	var results [2]*term
	for i, text := range []string{a, b} {
		parsed, err := FromSource(parse.Options{Syntax: parse.IC}, p.definitions(show)+text)
		if err != nil {
			return false, err
		}
		if results[i] = parsed.main; !plainNormal(parsed.main) {
			return false, nil
		}
	}
	n := p.normaliser(fuel)
	n.folded = nil
	depth := max(height(results[0]), height(results[1])) + margin
	same := n.sameTo(depth, &thunk{term: results[0]}, &thunk{term: results[1]})
	return same && n.err == nil, n.err
}

func (n *normaliser) sameTo(depth int, left, right *thunk) bool {
	if depth == 0 {
		return true
	}
	a, b := n.force(left), n.force(right)
	return n.spend() && a.with().sameHead(b.with()) &&
		pairwise(a, b, func(left, right *thunk) bool { return n.sameTo(depth-1, left, right) })
}

// plainNormal reports whether t is plain, and has no redex but references.
func plainNormal(t *term) bool {
	normal := true
	t.walk(func(u *term) {
		if u.is(let, sup, dup, era) || u.kind == app && u.kids[0].kind == lam || u.is(suc, swi) && u.kids[0].kind == num {
			normal = false
		}
	})
	return normal
}

func height(t *term) int {
	below := 0
	for _, kid := range t.kids {
		below = max(below, height(kid))
	}
	return below + 1
}
