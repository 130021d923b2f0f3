package sharing

import (
	"slices"
	"sync"

	"github.com/ic/ic/parse"
)

// choice is how each class is copied. The slices are by class, and nil if no
// function is ever copied.
type choice struct {
	*analysis
	// reasons says why a class's repeated variables are copied as they are.
	reasons []Reason
	// entered classes follow the rules: every dup enters their functions.
	entered []bool
	// unsafe classes have no levels, or are copied along with one that has none.
	unsafe []bool
	// unscoped marks the nodes that bind a variable which is used outside them.
	unscoped []bool
	// touched is by vertex. A function that is neither touched nor held follows the
	// rules, as it would in a program that repeats nothing.
	touched func() []bool
}

func (a *analysis) choose(onlyClosures bool) *choice {
	c := &choice{analysis: a}
	if a.found.escapes {
		c.unscoped = a.unscopedTerms()
	}
	if !a.copiesFunctions() {
		return c
	}
	c.reasons, c.unsafe = table[Reason](a.tree, a.classes()), table[bool](a.tree, a.classes())
	written := c.copiedAsWritten()
	c.touched = sync.OnceValue(c.findTouched)
	c.findFusing(onlyClosures)
	c.enter(written)
	if slices.ContainsFunc(a.functions, func(id parse.NodeID) bool { return c.held()[c.ofNode(id)] && c.mayBeReal(id) }) {
		c.checkLevels(written)
	}
	for _, id := range a.functions {
		if c.isUnscoped(id) {
			c.reasons[c.ofNode(id)] = Unscoped
		}
	}
	return c
}

// copiedAsWritten marks the classes of the functions that a written dup copies and
// no variable repeats. They follow the rules, since that is what was asked for.
func (c *choice) copiedAsWritten() []bool {
	written := table[bool](c.tree, c.classes())
	if len(c.found.dups) == 0 {
		return written
	}
	for _, id := range c.found.dups {
		written[c.copiedBy(id)] = true
	}
	c.fieldsOf.Spread(written)
	for class := range c.classes() {
		_, _, isFunction := c.signature(class)
		written[class] = written[class] && isFunction && !c.held()[class]
	}
	return written
}

// findFusing gives the reason Fuses to the classes that should have dups.
func (c *choice) findFusing(onlyClosures bool) {
	candidates := table[bool](c.tree, c.classes())
	for class := range c.classes() {
		switch {
		case onlyClosures:
			c.reasons[class] = Asked
		case !c.held()[class] || !c.higher[class] || c.compositions().calls[class] == 0:
		case c.compositions().calls[class] < manyCalls:
			c.reasons[class] = Shallow
		default:
			candidates[class] = true
		}
	}
	// deny takes some candidates away, for a reason.
	deny := func(find func() []bool, reason Reason) {
		if !slices.Contains(candidates, true) {
			return
		}
		for class, denied := range find()[:c.classes()] {
			if denied && candidates[class] {
				c.reasons[class], candidates[class] = reason, false
			}
		}
	}
	deny(c.irregular, Irregular)
	deny(func() []bool { return c.growing(candidates) }, Grows)
	for class, fuses := range candidates {
		if fuses {
			c.reasons[class] = Fuses
		}
	}
}

// enter lets dups enter the classes that fuse or are copied as written, and the
// functions that those take and give.
func (c *choice) enter(written []bool) {
	c.entered = table[bool](c.tree, c.classes())
	for class, reason := range c.reasons {
		c.entered[class] = written[class] || reason == Fuses
	}
	if slices.Contains(c.entered, true) {
		c.parts().Spread(c.entered)
	}
	for class, unsafe := range c.unsafe {
		c.entered[class] = c.entered[class] && !(unsafe && c.held()[class])
	}
}

// isUnscoped reports whether a function is a lambda that can be no closure.
func (c *choice) isUnscoped(id parse.NodeID) bool {
	return c.unscoped != nil && c.unscoped[id] && c.tree.Nodes[id].Kind == parse.Lam
}

// mayBeReal reports whether a function may come to be a real lambda, and has to do
// with a repeated variable.
func (c *choice) mayBeReal(id parse.NodeID) bool {
	return c.tree.Nodes[id].Kind == parse.Lam && (c.isUnscoped(id) || c.copying(id).enters != 0) &&
		(c.held()[c.ofNode(id)] || c.touched()[c.term(id)])
}

// findTouched marks what may run or hold the use of a repeated variable.
func (c *choice) findTouched() []bool {
	touched := table[bool](c.tree, c.vertices())
	for _, id := range c.found.order {
		node := &c.tree.Nodes[id]
		touched[c.term(id)] = node.Kind == parse.Var && c.tree.Binders[node.Index].Uses > 1
	}
	c.runs().Reversed().Spread(touched)
	return touched
}

// checkLevels takes dups from the classes for which they may be wrong.
//
// Some functions are real lambdas even so: those that a written dup copies, and
// those whose variable may escape. If such a one has no level, the dups that it
// runs may come to copy themselves, so the classes that they copy lose them too.
func (c *choice) checkLevels(written []bool) {
	real := table[bool](c.tree, c.classes())
	for _, id := range c.functions {
		real[c.ofNode(id)] = real[c.ofNode(id)] || c.mayBeReal(id)
	}
	wanted := c.entered
	c.unsafe = c.withoutLevels(real)
	c.enter(written)

	copiedAlong := table[bool](c.tree, c.vertices())
	for _, id := range c.functions {
		class := c.ofNode(id)
		isCopied := c.held()[class] || c.dupped(class) != 0
		copiedAlong[c.term(id)] = c.unsafe[class] && c.mayBeReal(id) || isCopied && c.isUnscoped(id)
	}
	if slices.Contains(copiedAlong, true) {
		c.runs().Spread(copiedAlong)
		for _, id := range c.found.order {
			if node := &c.tree.Nodes[id]; copiedAlong[c.term(id)] && node.Kind == parse.Var && c.tree.Binders[node.Index].Uses > 1 {
				copiedAlong[c.ofNode(id)] = true
			}
		}
		c.holds().Spread(copiedAlong)
		for class := range c.classes() {
			c.unsafe[class] = c.unsafe[class] || copiedAlong[class]
		}
		c.enter(written)
	}

	// A function cannot fuse unless dups also enter what it takes and gives.
	cannotFuse := table[bool](c.tree, c.classes())
	for class := range c.classes() {
		cannotFuse[class] = c.unsafe[class] && c.held()[class] && wanted[class]
	}
	c.parts().Reversed().Spread(cannotFuse)
	for class, reason := range c.reasons {
		if c.unsafe[class] && cannotFuse[class] && wanted[class] && reason != Asked {
			c.reasons[class] = NoLevel
		} else if reason == Fuses && cannotFuse[class] {
			c.reasons[class] = PartHasNoLevel
		}
	}
	c.enter(written)
}

func (c *choice) copying(lambda parse.NodeID) Copying {
	if c.entered == nil {
		return Copying{}
	}
	class := c.ofNode(lambda)
	if c.entered[class] {
		return byRules
	}
	if c.dupped(class) != 0 && !c.held()[class] && !c.touched()[c.term(lambda)] {
		return Copying{enters: c.dupped(class)}
	}
	conflicts := c.conflicts(lambda)
	return Copying{enters: conflicts, keepsSides: conflicts != 0 && c.unsafe[class] && c.held()[class]}
}

// follow writes a choice into the plan.
func (p *Plan) follow(c *choice) {
	tree, packed := p.Tree, map[parse.NodeID]bool{}
	for id := range tree.Preorder(c.found.deep...) {
		if first, end := tree.Nodes[id].Binds(); first < end {
			store(tree, &packed, id, true)
		}
	}
	for _, id := range c.functions {
		f := function{Copying: c.copying(id), unscoped: c.unscoped != nil && c.unscoped[id]}
		f.real = c.isUnscoped(id) || f.Copying == byRules && !c.held()[c.ofNode(id)] && !packed[id]
		if packed[id] && c.entered != nil && f.Copying != byRules {
			// A record must stay where the code expects it, so no dup copies its closure whole.
			f.Copying = Copying{enters: allLabels, fuses: true, keepsSides: true}
		}
		if f != (function{}) && tree.Nodes[id].Kind == parse.Lam {
			store(tree, &p.functions, id, f)
		}
	}
	if !p.Repeats {
		// Only ~> shares, and it does so by dups. Around a variable out of scope that shows.
		for root := range c.found.unscopedRoots {
			for id := range tree.Preorder(root) {
				if tree.Nodes[id].Kind == parse.Lam {
					store(tree, &p.functions, id, function{Copying: byRules, real: true})
				}
			}
		}
	}
	for _, binder := range c.found.repeated {
		// A record shares its fields through cells.
		if c.reasons != nil && c.reasons[c.ofBinder(binder)] == Fuses && !packed[c.scopes().binder[binder]] {
			store(tree, &p.copyLabels, binder, p.Labels)
			p.Labels++
		}
	}
}
