package trace

import (
	"slices"
	"strings"

	"github.com/ic/ic/compile"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/code"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/internal/sparse"
	"github.com/ic/ic/parse"
)

// origin says which binder of the source each of a cell's two variables comes from:
// 1 + its index, or 0 if none. It is negated for the copies that DUP-LAM makes.
type origin [2]int32

// held is the names that a cell's variables have been given.
type held struct {
	names [2]*spelling
	seen  uint64 // the last snapshot in which the cell appeared
}

// Note [Names inside closures]. A closure has no lambda in the heap: each snapshot
// builds one anew. So its variables have no lasting cell to hang a name on, and the
// namer matches them with those of the snapshot before: first by stem and place, then
// by stem alone. For example, when a rule moves the closure λx0.x0, the next snapshot
// has an unnamed variable of stem x in a new place, and that inherits x0.

// closureKey is what a closure's variable is matched by.
type closureKey struct {
	stem *stem
	home ic32.Loc
}

// namer gives a variable its name when it is first shown, and frees the name
// once the variable is known to be gone.
type namer struct {
	budget  *limit.Budget
	program *compile.Program
	tree    *parse.Tree
	pool    *namePool // nil until a name is wanted
	stems   []*stem   // by index in the tree's names
	origins sparse.Table[origin]
	held    sparse.Table[held]
	taken   uint64 // the number of snapshots

	// The names of closures' variables in this snapshot, and in the one before.
	current, previous []closureName
	firstByKey        map[closureKey]int // 1 + the index in previous of the first with that key
	mostKeys          int                // that the budget has paid for
	unnamed           []unnamedVariable

	due dueLambda
}

// dueLambda is the lambda that the next step copies or applies, if there is one.
type dueLambda struct {
	work    uint64
	copied  ic32.Loc // in the heap
	applied ic32.Loc // in the last snapshot
}

// closureName is the name of a closure's variable in one snapshot.
type closureName struct {
	closureKey
	name *spelling
	to   ic32.Loc // its cell in the snapshot
	next int      // 1 + the index of the next with the same key, or 0
}

// unnamedVariable is a variable of the current snapshot that has no name yet.
type unnamedVariable struct {
	binding
	stem     *stem
	side     ic32.Loc
	original bool
}

func newNamer(budget *limit.Budget, program *compile.Program) namer {
	return namer{budget: budget, program: program, tree: program.Tree, firstByKey: map[closureKey]int{}}
}

func (n *namer) reset() {
	if n.pool != nil {
		n.pool.reset()
	}
	clear(n.stems)
	n.origins.Reset()
	n.held.Reset()
	n.current, n.due = nil, dueLambda{}
}

func noteOrigins(budget *limit.Budget, origins *sparse.Table[origin], cells []code.NamedCell, base ic32.Loc) {
	for _, cell := range cells {
		if ic32.Variables.Has(ic32.KindOf(cell.Variable)) {
			origins.At(budget, base+ic32.Val(cell.Variable))[ic32.Side(cell.Variable)] = cell.Binder + 1
		}
	}
}

func (n *namer) built(template *code.Template, base ic32.Loc) {
	noteOrigins(n.budget, &n.origins, template.Binders, base)
}

func (n *namer) collected(moved func(ic32.Loc) (ic32.Loc, bool)) {
	n.due.copied = 0
	// Both tables must move, even if the budget ends in one of them.
	defer n.keepHeld(func(loc ic32.Loc, _ held) (ic32.Loc, bool) { return moved(loc) })
	n.origins.Sift(n.budget, func(loc ic32.Loc, _ origin) (ic32.Loc, bool) { return moved(loc) })
}

func (n *namer) keepHeld(move func(ic32.Loc, held) (ic32.Loc, bool)) {
	n.held.Sift(n.budget, func(loc ic32.Loc, h held) (ic32.Loc, bool) {
		to, keep := move(loc, h)
		for _, name := range h.names {
			if !keep && name != nil {
				name.release()
			}
		}
		return to, keep
	})
}

// expect notes what the rule that is due will do to the lambda at the head.
func (n *namer) expect(rule ic32.Rule, c *copier, work uint64) {
	n.due = dueLambda{work: work}
	switch {
	case len(c.trail) == 0:
	case rule == ic32.DupLam:
		n.due.copied = ic32.Val(c.resolve(c.trail[0].Term))
	case rule == ic32.AppLam, rule == ic32.AppLamCommute:
		n.due.applied = ic32.Val(c.headCopy)
	}
}

// follow updates origins and names for the rule that expect saw coming, provided
// that it is the only rule applied since.
func (n *namer) follow(s *source, work uint64) {
	if work != n.due.work+1 {
		return
	}
	// DUP-LAM has substituted the variable by a superposition of its two copies.
	if cell := n.due.copied; cell != 0 {
		binder, pair := n.origins.At(n.budget, cell)[0], ic32.Val(s.at(cell))
		for side := range ic32.Loc(2) {
			n.origins.At(n.budget, ic32.Val(s.at(pair+side)))[0] = min(binder, -binder)
		}
	}
	for i := range n.current {
		if n.current[i].to == n.due.applied {
			n.current[i].stem = nil // APP-LAM has consumed it, so nothing may inherit its name
		}
	}
	n.due = dueLambda{}
}

// name fills names for the term that c has copied. If that is the whole term, the
// names of variables that it lacks are freed.
func (n *namer) name(names [][2]string, c *copier, isWhole bool) [][2]string {
	if n.pool == nil {
		n.stems = limit.Make[*stem](n.budget, len(n.tree.Names))
		n.pool = newNamePool(n.budget, n.tree.Names, n.program.Constants)
	}
	names = limit.Room(n.budget, names[:0], len(c.words))[:len(c.words)]
	n.taken++
	n.unnamed = n.unnamed[:0]
	n.current, n.previous = n.previous[:0], n.current
	for _, b := range c.bound {
		n.budget.Tick()
		if h := n.held.Find(ic32.Val(b.variable)); h != nil && ic32.Val(b.variable) < c.end {
			h.seen = n.taken
			for side, name := range h.names {
				n.spell(names, b, ic32.Loc(side), name)
			}
		} else {
			n.request(b, c)
		}
	}
	// See Note [Names inside closures]. A lambda that was a closure inherits too.
	n.inherit(names, c, func(l closureKey) closureKey { return l })
	n.inherit(names, c, func(l closureKey) closureKey { return closureKey{stem: l.stem} })
	for _, w := range n.unnamed {
		n.budget.Tick()
		n.assign(names, c, w, n.pool.take(w.stem, w.original))
	}
	// Names are freed last, so that no name means two variables in consecutive steps.
	for _, l := range n.previous {
		if l.name != nil {
			l.name.release()
		}
	}
	if isWhole {
		n.keepHeld(func(loc ic32.Loc, h held) (ic32.Loc, bool) { return loc, h.seen == n.taken })
	}
	return names
}

// request lists the variables of a binding as needing names.
func (n *namer) request(b binding, c *copier) {
	origins := &n.origins
	if ic32.Val(b.variable) >= c.end {
		origins = &c.binders
	}
	var from origin
	if known := origins.Find(ic32.Val(b.variable)); known != nil {
		from = *known
	}
	sides, fallback := 1, "v"
	if ic32.IsDup(b.variable) {
		if fallback = "d"; n.tree.Syntax == parse.IC {
			sides = 2
		}
	} else if ic32.KindOf(b.variable) == ic32.Cell {
		fallback = "s"
	}
	for side, binder := range from[:sides] {
		// A dup that has one binder for both sides stands for a repeated variable.
		w := unnamedVariable{b, n.stemOf(max(binder, -binder)), ic32.Loc(side), binder > 0 && from[0] != from[1]}
		if w.stem == nil {
			w.stem, w.original = n.pool.stem(fallback), false
		}
		n.unnamed = limit.Push(n.budget, n.unnamed, w)
	}
}

// stemOf is the stem of a binder, counted from 1, or nil if the source has no name for it.
func (n *namer) stemOf(binder int32) *stem {
	if binder == 0 || n.tree.Binders[binder-1].Name < 0 {
		return nil
	}
	name := n.tree.Binders[binder-1].Name
	if n.stems[name] == nil {
		// The printer adds HVM4's subscripts.
		n.stems[name] = n.pool.stem(strings.TrimSuffix(n.tree.Names[name], "₀"))
	}
	return n.stems[name]
}

// inherit gives each unnamed variable the first earlier name with the same key.
func (n *namer) inherit(names [][2]string, c *copier, key func(closureKey) closureKey) {
	if len(n.previous) == 0 || len(n.unnamed) == 0 {
		return
	}
	clear(n.firstByKey)
	if more := len(n.previous) - n.mostKeys; more > 0 {
		n.budget.Charge(more * mapEntryBytes)
		n.mostKeys += more
	}
	for i, l := range slices.Backward(n.previous) {
		if l.name != nil {
			n.previous[i].next, n.firstByKey[key(l.closureKey)] = n.firstByKey[key(l.closureKey)], i+1
		}
	}
	n.unnamed = slices.DeleteFunc(n.unnamed, func(w unnamedVariable) bool {
		wanted := key(closureKey{w.stem, w.home})
		first := n.firstByKey[wanted]
		if first != 0 {
			l := &n.previous[first-1]
			n.assign(names, c, w, l.name)
			l.name, n.firstByKey[wanted] = nil, l.next
		}
		return first != 0
	})
}

func (n *namer) assign(names [][2]string, c *copier, w unnamedVariable, name *spelling) {
	n.spell(names, w.binding, w.side, name)
	if loc := ic32.Val(w.variable); loc < c.end {
		h := n.held.At(n.budget, loc)
		h.names[w.side], h.seen = name, n.taken
	} else {
		n.current = limit.Push(n.budget, n.current, closureName{closureKey: closureKey{w.stem, w.home}, name: name, to: w.to})
	}
}

// spell records a name in the snapshot. In HVM4's syntax, a dup has only its first side's.
func (n *namer) spell(names [][2]string, b binding, side ic32.Loc, name *spelling) {
	if name == nil {
		return
	}
	if names[b.to][side] = name.text; n.tree.Syntax == parse.HVM4 {
		names[b.to][1] = name.text
	}
}
