package ic32

// Kind says what a term is. Brackets show the node that its val points to.
//
// An eliminator is a node that cannot reduce until its first word is a value.
// A shape is an entry in the program's table of constructors, matches and
// code, which gives the size of the node.
type Kind uint8

// The kinds of both widths, numbered as in the spec.
const (
	Var Kind = iota // points to its lambda's node, or to the substitution left there
	Lam             // [body]; ext is the label
	App             // [function, argument]; ext is the label
	Era
	Num
	Suc // [number]
	Swi // [number, zero, successor]
	// Tmp is a [Hole] if its val is 0. Otherwise it wraps a term that is waiting,
	// such as one known to be stuck, so that nobody walks it twice: [term, blocker, note].
	Tmp
)

// The kinds of IC64 alone.
const (
	Ctr       Kind = iota + 8 // [fields...]; ext is the shape
	CtrShared                 // a Ctr whose fields may all be copied
	Clo                       // [captured...]: a lambda not yet built; ext is the shape
	CloShared                 // a Clo whose captured terms may all be copied
	Half                      // [function, number]: one side of a Clo; the number is label×2 + side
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

// The kinds that have a class of their own, and a label.
const (
	Sup  Kind = iota + 32 // [left, right]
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

// Kinds is a set of kinds.
type Kinds uint64

// Has reports whether the set holds kind.
func (set Kinds) Has(kind Kind) bool { return set>>(kind&63)&1 != 0 }

// Holds is Has for the kind of a wide term, and a set of kinds below Sup.
func (set Kinds) Holds(t uint64) bool { return t < 1<<61 && uint32(set)>>(t>>32&31)&1 != 0 }

const (
	// Shaped are the kinds whose size their shape gives.
	Shaped Kinds = 1<<Ctr | 1<<CtrShared | 1<<Clo | 1<<CloShared | 1<<Call | 1<<Mat | 1<<Prim
	// Eliminators are strict in their first word.
	Eliminators Kinds = 1<<App | 1<<Suc | 1<<Swi | 1<<Case | 1<<Op | 1<<DynSup | 1<<DynDup |
		1<<RedApp | 1<<Prim | 1<<Unfold
	// Copyable are the kinds whose word may stand in many places at once.
	Copyable Kinds = 1<<Era | 1<<Num | 1<<CtrShared | 1<<CloShared | 1<<Cell | 1<<Name | 1<<Any |
		1<<Atom | 1<<Done | 1<<Half
)

var fixedSizes = [64]uint8{
	Var: 1, Lam: 1, App: 2, Suc: 1, Swi: 3, Tmp: 3, Half: 2, Cell: 1, Case: 2, Op: 2,
	DynSup: 3, DynDup: 3, Inc: 1, Red: 2, RedApp: 3, Dry: 2, Atom: 1, Bound: 2, Done: 1,
	Unfold: 2, Sup: 2, Dup0: 1, Dup1: 1,
}

// FixedSize is the number of words in a node of a kind that is not [Shaped].
func (k Kind) FixedSize() Loc { return Loc(fixedSizes[k&63]) }

var kindNames = [...]string{
	Var: "VAR", Lam: "LAM", App: "APP", Era: "ERA", Num: "NUM", Suc: "SUC", Swi: "SWI", Tmp: "TMP",
	Ctr: "CTR", CtrShared: "CTR", Clo: "CLO", CloShared: "CLO", Half: "HALF",
	Call: "REF", Cell: "CELL", Mat: "MAT", Case: "MAT", Op: "OP2", DynSup: "DSU", DynDup: "DDU",
	Inc: "INC", Red: "RED", RedApp: "APP-RED", Name: "NAM", Any: "ANY", Dry: "DRY", Atom: "VAR",
	Bound: "LAM", Done: "DONE", Prim: "PRI", Unfold: "REF", Ret: "RET", Sup: "SUP", Dup0: "DUP", Dup1: "DUP",
}

// String is the kind as the names of rules spell it.
func (k Kind) String() string { return kindNames[k] }
