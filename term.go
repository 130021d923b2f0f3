package ic

import (
	"context"
	"io"
	"runtime"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/engine"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/parse"
	"github.com/ic/ic/reduce"
	"github.com/ic/ic/stringify"
	"github.com/ic/ic/trace"
)

// Term is a result, or part of one. It reads its machine's heap, so it lasts
// until the machine next runs, is reset or is closed. After that it is Stale.
type Term struct {
	machine *Machine
	moves   uint64
	word    uint64
}

// takeResult makes a Term of what the engine has found. If that meets a limit, the
// next Step tries again.
func (m *Machine) takeResult(ctx context.Context) (State, error) {
	if m.options.Goal != Lines {
		m.engine.Trim()
	}
	var word uint64
	m.view, word = m.engine.Result()
	if m.found = m.options.Goal == WeakHead && !m.engine.Program.Affine; m.found {
		err := m.beside(ctx, func() error {
			m.view, word = trace.Whole(m.budget, m.engine.Engine)
			return nil
		})
		if err != nil {
			return Paused, err
		}
	}
	m.result, m.found = Term{m, m.moves, m.view.Resolve(word)}, false
	return Found, nil
}

// view is nil if the term is stale.
func (t Term) view() *heap.View {
	if t.machine == nil || t.machine.moves != t.moves {
		return nil
	}
	return &t.machine.view
}

func (m *Machine) printerWithin(budget *limit.Budget) *stringify.Printer {
	if m.printer == nil {
		m.printer = stringify.NewPrinter(engine.Style(m.engine.Program, m.engine.Collapsed()))
	}
	m.printer.Budget = budget
	return m.printer
}

// Print streams the term to w in the program's syntax, with no final newline. It
// returns a [*Stop] if it needs more than the heap leaves of [Options.MaxMemory].
func (t Term) Print(w io.Writer) error { return t.PrintContext(context.Background(), w) }

// PrintContext is Print, and gives up with a [*Stop] when ctx ends. A text of less
// than 64 KiB is written whole or not at all.
func (t Term) PrintContext(ctx context.Context, w io.Writer) error {
	m := t.machine
	defer runtime.KeepAlive(m)
	if t.view() == nil {
		return ErrStale
	}
	return m.beside(ctx, func() error { return m.printerWithin(m.budget).Write(w, &m.view, t.word) })
}

// AppendText appends what Print would write. No limit bounds it.
func (t Term) AppendText(text []byte) ([]byte, error) {
	defer runtime.KeepAlive(t.machine)
	if t.view() == nil {
		return text, ErrStale
	}
	return t.machine.printerWithin(nil).Append(text, t.view(), t.word), nil
}

// String is what Print would write. No limit bounds it.
func (t Term) String() string {
	text, _ := t.AppendText(nil)
	return string(text)
}

// Kind says what a term is. Parentheses list its children.
type Kind uint8

// The kinds of term.
const (
	Stale         Kind = iota
	Variable           // Binder is that of its lambda
	Lambda             // (body)
	Application        // (function, argument)
	Erasure            //
	Number             //
	Successor          // (number)
	Switch             // (number, zero, successor)
	Superposition      // (left, right)
	DupLeft            // (value): a variable of a floating dup. The value may lead back to it
	DupRight           // (value)
	Constructor        // (fields...)
	Constant           // a name that stands for itself
	Reference          // a definition that was not expanded
	Operation          // (left, right); Name is the operator
	Match              // (handlers...)
	Other              // any other node of HVM4's, with its parts
)

var kinds = [64]Kind{
	ic32.Var: Variable, ic32.Atom: Variable, ic32.Lam: Lambda, ic32.Bound: Lambda,
	ic32.App: Application, ic32.Dry: Application, ic32.Case: Application, ic32.Era: Erasure,
	ic32.Num: Number, ic32.Suc: Successor, ic32.Swi: Switch, ic32.Sup: Superposition,
	ic32.Dup0: DupLeft, ic32.Dup1: DupRight, ic32.Ctr: Constructor, ic32.Name: Constant,
	ic32.Call: Reference, ic32.Unfold: Reference, ic32.Op: Operation, ic32.Mat: Match,
}

// Kind says what the term is.
func (t Term) Kind() Kind {
	if t.view() == nil {
		return Stale
	}
	if kind := kinds[ic32.KindOf(t.word)]; kind != Stale {
		return kind
	}
	return Other
}

// Len is the number of children.
func (t Term) Len() int {
	switch t.Kind() {
	case Stale, Reference:
		return 0
	case DupLeft, DupRight:
		return 1
	}
	return int(ic32.Children(t.word, t.view().Shapes))
}

// Child returns a child, in the order written. Out of range it is Stale.
func (t Term) Child(i int) Term {
	defer runtime.KeepAlive(t.machine)
	if i < 0 || i >= t.Len() {
		return Term{}
	}
	hidden := ic32.Kinds(1 << ic32.Cell)
	if t.machine.engine.Program.Tree.Syntax == parse.IC {
		hidden |= 1 << ic32.Op // a guard's n + 0
	}
	for t = t.child(i); hidden.Has(ic32.KindOf(t.word)); {
		t = t.child(0)
	}
	return t
}

func (t Term) child(i int) Term {
	t.word = t.view().Child(t.word, ic32.ChildWord(t.word, ic32.Loc(i)))
	return t
}

// Number is the value of a Number.
func (t Term) Number() uint32 {
	if t.Kind() != Number {
		return 0
	}
	return uint32(t.word)
}

// Name is that of a Constructor, Constant or Reference, or an Operation's operator.
func (t Term) Name() string {
	switch t.Kind() {
	case Constructor, Reference:
		return t.view().Shapes[ic32.Ext(t.word)].Name
	case Constant:
		return t.String()
	case Operation:
		return ic32.OperatorOf(t.word).String()
	}
	return ""
}

// Label is that of a Superposition, a dup, a Lambda or an Application.
func (t Term) Label() uint32 {
	switch t.Kind() {
	case Superposition, DupLeft, DupRight:
		return ic32.Label(t.word)
	case Lambda, Application:
		return ic32.FunctionLabel(t.word, t.view().Shapes)
	}
	return 0
}

// Binder is a number that a Lambda has in common with its Variable, and a
// DupLeft with its DupRight.
func (t Term) Binder() uint32 {
	defer runtime.KeepAlive(t.machine)
	switch kind := t.Kind(); {
	case kind == Lambda && ic32.KindOf(t.word) == ic32.Bound:
		return uint32(t.view().Child(t.word, 1))
	case kind == Lambda, kind == Variable, kind == DupLeft, kind == DupRight:
		return uint32(t.word)
	}
	return 0
}

// Value copies a term that is made of numbers and constructors alone.
func (t Term) Value() (Value, bool) {
	defer runtime.KeepAlive(t.machine)
	if t.view() == nil {
		return Value{}, false
	}
	data, obstacle := reduce.Decode(nil, t.view(), t.word)
	return valueOf(data), obstacle == 0
}
