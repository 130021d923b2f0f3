// Package reduce applies the rules of the calculus to a term in a heap.
//
// A reducer's state is a head term and a spine of frames, each a term whose
// first word is being reduced. The next rule is always the one between the head
// and the top frame. Every rule costs one unit of fuel, and without fuel the
// reducer stops just short of it with all its state in place: so one loop runs,
// steps and obeys limits.
//
// A term has one owner unless its kind is ic32.Copyable, and rules reuse the
// nodes that they consume. The cell of a dup or of a shared value holds a hole
// while it is being reduced, which is also its lock when the heap is shared.
package reduce

import (
	"context"
	"errors"

	"github.com/ic/ic/compile"
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/code"
	"github.com/ic/ic/parse"
)

// ErrCycle says that the value of a dup needs that same dup.
var ErrCycle = errors.New("a dup needs its own value")

// Status is why a reducer returned. Unless it is Finished or Failed, the same
// call goes on from there.
type Status uint8

const (
	running Status = iota
	// Finished says that the job is done.
	Finished
	// Paused says that a rule is due, and there is no fuel.
	Paused
	// Yielded lets the caller look at its clock.
	Yielded
	// NeedsRoom says that the heap or the stack must be refilled.
	NeedsRoom
	// NeedsCode says that a Concurrent reducer wants code that is not in its tables. All
	// in the heap must Reload at once, so that none meets a node that it does not know.
	NeedsCode
	// Outgrown says that the run needs a wide heap.
	Outgrown
	// Branched says that a run with StopAtBranch met something to collapse.
	Branched
	// Found says that a collapse has a result, and may have more.
	Found
	// Blocked says that another reducer has claimed the term at the head.
	Blocked
	// OutOfTurn says that the next step must wait for a reducer that is neither
	// Speculative nor Concurrent.
	OutOfTurn
	// Failed says that Failure has the reason.
	Failed
)

// Settings is what a reducer takes from outside.
type Settings struct {
	// Log receives the lines of %log.
	Log func(line string)
	// Hosts are the functions that a program calls as %name.
	Hosts map[string]Host
	// Built, if set, hears of each template and where its words went: word i at base+i.
	Built func(template *code.Template, base ic32.Loc)
	// Collected, if set, hears where the nodes went after each collection.
	Collected func(moved func(ic32.Loc) (ic32.Loc, bool))
	// Context, if set, gives the context that bounds the compiling of a procedure.
	Context func() context.Context
	// Speculative is for work ahead of its turn, which may be dropped. It calls no
	// host function, takes no new label or name, and leaves floating dups alone.
	Speculative bool
	// Concurrent says that other reducers are running in the same heap.
	Concurrent bool
	// Stepwise says that the code is stepwise.
	Stepwise bool

	// Freeze makes each lambda of the result a Bound.
	Freeze bool
	// CopyStuck lets dups copy terms that are stuck for good.
	CopyStuck bool
	// Prioritize drops each ↑ that reaches the focus, and counts it in Raised.
	Prioritize bool
	// Orphans gives up on variables that are not substituted, and makes them atoms.
	Orphans bool
	// StopAtBranch ends normalising at a superposition, an erasure or a stuck dup.
	StopAtBranch bool
	// StopAtVariable ends it at a term that is stuck on a variable.
	StopAtVariable bool
}

// Reducer runs one program.
type Reducer[W ic32.Word] struct {
	heap.Heap[W]
	Settings
	progress
	// Root is a term whose one word is the program, or an Era once nobody needs it.
	Root W
	// Held is further terms that the collector keeps and updates.
	Held []W

	head W
	// goal is the node and the word that Normalize works on, open the wrapper of
	// the floating dup that it is inside, and floating those of this pass.
	goal, open W
	floating   []W
	wide       *extended // nil in IC32
}

// progress is the part of a reducer's state that holds no terms.
type progress struct {
	Program *compile.Program
	Code    *code.Code
	err     error
	// Stuck says how the term that was last reduced ended.
	Stuck Stuckness
	// Raised counts the priorities dropped.
	Raised uint64
	// Frozen counts the lambdas that were made Bound.
	Frozen uint64

	meter
	// floor is the height of the stack's path, on which a hole and then the spine
	// stand while reducing.
	floor    ic32.Loc
	reducing bool
	normalizing
}

// extended is a wide reducer, with what only IC64 has: compiled code, shared
// cells, closures and HVM4's nodes.
type extended struct {
	Reducer[uint64]
	tables     code.Tables
	wanted     *code.Proc // by walk or run, which stop for it to be compiled
	codeBytes  int64      // of the procedures that this reducer had to compile
	nextLabel  uint32
	freshNames uint32
	returned   *Data // from a host function, and waiting for room
}

// NewNarrow returns a reducer on IC32, for a program that fits.
func NewNarrow(program *compile.Program, settings Settings) *Reducer[uint32] {
	r := &Reducer[uint32]{Settings: settings}
	r.Program, r.Code = program, program.Code(settings.Stepwise)
	const slack = 64
	r.Reserve(slack, slack)
	return r
}

// NewWide returns a reducer on IC64.
func NewWide(program *compile.Program, settings Settings) *Reducer[uint64] {
	x := &extended{}
	x.wide, x.Settings = x, settings
	x.Program, x.Code = program, program.Code(settings.Stepwise)
	x.loadCode()
	return &x.Reducer
}

// loadCode brings the tables up to date.
func (x *extended) loadCode() {
	x.tables = x.Code.Tables()
	x.Shapes = x.tables.Shapes
	x.Reserve(x.tables.Slack, x.tables.StackSlack)
}

// Start puts the program in the heap, in place of whatever was there. A wide
// reducer applies it to arguments.
func (r *Reducer[W]) Start(arguments []Data) error {
	start, room := r.Code.Start, ic32.Loc(0)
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
	return r.load(r.Code.Start.Words[:1+r.Code.Constants], room)
}

// load empties the heap but for words, which keep their places and begin with
// the program's constants, and leaves room for more.
func (r *Reducer[W]) load(words []uint64, room ic32.Loc) error {
	r.Clear()
	r.progress = progress{Program: r.Program, Code: r.Code}
	era := ic32.Make[W](ic32.Era, 0)
	r.Root, r.Held, r.head, r.goal, r.open, r.floating = era, nil, era, era, era, nil
	if r.wide != nil {
		r.wide.freshNames, r.wide.nextLabel, r.wide.returned = 0, r.Program.Labels, nil
	}
	if err := r.Ensure(ic32.Loc(len(words)) + room); err != nil {
		return err
	}
	r.Static, r.Next = 1+r.Code.Constants, ic32.Loc(len(words))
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
	twin.Settings, twin.Program, twin.Code, twin.Shapes = settings, r.Program, r.Code, r.Shapes
	twin.Reserve(r.Slack, r.StackSlack)
	return twin
}

// Reload makes the reducer aware of all the code that has been compiled.
func (r *Reducer[W]) Reload() {
	if r.wide != nil {
		r.wide.loadCode()
	}
}

// Node allocates a node of words, and gives head its location.
func (r *Reducer[W]) Node(head W, words ...W) W {
	loc := r.Alloc(ic32.Loc(len(words)))
	for i, word := range words {
		r.Words[loc+ic32.Loc(i)] = word
	}
	return head | W(loc)
}

// read reads a word that a concurrent reducer may write.
func (r *Reducer[W]) read(loc ic32.Loc) W { return heap.MemOf(r.Words).Load(loc, r.Concurrent) }

// publish writes a word that a concurrent reducer may read.
func (r *Reducer[W]) publish(loc ic32.Loc, word W) {
	heap.MemOf(r.Words).Publish(loc, word, r.Concurrent)
}

// Fail ends the run with an error.
func (r *Reducer[W]) Fail(err error) Status {
	r.err = err
	return Failed
}

// Failure is why the reducer last failed.
func (r *Reducer[W]) Failure() error { return r.err }

// Term is the program's term, as a wide word.
func (r *Reducer[W]) Term() uint64 { return ic32.Convert[uint64](r.Words[ic32.Val(r.Root)]) }

func (x *extended) failAt(shape uint32, message, hint string) Status {
	return x.Fail(x.Program.Tree.ErrorAt(x.tables.Targets[shape].Pos, message, hint))
}

func (r *Reducer[W]) hvm4() bool { return r.Program.Tree.Syntax == parse.HVM4 }

// whnf reduces the head until it meets the hole at the foot of the spine.
func whnf[M mode, W ic32.Word](r *Reducer[W]) Status {
	for !r.Low() {
		core[M](r)
		if r.wide != nil && !r.Low() {
			if status := exec[M](r.wide); status != running {
				return status
			}
		}
		if !r.Low() {
			if status := r.settle(); status != running {
				return status
			}
		}
	}
	return NeedsRoom
}

// settle deals with what the hot loops leave: stuck terms, the end of the
// spine, and the lack of fuel.
func (r *Reducer[W]) settle() Status {
	t, frame := r.head, r.Stack[r.Top-1]
	switch kind := ic32.KindOf(t); {
	case t == ic32.Hole[W]():
		return r.Fail(ErrCycle)
	case kind == ic32.Tmp:
		return r.enterWrapper(t)
	case r.Concurrent && cells.Has(kind) && r.read(ic32.Val(t)) == ic32.Hole[W]():
		return Blocked
	case kind == ic32.Var && ic32.IsSub(r.read(ic32.Val(t))):
	case kind == ic32.Var && r.Orphans:
		r.head = ic32.Make[W](ic32.Atom, ic32.Val(t))
	case kind == ic32.Var:
		return r.unwind(t, t)
	case inert.Has(kind):
		return r.unwind(t, ic32.Hole[W]())
	case !values.Has(kind):
	case frame == ic32.Hole[W]() && kind == ic32.Inc && r.Prioritize:
		return r.wide.inc(uint64(t))
	case frame == ic32.Hole[W]():
		r.Stuck = NotStuck
		return Finished
	case isCoreRule(frame, t):
		if r.fuel == 0 {
			return Paused
		}
		if ic32.KindOf(frame) == ic32.Suc && t == ic32.Make[W](ic32.Num, ic32.NarrowVals-1) && r.wide == nil {
			return Outgrown
		}
	case r.wide != nil:
		return r.wide.interact(uint64(frame), uint64(t))
	default:
		return r.unwind(t, ic32.Hole[W]())
	}
	return running
}

const (
	// values are the kinds in weak head normal form that rules may act on.
	values ic32.Kinds = 1<<ic32.Lam | 1<<ic32.Era | 1<<ic32.Num | 1<<ic32.Sup | constructors | closures |
		1<<ic32.Mat | 1<<ic32.Inc | 1<<ic32.Red | 1<<ic32.Any | 1<<ic32.Bound | 1<<ic32.Done
	constructors ic32.Kinds = 1<<ic32.Ctr | 1<<ic32.CtrShared
	closures     ic32.Kinds = 1<<ic32.Clo | 1<<ic32.CloShared
	// cells are the kinds whose value one reader reduces for all.
	cells ic32.Kinds = 1<<ic32.Dup0 | 1<<ic32.Dup1 | 1<<ic32.Cell
	// inert are the kinds that are stuck for good, whatever they hold.
	inert ic32.Kinds = 1<<ic32.Name | 1<<ic32.Atom | 1<<ic32.Dry
)
