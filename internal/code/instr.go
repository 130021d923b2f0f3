package code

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
	// Match reduces the Subject in its slot, and jumps as Cases says.
	Match
	// Rematch follows each Match, which resumes there after reducing the Subject.
	Rematch
	// Arith sets Dst to Operator on the two Moves if both are numbers, and is
	// otherwise a Node.
	Arith
	// ArithConst is Arith with Number for the second.
	ArithConst
	// Return ends the procedure with the Subject as its value.
	Return

	// The rest begin by making their Moves: these into a new node of Size words,

	// Node sets Dst to Word, pointing at the node.
	Node
	// Apply ends the procedure. The node holds applications, the last of them
	// innermost, and the first word of that one is the function.
	Apply
	// Dup sets Dst and the next slot to the variables of a dup, whose first is Word.
	Dup
	// DynDup is Dup with the Subject for a label. Word has the shape of its site.
	DynDup

	// and these into slots.

	// Copy does no more.
	Copy
	// Call saves Frame slots, and runs Proc on those above them.
	Call
	// Jump runs Proc in place of this one.
	Jump
	// Build sets Dst to a copy of Template, with the slots from Frame as its inputs.
	Build
)

// Instr is one instruction.
type Instr struct {
	Op       Opcode
	Operator ic32.Operator
	Dst      uint32
	// Subject and Second are slots that are read without being moved.
	Subject, Second uint32
	Number, Size    uint32
	Frame           uint32
	// Result is the slot for the value with which code resumes at this instruction.
	Result uint32
	Next   *Instr
	Moves  []Move
	Word   uint64
	// Resume is the frame that leads back to this instruction.
	Resume   uint64
	Proc     *Proc
	Cases    *Cases
	Template *Template
	// Saved is, where code can resume, the slots that hold live terms.
	Saved []uint32
}

// Operand is a slot, or a constant.
type Operand struct {
	Slot uint32
	How  How
	// Word is the constant, or the head of the Cell or Dup0 that splits the term.
	Word uint64
}

// How says how an operand is read.
type How uint8

const (
	// Take empties the slot: nothing reads it again.
	Take How = iota
	// Share leaves the term in the slot too, in a shared cell unless it is copyable.
	Share
	// Split takes one side of a dup of the term, and leaves the other in the slot.
	Split
	// Constant reads no slot.
	Constant
)

// Move is an operand, and the slot or the word of a node that it goes to.
type Move struct {
	Operand
	Dst uint32
}

// Cases is where a Match goes.
type Cases struct {
	// Numbers and Constructors are sorted by value, and then as written.
	Numbers, Constructors []Case
	// OtherNumber and OtherConstructor are for what no case matches.
	OtherNumber, OtherConstructor *Instr
	// Rules is for everything else. It builds the node that the ordinary rules
	// then reduce.
	Rules *Instr
	// Forks says that the Subject is the left operand of arithmetic, and that the
	// right one does not need it.
	Forks bool
}

// Case is one pattern of a Match.
type Case struct {
	// Value is the number, or the constructor's shape.
	Value uint32
	// The constructor's Fields go to the slots from Dst.
	Dst, Fields uint32
	// Kept says that the Subject is read again, so its fields must be shared.
	Kept   bool
	Target *Instr
}

// Find returns the first of sorted cases that has a value, or nil.
func Find(cases []Case, value uint32) *Case {
	for len(cases) > 4 {
		if half := len(cases) / 2; cases[half-1].Value < value {
			cases = cases[half:]
		} else {
			cases = cases[:half]
		}
	}
	for i := range cases {
		if cases[i].Value == value {
			return &cases[i]
		}
	}
	return nil
}
