// Package reduce applies the rules of the calculus to a term in a heap.
//
// A reducer's state is a head term and a spine of frames, each a term whose
// first word is being reduced. The next rule is always the one between the head
// and the top frame. Every rule costs one unit of fuel, as does a whole procedure of
// compiled code. Without fuel the reducer stops just short of it with all its state
// in place: so one loop runs, steps and obeys limits.
//
// A term has one owner unless its kind is ic32.Copyable, and rules reuse the
// nodes that they consume. The cell of a dup or of a shared value holds a hole
// while it is being reduced, which is also its lock when the heap is shared.
//
// The loops, from the outside in:
//
//	Normalize  visits each part of a term                     normal.go
//	whnf       calls core and exec until the head is a value  whnf.go
//	core       applies the rules of the spec                  core.go
//	exec       lets the next three take turns, on IC64        exec.go
//	walk       moves along the spine                          walk.go
//	run        executes compiled code                         run.go
//	interact   picks the rule for a value and its frame       interact.go
package reduce

import (
	"context"

	"github.com/ic/ic/compile"
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/code"
)

// Reducer runs one program.
type Reducer[W ic32.Word] struct {
	heap.Heap[W]
	Settings
	Findings
	// Root is a term whose one word is the program, or an Era once nobody needs it.
	Root W
	// Held is further terms that the collector keeps and updates.
	Held []W

	meter
	spine[W]
	normalizer[W]

	program *compile.Program
	code    *code.Code
	err     error
	wide    *extended // nil in IC32
}

// Settings is what a reducer takes from outside.
type Settings struct {
	// Log receives the lines of %log.
	Log func(line string)
	// Hosts are the functions that a program calls as %name.
	Hosts map[string]Host
	// Context, if set, gives the context that bounds the work that takes no fuel.
	Context func() context.Context
	// Built, if set, hears of each template and where its words went: word i at base+i.
	Built func(template *code.Template, base ic32.Loc)
	// Collected, if set, hears where the nodes went after each collection.
	Collected func(moved func(ic32.Loc) (ic32.Loc, bool))

	// Stepwise says that the code is stepwise.
	Stepwise bool
	// Speculative is for work ahead of its turn, which may be dropped. It calls no
	// host function, takes no new label or name, and leaves floating dups alone.
	Speculative bool
	// Concurrent says that other reducers are running in the same heap.
	Concurrent bool

	// Freeze makes each lambda of the result a Bound.
	Freeze bool
	// CopyStuck lets dups copy terms that are stuck for good.
	CopyStuck bool
	// Prioritize drops each ↑ that reaches the focus, and counts it in Raised.
	Prioritize bool
	// Orphans treats a variable that is not substituted as an atom, instead of waiting for it.
	Orphans bool
	// StopAtBranch ends normalising at a superposition, an erasure or a stuck dup.
	StopAtBranch bool
	// StopAtVariable ends it at a term that is stuck on a variable.
	StopAtVariable bool
}

// Findings is what reducing tells whoever is reading the term back.
type Findings struct {
	// Stuck says how the term that was last reduced ended.
	Stuck Stuckness
	// StuckOn is the cell of the variable that it waits for, if it is Flexible.
	StuckOn ic32.Loc
	// Raised counts the priorities that were dropped.
	Raised uint64
	// Frozen counts the lambdas that were made Bound.
	Frozen uint64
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

// Term is the program's term, as a wide word.
func (r *Reducer[W]) Term() uint64 { return ic32.Convert[uint64](r.Words[ic32.Val(r.Root)]) }
