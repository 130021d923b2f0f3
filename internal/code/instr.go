package code

import "github.com/ic/ic/ic32"

// Opcode says what an instruction does. Instructions work on slots: words at the
// top of the spine, where a procedure finds its captured variables and then its
// arguments. Each slot holds a term, which need not be reduced.
type Opcode uint8

const (
	// Entry heads a procedure, and counts one interaction.
	Entry Opcode = iota
	// Call makes its moves, pushes the frame Word above Frame slots, and runs Proc.
	Call
	// Jump makes its moves, and runs Proc in place of this one.
	Jump
	// Return ends the procedure with the Subject as its value.
	Return
	// ReturnConst ends it with Word.
	ReturnConst
	// Apply ends it with a node of applications, which its moves fill. The last of
	// them is innermost, and the first word of that one is the function.
	Apply
	// Match goes on as Cases says. If the Subject is not a value yet, it first pushes
	// the frame Word above Frame slots, and has it reduced.
	Match
	// Rematch is where a Match resumes.
	Rematch
	// Arith sets Dst to Operator on Subject and Second if both are numbers. If not it
	// goes on at Otherwise or, without that, is a Node.
	Arith
	// ArithConst is Arith with Second for a number, not a slot.
	ArithConst
	// Copy only makes its moves.
	Copy
	// Node sets Dst to Word, pointing at a new node of Size words that its moves fill.
	Node
	// Share puts the Subject in a shared cell, unless it is copyable.
	Share
	// Dup sets Dst and Twin to the sides of a dup of the Subject. Word is the first,
	// less its location.
	Dup
	// DynDup is Dup with Second for a label. Word has the shape of its site.
	DynDup
	// Build sets Dst to a copy of Template, with the slots from Frame as its inputs.
	Build
)

// Instr is one instruction.
type Instr struct {
	Op       Opcode
	Operator ic32.Operator
	// Subject and Second are the slots that it reads, and Dst and Twin those that it sets.
	Subject, Second, Dst, Twin uint32
	Size, Frame                uint32
	// Result is the slot for the value with which code resumes at this instruction.
	Result uint32
	Next   *Instr
	Word   uint64
	// Its moves are Moves, in order, and then Constants.
	Moves     []Move
	Constants []Constant

	Proc      *Proc
	Cases     *Cases
	Otherwise *Instr
	Template  *Template

	// Resume is, where code can resume, the frame that leads back here, and Saved
	// the slots that then hold live terms, in ascending order.
	Resume uint64
	Saved  []uint32
}

// Move copies a word. From and To are slots, or words of a node.
type Move struct{ From, To uint32 }

// Constant is a word, and the slot or the word of a node that it goes to.
type Constant struct {
	Word uint64
	To   uint32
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
	// Shared is how many fields to share first: all, if the Subject is read again.
	Shared uint32
	Target *Instr
	// Fields move words of the constructor to slots.
	Fields []Move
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
