package ic

import (
	"slices"

	"github.com/ic/ic/reduce"
)

// Value is data that passes between Go and a program: a number, or a constructor
// of values. Its Text method reads a string, and its Items method a list.
type Value = reduce.Data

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
