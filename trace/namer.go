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
	"github.com/ic/ic/reduce"
)

// origin is, for each side of a cell, 1 + the source's binder that it comes from,
// or 0. It is negated for the copies that DUP-LAM makes.
type origin [2]int32

// held is the names of a cell's variables.
type held struct {
	names [2]*spelling
	seen  uint64 // the last snapshot that had it
}

// loan is a name given to a variable of an opened closure. Having no cell in the
// heap, that is known in the next snapshot only by its stem and where it stood.
type loan struct {
	stem *stem
	home ic32.Loc
}

// namer gives a variable its name when it is first shown, and takes the name
// back once the variable is known to be gone.
type namer struct {
	budget  *limit.Budget
	program *compile.Program
	tree    *parse.Tree
	stock   *stock  // nil until a name is wanted
	stems   []*stem // by index in the tree's names
	origins sparse.Table[origin]
	held    sparse.Table[held]
	taken   uint64 // the number of snapshots

	lent, returned []lending
	claims         map[loan]int // 1 + the index in returned of the first with that loan
	mostClaims     int          // that the budget has paid for
	wanting        []want

	due outlook
}

// outlook is the lambda that the next step copies or applies, if there is one.
type outlook struct {
	work    uint64
	copied  ic32.Loc // in the heap
	applied ic32.Loc // in the last snapshot
}

type lending struct {
	loan
	name *spelling
	to   ic32.Loc // its cell in the snapshot
	next int      // as in claims
}

// want is a variable of the snapshot in hand that has no name yet.
type want struct {
	binding
	stem     *stem
	side     ic32.Loc
	original bool
}

func newNamer(budget *limit.Budget, program *compile.Program) namer {
	return namer{budget: budget, program: program, tree: program.Tree, claims: map[loan]int{}}
}

func (n *namer) reset() {
	if n.stock != nil {
		n.stock.reset()
	}
	clear(n.stems)
	n.origins.Reset()
	n.held.Reset()
	n.lent, n.due = nil, outlook{}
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
func (n *namer) expect(rule reduce.Rule, c *copier, work uint64) {
	n.due = outlook{work: work}
	if rule.Inner != "LAM" || len(c.trail) == 0 {
		return
	}
	if head := c.resolve(c.trail[0].Term); rule.Outer == "DUP" && ic32.KindOf(head) == ic32.Lam {
		n.due.copied = ic32.Val(head)
	} else if rule.Outer == "APP" {
		n.due.applied = ic32.Val(c.headCopy)
	}
}

// follow acts on what was expected, if just that one rule has been applied since.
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
	for i := range n.lent {
		if n.lent[i].to == n.due.applied {
			n.lent[i].stem = nil // the variable is gone, and has no heir
		}
	}
	n.due = outlook{}
}

// name fills names for the term that c has copied, which may be all there is.
func (n *namer) name(names [][2]string, c *copier, isWhole bool) [][2]string {
	if n.stock == nil {
		n.stems = limit.Make[*stem](n.budget, len(n.tree.Names))
		n.stock = newStock(n.budget, n.tree.Names, n.program.Constants)
	}
	names = limit.Room(n.budget, names[:0], len(c.words))[:len(c.words)]
	n.taken++
	n.wanting = n.wanting[:0]
	n.lent, n.returned = n.returned[:0], n.lent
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
	// A closure that has not moved keeps its names. Those left over pass, in order,
	// to the closures that have, and to the lambdas that closures have become.
	n.reclaim(names, c, func(l loan) loan { return l })
	n.reclaim(names, c, func(l loan) loan { return loan{stem: l.stem} })
	for _, w := range n.wanting {
		n.budget.Tick()
		n.grant(names, c, w, n.stock.take(w.stem, w.original))
	}
	// Names come free only now, so that none passes to a stranger in one step.
	for _, l := range n.returned {
		if l.name != nil {
			l.name.release()
		}
	}
	if isWhole {
		n.keepHeld(func(loc ic32.Loc, h held) (ic32.Loc, bool) { return loc, h.seen == n.taken })
	}
	return names
}

// request lists the variables of a binding as wanting names.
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
		w := want{b, n.stemOf(max(binder, -binder)), ic32.Loc(side), binder > 0 && from[0] != from[1]}
		if w.stem == nil {
			w.stem, w.original = n.stock.stem(fallback), false
		}
		n.wanting = limit.Push(n.budget, n.wanting, w)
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
		n.stems[name] = n.stock.stem(strings.TrimSuffix(n.tree.Names[name], "₀"))
	}
	return n.stems[name]
}

// reclaim gives each wanting variable the first returned name with the same key.
func (n *namer) reclaim(names [][2]string, c *copier, key func(loan) loan) {
	if len(n.returned) == 0 || len(n.wanting) == 0 {
		return
	}
	clear(n.claims)
	if more := len(n.returned) - n.mostClaims; more > 0 {
		n.budget.Charge(more * mapEntryBytes)
		n.mostClaims += more
	}
	for i, l := range slices.Backward(n.returned) {
		if l.name != nil {
			n.returned[i].next, n.claims[key(l.loan)] = n.claims[key(l.loan)], i+1
		}
	}
	n.wanting = slices.DeleteFunc(n.wanting, func(w want) bool {
		wanted := key(loan{w.stem, w.home})
		claim := n.claims[wanted]
		if claim != 0 {
			l := &n.returned[claim-1]
			n.grant(names, c, w, l.name)
			l.name, n.claims[wanted] = nil, l.next
		}
		return claim != 0
	})
}

func (n *namer) grant(names [][2]string, c *copier, w want, name *spelling) {
	n.spell(names, w.binding, w.side, name)
	if loc := ic32.Val(w.variable); loc < c.end {
		h := n.held.At(n.budget, loc)
		h.names[w.side], h.seen = name, n.taken
	} else {
		n.lent = limit.Push(n.budget, n.lent, lending{loan: loan{w.stem, w.home}, name: name, to: w.to})
	}
}

// spell writes a name down. In HVM4's syntax, a dup has only its first side's.
func (n *namer) spell(names [][2]string, b binding, side ic32.Loc, name *spelling) {
	if name == nil {
		return
	}
	if names[b.to][side] = name.text; n.tree.Syntax == parse.HVM4 {
		names[b.to][1] = name.text
	}
}
