package reduce

import (
	"github.com/ic/ic/compile"
	"github.com/ic/ic/ic32"
)

// NewNarrow returns a reducer on IC32, for a program that fits.
func NewNarrow(program *compile.Program, settings Settings) *Reducer[uint32] {
	r := &Reducer[uint32]{Settings: settings}
	r.program, r.code = program, program.Code(settings.Stepwise)
	const slack = 64
	r.Reserve(slack, slack)
	return r
}

// NewWide returns a reducer on IC64.
func NewWide(program *compile.Program, settings Settings) *Reducer[uint64] {
	x := &extended{}
	x.wide, x.Settings = x, settings
	x.program, x.code = program, program.Code(settings.Stepwise)
	x.loadCode()
	return &x.Reducer
}

// loadCode brings the tables up to date.
func (x *extended) loadCode() {
	x.tables = x.code.Tables()
	x.Shapes = x.tables.Shapes
	x.Reserve(x.tables.Slack, x.tables.StackSlack)
}

// Start puts the program in the heap, in place of whatever was there. A wide
// reducer applies it to arguments.
func (r *Reducer[W]) Start(arguments []Data) error {
	start, room := r.code.Start, ic32.Loc(0)
	for _, argument := range arguments {
		room += 2 + r.wide.measure(argument)
	}
	if err := r.load(start.Words, room); err != nil {
		return err
	}
	if r.Built != nil {
		r.Built(start, 0)
	}
	term := r.Words[0]
	for _, argument := range arguments {
		term = r.Node(ic32.Make[W](ic32.App, 0), term, W(r.wide.encode(argument)))
	}
	r.Begin(term)
	return nil
}

// Empty leaves nothing in the heap but the program's constants, and room for more.
func (r *Reducer[W]) Empty(room ic32.Loc) error {
	r.Reload()
	return r.load(r.code.Start.Words[:1+r.code.Constants], room)
}

// load empties the heap but for words, which keep their places and begin with
// the program's constants, and leaves room for more.
func (r *Reducer[W]) load(words []uint64, room ic32.Loc) error {
	r.Clear()
	era := ic32.Make[W](ic32.Era, 0)
	r.meter, r.Findings, r.err, r.Root, r.Held = meter{}, Findings{}, nil, era, nil
	r.spine, r.normalizer = spine[W]{head: era}, normalizer[W]{goal: era, open: era}
	if r.wide != nil {
		r.wide.freshNames, r.wide.nextLabel, r.wide.returned = 0, r.program.Labels, nil
	}
	if err := r.Ensure(ic32.Loc(len(words)) + room); err != nil {
		return err
	}
	r.Static, r.Next = 1+r.code.Constants, ic32.Loc(len(words))
	for i, word := range words {
		r.Words[i] = ic32.Convert[W](word)
	}
	return nil
}

// Begin makes t the term to reduce.
func (r *Reducer[W]) Begin(t W) {
	r.Root = r.Node(ic32.Make[W](ic32.Suc, 0), t)
	r.Aim(r.Root, 0)
}

// Twin returns a reducer of the same width and program, with no memory yet. It has
// the code that r has, and no newer.
func (r *Reducer[W]) Twin(settings Settings) *Reducer[W] {
	twin := &Reducer[W]{}
	if r.wide != nil {
		x := &extended{tables: r.wide.tables}
		twin = any(&x.Reducer).(*Reducer[W])
		twin.wide = x
	}
	twin.Settings, twin.program, twin.code, twin.Shapes = settings, r.program, r.code, r.Shapes
	twin.Reserve(r.Slack, r.StackSlack)
	return twin
}

// Reload makes the reducer aware of all the code that has been compiled.
func (r *Reducer[W]) Reload() {
	if r.wide != nil {
		r.wide.loadCode()
	}
}
