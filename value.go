package ic

import (
	"slices"

	"github.com/ic/ic/reduce"
)

// Value is data that passes between Go and a program: a number, or a constructor
// of values.
type Value struct {
	// Constructor is the name without its #. If it is empty, the value is Number.
	Constructor string
	Number      uint32
	Fields      []Value
}

// Func is a Go function that a program calls as %name. Its arguments are reduced
// all the way first, and must be data.
type Func struct {
	Arity int
	Call  func(arguments []Value) (Value, error)
}

func (f Func) host(arguments []reduce.Data) (reduce.Data, error) {
	value, err := f.Call(asValues(arguments))
	return value.data(), err
}

// Items returns the items of a list, and whether v is one.
func (v Value) Items() (items []Value, isList bool) {
	data, isList := v.data().Items()
	return asValues(data), isList
}

// Text returns the characters of a string, and whether v is one.
func (v Value) Text() (text string, isText bool) { return v.data().Text() }

// Num is a number.
func Num(n uint32) Value { return Value{Number: n} }

// Ctr is the constructor #name{fields}.
func Ctr(name string, fields ...Value) Value { return Value{Constructor: name, Fields: fields} }

// List is the list [items].
func List(items ...Value) Value {
	list := Ctr("NIL")
	for _, item := range slices.Backward(items) {
		list = Ctr("CON", item, list)
	}
	return list
}

// Text is a string: a list of characters.
func Text(text string) Value {
	var chars []Value
	for _, char := range text {
		chars = append(chars, Ctr("CHR", Num(uint32(char))))
	}
	return List(chars...)
}
