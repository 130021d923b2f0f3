package ic32

// Shape describes the nodes of one constructor, match, host function or piece
// of code. The ext of such a node's term indexes the program's table of them.
type Shape struct {
	// Size is the number of words in the node.
	Size uint32
	// Name is that of the constructor, definition or host function, without
	// its sigil. Code that is only part of a definition has none.
	Name string
	// Label is that of the lambdas and applications with this shape. An ext has no
	// room for the label itself.
	Label uint32
	// Patterns has one entry for each handler of a [Mat]. If Size is larger, the
	// last word is the default.
	Patterns []Pattern
}

// FunctionLabel is the label of a wide lambda or application.
func FunctionLabel(t uint64, shapes []Shape) uint32 {
	if Ext(t) == 0 {
		return 0
	}
	return shapes[Ext(t)].Label
}

// Pattern is one case of a match.
type Pattern struct {
	// Constructor is the name to match. If it is empty, Number is matched.
	Constructor string
	Number      uint32
}

// The shapes with which every table begins.
const (
	ShapeZer   = iota // #ZER
	ShapeSuc          // #SUC{n}
	ShapeNil          // #NIL
	ShapeCon          // #CON{head, tail}
	ShapeChr          // #CHR{code}
	ShapeForce        // a Prim [term] that reduces data all the way down
	ShapeFill         // a Prim [field, Ctr, index] that puts a forced field back
	ShapeLink         // a Ctr of three words, for the runtime's own lists
	ShapeSide         // a CloShared [dup variable, closure, numbers...]: one side of a dup of the closure
)

// BuiltinShapes returns the entries that the constants above index.
func BuiltinShapes() []Shape {
	return []Shape{
		ShapeZer:   {Name: "ZER"},
		ShapeSuc:   {Name: "SUC", Size: 1},
		ShapeNil:   {Name: "NIL"},
		ShapeCon:   {Name: "CON", Size: 2},
		ShapeChr:   {Name: "CHR", Size: 1},
		ShapeForce: {Name: "force", Size: 1},
		ShapeFill:  {Name: "fill", Size: 3},
		ShapeLink:  {Size: 3},
		ShapeSide:  {Size: 4},
	}
}
