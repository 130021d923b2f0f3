package ic32

// Kind says what a term is. Each has a row in the table below, from which
// the collector, the printer, the tracer and the copiers learn its size and children.
type Kind uint8

// The kinds of both widths, numbered as in the spec. Brackets show the node that
// a term's val points to.
const (
	Var Kind = iota // points to its lambda's node, or to the substitution left there
	Lam             // [body]; ext is 0, or a shape that has its label
	App             // [function, argument]; ext is 0, or a shape that has its label
	Era
	Num
	Suc // [number]
	Swi // [number, zero, successor]
	Tmp // [term, reason, note]: a term that is waiting. With a val of 0 it is a [Hole]
)

// The kinds of IC64 alone. A shape is an entry in the program's table of
// constructors, matches and code.
const (
	Ctr       Kind = iota + 8 // [fields...]; ext is the shape
	CtrShared                 // a Ctr whose fields may all be copied
	Clo                       // [captured...]: a lambda not yet built; ext is the shape
	CloShared                 // a Clo whose captured terms may all be copied
	Call                      // [arguments...]: a reference, or code yet to run; ext is the shape
	Cell                      // [term]: a value with many readers, a substitution once reduced
	Mat                       // [handlers..., default]; ext is the shape. Without patterns it is λ{f}
	Case                      // [argument, Mat]: a match applied
	Op                        // [left, right]; ext is the Operator. With Swapped, [right, left]
	DynSup                    // [label, left, right]; ext is a shape that says where it was written
	DynDup                    // [label, value, λx₀.λx₁.body]; ext as for DynSup
	Inc                       // [term]: ↑
	Red                       // [name, body]: ~>
	RedApp                    // [body, name, argument]: a Red applied. With Swapped, [argument, name, Mat]
	Name                      // a constant; val indexes the names, unless ext is Fresh
	Any                       // the wildcard
	Dry                       // [function, argument]: an application that never reduces
	Atom                      // the variable of a Bound; points to the cell that its lambda had
	Bound                     // [body, Atom]: a lambda of the result, which is never applied
	Done                      // [term]: collapsed already, and shared between results
	Prim                      // [operand, ...]: a host function's call; ext is the shape
	Unfold                    // [guard, reference]: the reference, once the guard is a number; ext is its shape
	Ret                       // on the spine only: val is where compiled code resumes, ext the number of words it saved
)

// The kinds that have a class of their own, and a label. The numbers before them are free.
const (
	Sup  Kind = iota + 61 // [left, right]
	Dup0                  // [value], or the substitution that Dup1 left there
	Dup1                  // [value], or the substitution that Dup0 left there
)

const (
	// Swapped, in the ext of an Op or RedApp, says that the node's first strict
	// operand is a value, and has made way for the second.
	Swapped = 1 << 5
	// Fresh is the ext of a Name made to compare two functions.
	Fresh = 1
)

// kindRow describes one kind.
type kindRow struct {
	// name is the kind as the names of rules spell it.
	name string
	// size is the number of words in the node, and children how many of them are
	// parts of the term. Either may be byShape.
	size, children uint8
	traits         traits
	// order gives the word of each child, as written, if that is not its index.
	// swapped replaces it in a node whose ext has [Swapped].
	order, swapped []Loc
}

const byShape = 255

// traits say which of the sets below a kind is in.
type traits uint8

const (
	value traits = 1 << iota
	eliminator
	inert
	variable
	floating
	copyable
	atomic
)

var kindTable = [64]kindRow{
	Var:       {name: "VAR", size: 1, traits: variable},
	Lam:       {name: "LAM", size: 1, children: 1, traits: value},
	App:       {name: "APP", size: 2, children: 2, traits: eliminator},
	Era:       {name: "ERA", traits: value | copyable | atomic},
	Num:       {name: "NUM", traits: value | copyable | atomic},
	Suc:       {name: "SUC", size: 1, children: 1, traits: eliminator},
	Swi:       {name: "SWI", size: 3, children: 3, traits: eliminator},
	Tmp:       {name: "TMP", size: 3},
	Ctr:       {name: "CTR", size: byShape, children: byShape, traits: value},
	CtrShared: {name: "CTR", size: byShape, children: byShape, traits: value | copyable},
	Clo:       {name: "CLO", size: byShape, traits: value},
	CloShared: {name: "CLO", size: byShape, traits: value | copyable},
	Call:      {name: "REF", size: byShape, children: byShape},
	Cell:      {name: "CELL", size: 1, traits: variable | floating | copyable},
	Mat:       {name: "MAT", size: byShape, children: byShape, traits: value},
	Case:      {name: "MAT", size: 2, children: 2, traits: eliminator, order: []Loc{1, 0}},
	Op:        {name: "OP2", size: 2, children: 2, traits: eliminator, swapped: []Loc{1, 0}},
	DynSup:    {name: "DSU", size: 3, children: 3, traits: eliminator},
	DynDup:    {name: "DDU", size: 3, children: 3, traits: eliminator},
	Inc:       {name: "INC", size: 1, children: 1, traits: value},
	Red:       {name: "RED", size: 2, children: 2, traits: value},
	RedApp:    {name: "APP-RED", size: 3, children: 3, traits: eliminator, order: []Loc{1, 0, 2}, swapped: []Loc{1, 2, 0}},
	Name:      {name: "NAM", traits: inert | copyable | atomic},
	Any:       {name: "ANY", traits: value | copyable | atomic},
	Dry:       {name: "DRY", size: 2, children: 2, traits: inert},
	Atom:      {name: "VAR", size: 1, traits: inert | variable | copyable | atomic},
	Bound:     {name: "LAM", size: 2, children: 1, traits: value},
	Done:      {name: "DONE", size: 1, traits: value | copyable | atomic},
	Prim:      {name: "PRI", size: byShape, children: 1, traits: eliminator},
	Unfold:    {name: "REF", size: 2, traits: eliminator},
	Ret:       {name: "RET"},
	Sup:       {name: "SUP", size: 2, children: 2, traits: value},
	Dup0:      {name: "DUP", size: 1, traits: variable | floating},
	Dup1:      {name: "DUP", size: 1, traits: variable | floating},
}

// The sets of kinds that the table defines.
var (
	// Values are in weak head normal form, and rules may act on them.
	Values = kindsWith(value)
	// Eliminators cannot reduce until their first word is a value.
	Eliminators = kindsWith(eliminator)
	// Inert kinds are stuck for good, whatever they hold.
	Inert = kindsWith(inert)
	// Variables point to their binder's cell, which is no part of them.
	Variables = kindsWith(variable)
	// Floating are the variables whose binder stands apart from the term, and holds a
	// value that the first reader reduces for all.
	Floating = kindsWith(floating)
	// Copyable kinds have words that may stand in many places at once.
	Copyable = kindsWith(copyable)
	// Atomic kinds are copied by a dup as they are.
	Atomic = kindsWith(atomic)
	// Immediate kinds have no node, so their val is no location.
	Immediate = kindsWhere(func(row *kindRow) bool { return row.name != "" && row.size == 0 })
	// reordered kinds may keep their children in another order than the written one.
	reordered = kindsWhere(func(row *kindRow) bool { return row.order != nil || row.swapped != nil })
)

// The hot paths read these columns of the table from arrays of their own.
var (
	sizes       = column(func(row *kindRow) uint8 { return row.size })
	childCounts = column(func(row *kindRow) uint8 { return row.children })
)

func column(of func(*kindRow) uint8) (values [64]uint8) {
	for kind := range kindTable {
		values[kind] = of(&kindTable[kind])
	}
	return values
}

// Kinds is a set of kinds.
type Kinds uint64

func kindsWith(trait traits) Kinds {
	return kindsWhere(func(row *kindRow) bool { return row.traits&trait != 0 })
}

func kindsWhere(holds func(*kindRow) bool) (set Kinds) {
	for kind := range kindTable {
		set |= Kinds(Truth(holds(&kindTable[kind]))) << kind
	}
	return set
}

// Has reports whether the set holds kind.
func (set Kinds) Has(kind Kind) bool { return set>>(kind&63)&1 != 0 }

// Holds is Has for the kind of a wide term, but is false for the kinds from Sup on.
func (set Kinds) Holds(t uint64) bool { return t>>61 == 0 && set>>(t>>32&63)&1 != 0 }

// String is the kind as the names of rules spell it, or "" for a tag that is free.
func (k Kind) String() string { return kindTable[k&63].name }

// Size is the number of words in the node of a term of this kind, whose ext is given.
func (k Kind) Size(ext uint32, shapes []Shape) Loc {
	if size := sizes[k&63]; size != byShape {
		return Loc(size)
	}
	return Loc(shapes[ext].Size)
}

// Size is the number of words in the node that a wide term points to.
func Size(t uint64, shapes []Shape) Loc {
	if class := t >> 61; class != 0 {
		return Loc(sizes[uint64(Sup)-1+class])
	}
	return Kind(t>>32&63).Size(uint32(t>>ExtShift), shapes)
}

// Children is the number of terms that are written inside a wide term. A variable
// has none, nor has a node that only the reducer can read, such as a closure.
func Children(t uint64, shapes []Shape) Loc {
	if children := childCounts[KindOf(t)&63]; children != byShape {
		return Loc(children)
	}
	return Loc(shapes[t>>ExtShift].Size)
}

// ChildWord says which word of a wide term's node is its nth child as written. The
// two can differ because an eliminator keeps first the word that it waits for.
func ChildWord(t uint64, child Loc) Loc {
	// So as to be inlined, this lets some labelled terms through. Their rows have no order.
	if reordered>>(t>>32&63)&1 == 0 {
		return child
	}
	return reorderedWord(t, child)
}

func reorderedWord(t uint64, child Loc) Loc {
	row := &kindTable[KindOf(t)]
	switch {
	case row.swapped != nil && Ext(t)&Swapped != 0:
		return row.swapped[child]
	case row.order != nil:
		return row.order[child]
	}
	return child
}
