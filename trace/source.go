package trace

import (
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/code"
	"github.com/ic/ic/internal/engine"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/internal/sparse"
	"github.com/ic/ic/reduce"
)

// leaves are the kinds that have nothing inside them, once resolved.
var leaves = ic32.Atomic&^(1<<ic32.Done) | 1<<ic32.Var

// source reads a run's heap as if its term were in one piece. The lambdas that it
// builds for closures get locations past the heap's end.
type source struct {
	budget *limit.Budget

	heap heap.View
	end  ic32.Loc
	code *code.Code

	trail  []reduce.Link
	levels sparse.Table[int] // by slot: the index in trail

	// shortcuts leads from a cell to a later one in its chain of substitutions. A
	// loop that passes an argument on unread makes a chain as long as the run, which
	// each snapshot would walk again. A collection invalidates them.
	shortcuts sparse.Table[ic32.Loc]

	opened  []uint64
	binders sparse.Table[origin] // of the opened words
	inputs  []uint64
}

// open starts on a run, and reads at most that many links of the path from the head
// to the root. If the path is longer, the term cannot be reached from the root.
func (s *source) open(run *engine.Engine, links int) {
	s.heap, s.code = run.View(), run.Code()
	s.end = ic32.Loc(len(s.heap.Narrow) + len(s.heap.Wide))
	// The trail's length is not known, so its room is doubled until it fits.
	for room := min(links, max(cap(s.trail), 512)); ; room = min(links, 2*room) {
		if s.trail = run.Trail(limit.Room(s.budget, s.trail[:0], room), room); len(s.trail) < room || room == links {
			break
		}
	}
	s.levels.Reset()
	for level, link := range s.trail {
		s.budget.Tick()
		*s.levels.At(s.budget, link.Slot) = level
	}
}

func (s *source) at(loc ic32.Loc) uint64 {
	if loc == 0 {
		return hole
	}
	if loc >= s.end {
		return s.opened[loc-s.end]
	}
	if level := s.levels.Find(loc); level != nil {
		return s.trail[*level].Term
	}
	return s.heap.At(loc)
}

// resolve is [heap.View.Resolve], and also looks through a Cell whose value is too
// simple to need a name.
func (s *source) resolve(t uint64) uint64 {
	var cell uint64
	for {
		switch kind := ic32.KindOf(t); kind {
		case ic32.Var, ic32.Dup0, ic32.Dup1, ic32.Cell:
			word := s.at(ic32.Val(t))
			if ic32.IsSub(word) {
				t = s.substitute(ic32.Val(t))
				continue
			}
			if kind == ic32.Cell && cell == 0 {
				cell, t = t, word
				continue
			}
		case ic32.Tmp, ic32.Done:
			if t != hole {
				t = s.at(ic32.Val(t))
				continue
			}
		case ic32.CtrShared, ic32.CloShared:
			if ic32.Ext(t) == ic32.ShapeSide { // it shows as the variable of its dup
				t = s.at(ic32.Val(t))
				continue
			}
			t = ic32.MakeExt(kind-1, ic32.Ext(t), ic32.Val(t))
		}
		if cell != 0 && !losesNoSharing(t) {
			return cell
		}
		return t
	}
}

// losesNoSharing reports whether a term can be shown at each of its uses without
// seeming to repeat any work.
func losesNoSharing(t uint64) bool {
	kind := ic32.KindOf(t)
	return leaves.Has(kind) || kind == ic32.Cell || kind == ic32.Clo && ic32.Val(t) == 0
}

// substitute follows the substitution in a cell, and any that it leads straight to.
func (s *source) substitute(first ic32.Loc) uint64 {
	const longChain = 8
	substitutable := ic32.Variables &^ ic32.Inert
	for cell, length := first, 0; ; length++ {
		if later := s.shortcuts.Find(cell); later != nil {
			cell = *later
		}
		t := s.at(cell) &^ ic32.SubBit[uint64]()
		if !substitutable.Has(ic32.KindOf(t)) || !ic32.IsSub(s.at(ic32.Val(t))) {
			if length >= longChain {
				*s.shortcuts.At(s.budget, first) = cell
			}
			return t
		}
		cell = ic32.Val(t)
	}
}

func (s *source) node(head uint64, words ...uint64) uint64 {
	loc := s.end + ic32.Loc(len(s.opened))
	s.opened = append(limit.Room(s.budget, s.opened, len(words)), words...)
	return head | uint64(loc)
}

// lambda builds the lambda that a closure stands for.
func (s *source) lambda(closure uint64) uint64 {
	variable := s.node(ic32.Make[uint64](ic32.Var, 0), hole)
	body := s.closureBody(closure, variable)
	s.opened[ic32.Val(variable)-s.end] = body
	return ic32.MakeExt(ic32.Lam, s.code.Tables().Targets[ic32.Ext(closure)].LambdaShape, ic32.Val(variable))
}

func (s *source) closureBody(closure, variable uint64) uint64 {
	template, binder := s.code.Body(ic32.Ext(closure))
	s.heap.Shapes = s.code.Tables().Shapes
	s.inputs = s.inputs[:0]
	for i := range s.heap.Size(closure) {
		s.inputs = append(s.inputs, s.at(ic32.Val(closure)+i))
	}
	s.inputs = append(s.inputs, variable)

	base := ic32.Val(s.node(0, template.Words...))
	first := base - s.end
	for i, word := range template.Words {
		if code.IsPointer(word) {
			s.opened[first+ic32.Loc(i)] += uint64(base)
		}
	}
	for _, gap := range template.Holes {
		input := &s.inputs[gap.Input]
		if gap.Shared && !(ic32.Copyable | leaves).Has(ic32.KindOf(*input)) {
			*input = s.node(ic32.Make[uint64](ic32.Cell, 0), *input)
		}
		word := *input
		for _, field := range gap.Path {
			word = s.at(ic32.Val(word) + ic32.Loc(field))
		}
		s.opened[first+gap.At] = word
	}
	noteOrigins(s.budget, &s.binders, template.Binders, base)
	noteOrigins(s.budget, &s.binders, []code.NamedCell{{Variable: variable, Binder: binder}}, 0)
	return s.opened[first]
}
