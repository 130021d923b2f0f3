package parse

import (
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
)

// Syntax is one of the two languages.
type Syntax uint8

// The syntaxes.
const (
	IC Syntax = iota
	HVM4
)

// Tree is a program in either syntax, with every variable tied to its binder
// and every reference to its definition. It is flat, so that a term of
// millions of nodes costs Go's collector nothing.
type Tree struct {
	Syntax  Syntax
	Nodes   []Node
	Edges   []NodeID // the children of each node, side by side
	Binders []Binder
	Defs    []Def
	// Main is the term to run: the one written, else a reference to @main.
	// It is None if the source has neither and Options.NoMain allows that.
	Main NodeID
	// Names holds the names of binders, constants, constructors and host
	// functions, each once.
	Names []string
	// Matches holds the patterns of each Mat.
	Matches [][]ic32.Pattern
	// Labels names the labels from ic32.WrittenLabels up: HVM4's long names,
	// and "" for each fresh label.
	Labels []string
	// Numbers holds the characters and items of each Repeat.
	Numbers  []uint32
	Warnings []*Error

	// Budget bounds the phase that is building or rewriting the tree. It is nil
	// once the tree is finished, when many goroutines may read it.
	Budget *limit.Budget

	sources sources
}

// NodeID indexes Tree.Nodes.
type NodeID int32

// None is the NodeID of no node.
const None NodeID = -1

// Pos is a place in one of a tree's source files.
type Pos uint32

// Node is one term. Its Kind says what Value, Index and its children are.
type Node struct {
	Kind  Kind
	Pos   Pos
	Value uint32
	Index int32
	// The children are Tree.Edges[First : First+Count].
	First, Count int32
}

// Kind says what a node is. Parentheses list its children.
type Kind uint8

// The kinds of both syntaxes.
const (
	Var   Kind = iota // Index is the binder
	Ref               // Index is the definition
	Const             // Index is the name; an undefined reference keeps its @
	Era
	Num  // Value is the number
	Lam  // (body); Index is the binder, Value the label
	App  // (function, argument); Value is the label
	Let  // (value, body); Index is the binder
	Sup  // (left, right); Value is the label
	Dup  // (value, body); Index and Index+1 are the binders, Value the label
	Suc  // (number)
	Swi  // (number, zero, successor)
	Prim // (arguments...); Index is the name
)

// The kinds of HVM4's syntax alone.
const (
	Ctr    Kind = iota + Prim + 1 // (fields...); Index is the name
	Mat                           // (handlers..., default if any); Index is in Tree.Matches. λ{f} has no patterns
	Op                            // (left, right); Value is the ic32.Operator
	DynSup                        // (label, left, right)
	DynDup                        // (label, value, λx₀.λx₁.body)
	Inc                           // (term)
	Red                           // (name, body)
	Dry                           // (function, argument)
	Any
	// Repeat is (link): a long natural, string or list of numbers, in a few nodes.
	// The link is its last #SUC or #CON, and Value more like it come before. In a
	// string or a list their numbers are those in Tree.Numbers from Index on, so
	// "abc" could be Repeat(#CON{#CHR{99},#NIL}) with the numbers 97 and 98.
	Repeat
)

// The kinds that the compiler adds.
const (
	Unfold Kind = iota + Repeat + 1 // (guard, reference): a reference that waits for its switch. Index is the definition
	Packed                          // (variables..., lambda); Index binds the record of those variables

	// Kinds is the first number that no kind has.
	Kinds
)

// Binder is a variable's declaration.
type Binder struct {
	Name int32 // indexes Tree.Names
	Pos  Pos
	Uses int32
	// Escapes says that the variable's one use is outside its binder's scope.
	Escapes bool
}

// Def is a definition.
type Def struct {
	Name string
	Pos  Pos
	Body NodeID
}

// Children returns the children of a node.
func (t *Tree) Children(id NodeID) []NodeID {
	node := &t.Nodes[id]
	return t.Edges[node.First : node.First+node.Count]
}

// Add appends a node with the given children.
func (t *Tree) Add(node Node, children ...NodeID) NodeID {
	node.First, node.Count = int32(len(t.Edges)), int32(len(children))
	t.Edges = append(limit.Room(t.Budget, t.Edges, len(children)), children...)
	t.Nodes = limit.Push(t.Budget, t.Nodes, node)
	return NodeID(len(t.Nodes) - 1)
}
