// Package ir is the compiler's intermediate form: procedures over variables that
// hold terms. [Program.Compile] builds one procedure from the tree, as the plan
// for copying directs, and runs the passes over it. A back end then turns it into
// code, and needs neither the tree nor the plan to do so, templates aside.
//
// Procedures are first-order. A closure or a thunk is a node whose shape names its
// code, and whose words are the variables that it captured. Each variable is set
// once. Control branches at a Match, and the branches do not join again.
package ir

import "github.com/ic/ic/ic32"

// Key names a procedure: the code of a shape, applied to some number of arguments.
type Key struct {
	Shape     uint32
	Arguments int
}

// Proc is one procedure. Entering it counts one interaction.
type Proc struct {
	Key Key
	// Body's parameters are the words of the shape's node, and then the arguments.
	Body *Block
	Vars []Variable
	// Slots is how many words of the stack the variables take, once they have slots.
	Slots uint32

	bytes int // charged for its steps
}

// Var indexes Proc.Vars.
type Var int32

// Variable holds one term, which need not be reduced.
type Variable struct {
	// Slot is its place in the procedure's part of the stack.
	Slot uint32
	// Unused says that no step reads it.
	Unused bool

	binder int32 // the variable of the source that names it, or -1
}

// Block is a run of steps, of which the last ends it.
type Block struct {
	// Params are the inputs of a procedure, or the fields of a matched constructor.
	Params []Var
	Steps  []Step

	// free is the variables from outside that it or its branches read.
	free []Var
}

// Op says what a step does.
type Op uint8

// The steps that set variables, and then those that end a block.
const (
	// Copy gives its operand a variable of its own.
	Copy Op = iota
	// Node allocates its operands as a node, which Head points to.
	Node
	// Arith applies Operator if both operands are numbers already, and is otherwise a Node.
	Arith
	// Dup sets two variables to the sides of a dup of its operand. Head is the first side.
	Dup
	// DynDup is Dup with a second operand, the label. Head has the shape of its site.
	DynDup
	// Build copies the procedure's [Program.Template], with the operands as its inputs.
	Build
	// Call reduces the node that Head and the operands would make, without making it.
	Call

	// Return ends the procedure with its operand as the value.
	Return
	// Apply is Return of the first operand applied to the others.
	Apply
	// Jump is Call and then Return, in constant stack.
	Jump
	// Match reduces its operand in place, and goes on as Cases says.
	Match
)

// anyNumber stands for a count of operands that the head or the template decides.
const anyNumber = -1

// ops describes each Op, for the passes, the checker and the dump.
var ops = [...]struct {
	name              string
	operands, results int
	// reduces says that other code runs in the middle of the step, and the collector too.
	reduces, ends bool
}{
	Copy:   {name: "copy", operands: 1, results: 1},
	Node:   {name: "node", operands: anyNumber, results: 1},
	Arith:  {name: "arith", operands: 2, results: 1},
	Dup:    {name: "dup", operands: 1, results: 2},
	DynDup: {name: "dup", operands: 2, results: 2},
	Build:  {name: "template", operands: anyNumber, results: 1},
	Call:   {name: "call", operands: anyNumber, results: 1, reduces: true},
	Return: {name: "return", operands: 1, ends: true},
	Apply:  {name: "apply", operands: anyNumber, ends: true},
	Jump:   {name: "jump", operands: anyNumber, ends: true},
	Match:  {name: "match", operands: 1, reduces: true, ends: true},
}

// Step is one operation. It reads its operands in order, and then sets its results.
type Step struct {
	Op       Op
	Operator ic32.Operator
	// Result is the variable that it sets. A dup sets the next one too.
	Result   Var
	Operands []Operand
	// Head is a term without its location.
	Head  uint64
	Cases *Cases

	// Saved is, for a Call or a Match, the other variables that are read afterwards.
	Saved []Var
}

// results is the range of variables that a step sets.
func (s *Step) results() (first, end Var) { return s.Result, s.Result + Var(ops[s.Op].results) }

// branches is the blocks that may follow one, each once.
func (b *Block) branches() []*Block {
	if cases := b.Steps[len(b.Steps)-1].Cases; cases != nil {
		return cases.Blocks
	}
	return nil
}

// Operand is a read of a variable, or a constant.
type Operand struct {
	Var Var
	How How
	// Word is the constant, or the first side of the dup that splits the term.
	Word uint64
}

// How says what a read does about the reads that follow it.
//
// Note [One owner]. Rules overwrite the nodes that they consume, so a term may stand
// in just one place unless it is ic32.Copyable. Every read but the last must
// therefore leave something else behind. The builder does not know which is the
// last, and writes Share or Split for all; the passes then find those that need
// neither. So #P{x,x} begins as (share x, share x) and ends as (share x, take x).
type How uint8

const (
	// Share first puts the term in a shared cell, unless it is copyable.
	Share How = iota
	// Split reads one side of a new dup of the term, and leaves the other.
	Split
	// Take is the last read.
	Take
	// Alias reads a term that is known to be copyable.
	Alias
	// Inspect is the read of a Match, whose branches may read the term again.
	Inspect
	// Constant reads no variable.
	Constant
)

// Cases is where a Match goes.
type Cases struct {
	// Numbers and Constructors are sorted by value, and then as written.
	Numbers, Constructors []Case
	// OtherNumber and OtherConstructor are for what no case matches.
	OtherNumber, OtherConstructor *Block
	// Rules is for everything else, such as a superposition or a stuck term. It
	// builds the node that the ordinary rules then reduce.
	Rules *Block
	// Blocks has each of those once.
	Blocks []*Block
	// Forks says that the subject is the left operand of arithmetic, and that the
	// right one does not need it.
	Forks bool
}

// Case is one pattern of a Match.
type Case struct {
	// Value is the number, or the constructor's shape.
	Value uint32
	// Kept says that the block reads both the constructor and its fields, which
	// must therefore be shared.
	Kept  bool
	Block *Block
}
