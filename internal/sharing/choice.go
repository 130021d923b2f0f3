package sharing

import (
	"slices"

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
	// unproven says that a real lambda without levels may have many readers.
	unproven bool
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
	c.findFusing(onlyClosures)
	c.enter(written)
	if slices.Contains(c.reasons, Fuses) || slices.ContainsFunc(a.functions, c.mayBeRealAndHeld) {
		c.checkLevels(written)
		c.enter(written)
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
		if candidates[class] = c.held()[class] && c.composed()[class]; onlyClosures {
			c.reasons[class] = Asked
		}
	}
	if onlyClosures || !slices.Contains(candidates, true) {
		return
	}
	grows, irregular := c.growing(candidates), c.irregular()
	for class, isCandidate := range candidates {
		switch {
		case !isCandidate:
		case grows[class]:
			c.reasons[class] = Grows
		case irregular[class]:
			c.reasons[class] = Irregular
		default:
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

// isRealAsWritten reports whether a lambda can be no closure.
func (c *choice) isRealAsWritten(id parse.NodeID) bool {
	node := &c.tree.Nodes[id]
	return node.Kind == parse.Lam && (node.Value != 0 || c.unscoped != nil && c.unscoped[id])
}

// mayBeReal reports whether a function may come to be a real lambda.
func (c *choice) mayBeReal(id parse.NodeID) bool {
	return c.tree.Nodes[id].Kind == parse.Lam && (c.isRealAsWritten(id) || c.copying(id).enters != 0)
}

func (c *choice) mayBeRealAndHeld(id parse.NodeID) bool {
	return c.held()[c.ofNode(id)] && c.mayBeReal(id)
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
		copiedAlong[c.term(id)] = c.unsafe[class] && c.mayBeReal(id) || isCopied && c.isRealAsWritten(id)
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
	for _, id := range c.functions {
		if class := c.ofNode(id); c.mayBeRealAndHeld(id) && (c.unsafe[class] || c.isRealAsWritten(id)) {
			c.reasons[class], c.unproven = MayEscape, true
		}
	}
}

func (c *choice) copying(lambda parse.NodeID) Copying {
	if c.entered == nil {
		return Copying{}
	}
	class := c.ofNode(lambda)
	if c.entered[class] {
		return byRules
	}
	conflicts := c.conflicts(lambda)
	if conflicts != 0 && c.unsafe[class] && c.held()[class] && c.leaks()[c.term(lambda)]&c.dupped(class) == 0 {
		return Copying{projects: conflicts}
	}
	return Copying{enters: conflicts}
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
		f.real = c.isRealAsWritten(id) || f.Copying == byRules && !c.held()[c.ofNode(id)] && !packed[id]
		if f.fuses = f.fuses || packed[id] && c.entered != nil; f != (function{}) && tree.Nodes[id].Kind == parse.Lam {
			store(tree, &p.functions, id, f)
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
