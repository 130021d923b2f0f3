package collapse

import "github.com/ic/ic/ic32"

// fire takes the fuel for a rule on a child of t or, if there is none, notes that it is due.
func (c *Collapser) fire(rule ic32.Rule, t uint64, child ic32.Loc) bool {
	if c.r.Fire(rule) {
		return true
	}
	c.redex = ic32.Redex{Rule: rule, Name: rule.Name("", ic32.NodeName(t)), Term: t, Child: child}
	return false
}

// dropRed keeps the body of a ~>, since a result has no use for its name:
//
//	f ~> g
//	------ RED
//	g
func (c *Collapser) dropRed(focus *uint64) bool {
	if !c.fire(ic32.DropRed, *focus, 0) {
		return false
	}
	*focus = c.r.Words[ic32.Val(*focus)+1]
	return true
}

// liftEra erases the parent of the focus, a node T of any kind:
//
//	T{a,*}
//	------ ERA-LAM, ERA-APP, …
//	*
func (c *Collapser) liftEra(parent uint64, child ic32.Loc) bool {
	if !c.fire(ic32.LiftEra, parent, child) {
		return false
	}
	c.forgetWaiting()
	c.r.Ascend()
	*c.r.Focus() = era
	return true
}

// liftSup lifts a superposition out of the parent of the focus, whose words are node:
//
//	T{a,&L{b0,b1},c}
//	---------------- SUP-LAM, SUP-APP, …
//	! &L{a0,a1} = a; ! &L{c0,c1} = c; &L{T{a0,b0,c0},T{a1,b1,c1}}
func (c *Collapser) liftSup(parent uint64, child ic32.Loc, node []uint64) bool {
	if !c.fire(ic32.LiftSup, parent, child) {
		return false
	}
	c.forgetWaiting()
	r, lifted := c.r, int(ic32.ChildWord(parent, child))
	sup, other := node[lifted], r.Alloc(ic32.Loc(len(node)))
	sides, twin := r.Words[ic32.Val(sup):], r.Words[other:]
	for i, t := range node {
		switch kind := ic32.KindOf(t); {
		case i == lifted:
			node[i], twin[i] = sides[0], sides[1]
		case kind == ic32.Sup:
			// As the argument of a stuck match, it will pass through that by the ordinary
			// rules. The dups that they make copy parts of a result too.
			if ic32.KindOf(parent) == ic32.Case && !c.waiting {
				t = ic32.MakeLabelled[uint64](ic32.Sup, ic32.Label(t)|ic32.ResultDup, ic32.Val(t))
			}
			node[i], twin[i] = r.Dup(ic32.Label(sup)|ic32.ResultDup, t)
		case c.waiting && kind != ic32.Atom:
			node[i], twin[i] = r.Dup(ic32.Label(sup), t)
		case ic32.Copyable.Has(kind):
			twin[i] = t
		default:
			// A finished term will not change, so both sides can have the one.
			node[i] = r.Node(ic32.Make[uint64](ic32.Done, 0), t)
			twin[i] = node[i]
		}
	}
	sides[0], sides[1] = parent, ic32.Head(parent)|uint64(other)
	r.Ascend()
	*r.Focus() = sup
	return true
}
