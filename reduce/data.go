package reduce

import (
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/code"
	"github.com/ic/ic/internal/ir"
	"github.com/ic/ic/internal/limit"
)

// Data is a term made of numbers and constructors alone.
type Data struct {
	// Constructor is the name without its #. If it is empty, the term is Number.
	Constructor string
	Number      uint32
	Fields      []Data
}

// Items returns the items of a list, and whether d is one.
func (d Data) Items() (items []Data, isList bool) {
	for ; d.Constructor == "CON" && len(d.Fields) == 2; d = d.Fields[1] {
		items = append(items, d.Fields[0])
	}
	return items, d.Constructor == "NIL"
}

// Text returns the characters of a string, and whether d is one.
func (d Data) Text() (string, bool) {
	var text strings.Builder
	chars, isList := d.Items()
	for _, char := range chars {
		if char.Constructor != "CHR" || len(char.Fields) != 1 || char.Fields[0].Constructor != "" {
			return "", false
		}
		text.WriteRune(rune(char.Fields[0].Number))
	}
	return text.String(), isList
}

// decodeText reads a term as a string, and reports whether it is one.
func decodeText(budget *limit.Budget, view *heap.View, t uint64) (string, bool) {
	has := func(t uint64, shape uint32) bool { return ic32.KindOf(t) == ic32.Ctr && ic32.Ext(t) == shape }
	var text []byte
	for t = view.Resolve(t); has(t, ic32.ShapeCon); t = view.Resolve(view.Child(t, 1)) {
		budget.Tick()
		char := view.Resolve(view.Child(t, 0))
		if !has(char, ic32.ShapeChr) {
			return "", false
		}
		if char = view.Resolve(view.Child(char, 0)); !isNumber(char) {
			return "", false
		}
		text = utf8.AppendRune(limit.Room(budget, text, utf8.UTFMax), rune(char))
	}
	return string(text), has(t, ic32.ShapeNil)
}

// Decode reads a term as data. The obstacle is a part that is not, or 0. Parts that
// the heap shares are read once for each use, so only the budget bounds the result.
func Decode(budget *limit.Budget, view *heap.View, root uint64) (data Data, obstacle uint64) {
	type job struct {
		term uint64
		into *Data
	}
	for pending := []job{{root, &data}}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		budget.Tick()
		switch t := view.Resolve(next.term); ic32.KindOf(t) {
		case ic32.Num:
			next.into.Number = uint32(t)
		case ic32.Ctr:
			next.into.Constructor = view.Shapes[ic32.Ext(t)].Name
			if size := view.Size(t); size > 0 {
				budget.Charge(int(size) * int(reflect.TypeFor[Data]().Size()))
				next.into.Fields = make([]Data, size)
			}
			for i := range next.into.Fields {
				pending = limit.Push(budget, pending, job{view.Child(t, ic32.Loc(i)), &next.into.Fields[i]})
			}
		default:
			return data, t
		}
	}
	return data, 0
}

// hostArguments are the fields of Data, or the one string that %log takes.
type hostArguments struct {
	Data
	obstacle uint64
	line     string
	isLine   bool
}

// readArguments reads the record of a host call's arguments. It fails if the budget ends.
func (x *extended) readArguments(record uint64, wantsLine bool) (given hostArguments, err error) {
	defer limit.Catch(&err)
	view, budget := x.View(), x.offHeapBudget()
	if wantsLine {
		given.line, given.isLine = decodeText(budget, &view, view.Child(record, 0))
	}
	if !given.isLine {
		given.Data, given.obstacle = Decode(budget, &view, record)
	}
	return given, nil
}

// measure is the number of words that data takes. It declares its constructors.
func (x *extended) measure(data Data) (size ic32.Loc) {
	for pending := []Data{data}; len(pending) > 0; {
		data, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if data.Constructor != "" {
			x.code.Constructor(data.Constructor, len(data.Fields))
			x.Reserve(x.tables.Slack+code.WordsPerField*ic32.Loc(len(data.Fields)), 0)
			size, pending = size+ic32.Loc(len(data.Fields)), append(pending, data.Fields...)
		}
	}
	x.loadCode()
	return size
}

// encode builds data that has been measured.
func (x *extended) encode(data Data) (root uint64) {
	type job struct {
		data *Data
		into *uint64
	}
	for pending := []job{{&data, &root}}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if next.data.Constructor == "" {
			*next.into = number(next.data.Number)
			continue
		}
		arity := len(next.data.Fields)
		*next.into = ir.ConstructorHead(x.code.Constructor(next.data.Constructor, arity), arity)
		if arity > 0 {
			*next.into |= uint64(x.Alloc(ic32.Loc(arity)))
		}
		for i := range arity {
			pending = append(pending, job{&next.data.Fields[i], &x.words(*next.into)[i]})
		}
	}
	return root
}
