package compile

import "github.com/ic/ic/ic32"

// Opcode says what an instruction does. Instructions work on slots: words at the
// top of the spine, where a procedure finds its captured variables and then its
// arguments. Each slot holds a term, which need not be reduced.
//
// A procedure is a tree: control branches at a Match, and never joins again.
type Opcode uint8

const (
	// Entry heads a procedure, and counts one interaction.
	Entry Opcode = iota
	// Const sets Dst to Word.
	Const
	// Copy sets Dst to A.
	Copy
	// Node sets Dst to Word, pointing at a new node of the Moves.
	Node
	// Build sets Dst to a copy of Template, with the Moves as its inputs.
	Build
	// Arith sets Dst to Operator on A and B if both are numbers, and otherwise to
	// Word, pointing at a node of them.
	Arith
	// ArithConst is Arith with Number for B.
	ArithConst
	// Dup sets Dst and the next slot to the variables of a dup of A, labelled Number.
	Dup
	// DynDup is Dup with the number in B for a label. Word has the shape of its site.
	DynDup
	// Match reduces A in its slot, and jumps as Cases says.
	Match
	// Rematch follows each Match, which resumes there after reducing A.
	Rematch
	// Call saves Frame slots, makes the Moves, and runs Proc.
	Call
	// Jump makes the Moves, and runs Proc in place of this one.
	Jump
	// Apply ends the procedure: its value is A applied to the Moves.
	Apply
)

// Instr is one instruction.
type Instr struct {
	Op       Opcode
	Operator ic32.Operator
	Dst      uint32
	A, B     Operand
	Number   uint32
	Frame    uint32
	// Result is the slot for the value with which code resumes at this instruction.
	Result   uint32
	Word     uint64
	Moves    []Move
	Proc     *Proc
	Cases    *Cases
	Template *Template
	// Saved is, where code can resume, the slots that hold live terms.
	Saved *[]uint32
}

// Operand reads a slot.
type Operand struct {
	Slot uint32
	// Split is how to leave a copy in the slot: Last, Share, or a dup's label.
	Split uint32
}

// The ways to split that are not labels.
const (
	// Last takes the term: nothing reads the slot again.
	Last = iota
	// Share makes the term copyable.
	Share
)

// EagerFields is the most fields that a constructor may have for a split to copy
// or share it on the spot.
const EagerFields = 8

// splitWords is the most that one split allocates.
const splitWords = 3*EagerFields + 1

// Move is an operand, and the slot that it goes to if it is a call's argument.
type Move struct {
	Operand
	Dst uint32
}

// Cases is where a Match goes. Each target indexes an instruction.
type Cases struct {
	Numbers, Constructors []Case
	// OtherNumber and OtherConstructor are for what no case matches.
	OtherNumber, OtherConstructor uint32
	// Rules is for everything else. It builds the node that the ordinary rules
	// then reduce.
	Rules uint32
}

// Case is one pattern of a Match.
type Case struct {
	// Value is the number, or the constructor's shape.
	Value  uint32
	Target uint32
	// The constructor's Fields go to the slots from Dst, split off as Split says.
	Dst, Fields, Split uint32
}
