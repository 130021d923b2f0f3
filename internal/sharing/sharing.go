package sharing

import (
	"slices"

	"github.com/ic/ic/parse"
)

// Strategy is how a program copies the functions that it uses more than once.
// Plain data is never copied: its readers share one cell.
type Strategy uint8

const (
	// Affine programs repeat no variable.
	Affine Strategy = iota
	// Dups copy functions, and share the work under their lambdas. The levels
	// that the compiler inferred show that no two labels clash.
	Dups
	// Closures are copied whole, which is always right.
	Closures
	// Manual programs write their own dups or scopes. A repeated function is
	// shorthand for dups with a label of its own.
	Manual
)

// Reason is why a program runs the way it does.
type Reason uint8

const (
	// Unremarkable needs no explaining.
	Unremarkable Reason = iota
	// OnlyData is copied: no function is.
	OnlyData
	// NothingToShare under any lambda that is copied.
	NothingToShare
	// NoLevel fits a variable: its copies would meet each other.
	NoLevel
	// Inspected functions are compared or guarded, which levels do not describe.
	Inspected
	// StuckRecursion may have to be printed.
	StuckRecursion
)

// Decision is the compiler's decision on a program.
type Decision struct {
	Strategy Strategy
	Reason   Reason
	// Binder is a repeated variable that the reason applies to, or -1.
	Binder int32
}

// planSharing chooses the strategy, and reports what [Plan.Scoped] is to.
func (p *Plan) planSharing(found *survey) (scoped bool) {
	types := inferTypes(found)
	hasSups := found.has(parse.Sup, parse.DynSup)
	manual := found.escapes != parse.None || found.labelled != parse.None || found.has(parse.DynDup) ||
		found.has(parse.Dup) && (hasSups || types.dupsFunctions)
	p.dupsShare = !manual
	copied := types.copiedFunctions()
	scoped = found.writesPlainDups() && (!manual || types.staysInScope())
	mayClash := found.guardsMayClash()
	guarded := guardRecursion(found, types)
	p.Ordered = p.Ordered || guarded && mayClash

	switch {
	case len(found.repeated) == 0:
		p.Sharing.Strategy = Affine
	case manual:
		p.Sharing.Strategy = Manual
		p.giveLabels(copied)
	case guarded:
		p.Sharing.Strategy, p.Sharing.Reason = Closures, StuckRecursion
	case len(copied) == 0:
		// Real lambdas let the branches of a superposition share work.
		p.Sharing.Strategy, p.Sharing.Reason = Closures, OnlyData
		if hasSups && !types.inspected {
			p.Sharing.Strategy = Dups
		}
	default:
		p.chooseForFunctions(found, types)
	}
	if len(copied) > 0 && p.Sharing.Binder < 0 {
		p.Sharing.Binder = copied[0]
	}
	if p.Sharing.Strategy == Closures {
		p.packEnvironments(found.roots)
		if hasSups {
			p.findMadeLabels(found)
		}
		return !types.inspected
	}
	return scoped && !guarded && !types.inspected
}

// chooseForFunctions decides on a plain program that repeats a function.
func (p *Plan) chooseForFunctions(found *survey, types *typing) {
	p.Sharing.Strategy = Closures
	if types.inspected {
		p.Sharing.Reason = Inspected
		return
	}
	if !types.sharesWork() {
		p.Sharing.Reason = NothingToShare
		return
	}
	clash := types.findClash()
	if clash >= 0 && len(found.roots) > 1 {
		// One use of a definition may need other levels than the next.
		instances := instantiate(found)
		types = inferTypes(surveyProgram(instances))
		if types.findClash() < 0 {
			p.Tree, p.Roots, clash = instances, types.found.roots, -1
		}
	}
	if clash >= 0 {
		p.Sharing.Reason, p.Sharing.Binder = NoLevel, clash
		return
	}
	p.Sharing.Strategy = Dups
	p.giveLabels(types.copiedFunctions())
}

func (p *Plan) giveLabels(binders []int32) {
	p.copyLabels = make([]uint32, len(p.Tree.Binders))
	for _, binder := range binders {
		p.copyLabels[binder] = p.Labels
		p.Labels++
	}
}

// copiedFunctions is the repeated variables that may hold a function.
func (t *typing) copiedFunctions() []int32 {
	return slices.DeleteFunc(slices.Clone(t.found.repeated), func(binder int32) bool {
		return !t.higher[t.ofBinder(binder)]
	})
}

// sharesWork reports whether some lambda that is copied can do work before it
// has its arguments: if it uses a function from outside, or holds a call that
// does not depend on them.
func (t *typing) sharesWork() bool {
	copied := make([]bool, len(t.parent))
	for _, binder := range t.copiedFunctions() {
		copied[t.ofBinder(binder)] = true
	}
	t.fieldsOf.Spread(copied)

	// A scope is a run of lambdas, with all down to the next one. Depth counts
	// the scopes that are copied.
	tree := t.found.tree
	depth, boundAt := make([]int32, len(tree.Nodes)), make([]int32, len(tree.Binders))
	inRun := make([]bool, len(tree.Nodes))
	order := t.found.order
	// Part of a run may be copied alone, as λx.(f (f x)) is in a Church numeral. That
	// counts only if it repeats a function, so that it composes. copiedAt is the rank
	// of the innermost lambda that is copied.
	copiedAt, rankOf := make([]int32, len(tree.Nodes)), make([]int32, len(tree.Binders))
	for rank, id := range order {
		node := &tree.Nodes[id]
		isFunction := node.Kind == parse.Lam || node.Kind == parse.Mat
		opens := isFunction && !inRun[id] && copied[t.ofNode(id)]
		if opens {
			depth[id]++
		}
		if node.Kind == parse.Lam && copied[t.ofNode(id)] {
			copiedAt[id] = int32(rank)
		}
		for binder, end := node.Binds(); binder < end; binder++ {
			boundAt[binder], rankOf[binder] = depth[id], int32(rank)
		}
		for _, child := range tree.Children(id) {
			depth[child], copiedAt[child], inRun[child] = depth[id], copiedAt[id], opens || isFunction && inRun[id]
		}
		if node.Kind != parse.Var || !t.higher[t.ofBinder(node.Index)] {
			continue
		}
		if boundAt[node.Index] < depth[id] || tree.Binders[node.Index].Uses > 1 && rankOf[node.Index] < copiedAt[id] {
			return true
		}
	}
	// needs is the innermost scope whose variables a term uses, and missing how
	// many arguments it takes before it does anything.
	needs, missing := make([]int32, len(tree.Nodes)), make([]int32, len(tree.Nodes))
	for _, id := range slices.Backward(order) {
		node, children := &tree.Nodes[id], tree.Children(id)
		for _, child := range children {
			needs[id] = max(needs[id], min(needs[child], depth[id]))
		}
		switch node.Kind {
		case parse.Var:
			needs[id] = boundAt[node.Index]
		case parse.Ref:
			missing[id] = leadingArguments(tree, tree.Defs[node.Index].Body)
			if missing[id] == 0 && depth[id] > 0 && tree.Nodes[tree.Defs[node.Index].Body].Count > 0 {
				return true
			}
		case parse.App:
			missing[id] = max(missing[children[0]]-1, 0)
			if missing[id] == 0 && needs[id] < depth[id] {
				return true
			}
		}
	}
	return false
}

// maxArguments is the most that leadingArguments counts.
const maxArguments = 16

// leadingArguments is how many arguments a term takes before it does any work.
func leadingArguments(tree *parse.Tree, id parse.NodeID) (count int32) {
	for ; count < maxArguments && tree.Nodes[id].Kind == parse.Lam; count++ {
		id = tree.Children(id)[0]
	}
	if tree.Nodes[id].Kind == parse.Mat {
		count++
	}
	return count
}
