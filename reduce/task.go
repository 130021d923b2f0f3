package reduce

import (
	"slices"

	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
)

// This file is what package parallel needs of a reducer: a term that can be
// claimed, a way to stop half way through one, and the operands still to come.

// Note [Tasks]. A task is a term that another reducer may reduce ahead of its turn.
// It stands in a wrapper [term, high, low], whose two numbers count the work that has
// been done on it. Whoever swaps the term for a hole has claimed it.
//
// That work counts only when the task is entered in the ordinary order. In
//
//	@erase(1) + @costly(2)
//
// the right operand may be a task, and be reduced. The erasure then drops it unentered,
// so the run's count is that of one reducer.

const workBase = ic32.NarrowVals

// NewTask makes a task of the word at slot, and returns the location of its wrapper.
// It returns 0 if there is no room, or the word is a task already or has nothing to reduce.
func (r *Reducer[W]) NewTask(slot ic32.Loc) ic32.Loc {
	t := r.Words[slot]
	if kind := ic32.KindOf(t); r.Low() || ic32.Atomic.Has(kind) || kind == ic32.Tmp {
		return 0
	}
	task := r.task(t, 0)
	r.publish(slot, task)
	return ic32.Val(task)
}

func (r *Reducer[W]) task(t W, work uint64) W {
	high, low := digits[W](work)
	return r.Node(ic32.Make[W](ic32.Tmp, 0), t, high, low)
}

func digits[W ic32.Word](work uint64) (high, low W) {
	return ic32.Make[W](ic32.Num, ic32.Loc(work/workBase)), ic32.Make[W](ic32.Num, ic32.Loc(work%workBase))
}

// Claim takes the term of a task, and the work done on it, unless another has.
func (r *Reducer[W]) Claim(task ic32.Loc) (t W, work uint64, claimed bool) {
	mem := heap.MemOf(r.Words)
	if t = mem.Load(task, true); !mem.Claim(task, t, ic32.Hole[W](), true) {
		return 0, 0, false
	}
	return t, uint64(ic32.Val(r.Words[task+1]))*workBase + uint64(ic32.Val(r.Words[task+2])), true
}

// Release undoes Claim, with what the term and its work have become.
func (r *Reducer[W]) Release(task ic32.Loc, t W, work uint64) {
	mem := heap.MemOf(r.Words)
	high, low := digits[W](work)
	mem.Publish(task+1, high, true)
	mem.Set(task+2, low)
	mem.Publish(task, t, true)
}

// enterTask counts the work of the task at the head, and goes on with its term.
func (r *Reducer[W]) enterTask(task ic32.Loc) Status {
	t, work, claimed := r.Claim(task)
	if !claimed {
		return Blocked
	}
	counted := min(work, r.fuel)
	if r.fuel, r.inherited = r.fuel-counted, r.inherited+counted; counted < work {
		// The rest goes in a new wrapper, which no other reducer knows of.
		r.head, r.due = r.task(t, work-counted), ic32.NoRule
		return Paused
	}
	r.head = t
	return running
}

// Awaited is the location of the node at the head of a reducer that is Blocked.
func (r *Reducer[W]) Awaited() ic32.Loc { return ic32.Val(r.head) }

// Effort is the part of Work that this reducer did itself.
func (r *Reducer[W]) Effort() uint64 { return r.Work() - r.inherited }

// savedSlot links the words of compiled code's frame, in a term that was suspended.
const savedSlot = ic32.Dry

// WordsPerSuspendedWord is the most that Suspend allocates for each word of the spine:
// a wrapper and a link, for code that has saved no slot.
const WordsPerSuspendedWord = 5

// WordsToSuspend is the most words that Suspend allocates.
func (r *Reducer[W]) WordsToSuspend() ic32.Loc {
	if r.wide == nil {
		return 0
	}
	return WordsPerSuspendedWord * (r.Top - r.floor)
}

// Suspend turns the head and the spine back into a term, and returns the root's.
// It frees the dups and cells that the reducer has claimed, so that any other can
// go on from there.
func (r *Reducer[W]) Suspend() W {
	if r.reducing {
		r.dropDeadWords(nil)
		t := r.head
		for r.Top > r.floor+1 {
			t = r.popInto(t)
		}
		r.finishFocus(t)
	}
	return r.Words[ic32.Val(r.Root)]
}

// popInto removes the top frame, and returns it as a term around t.
func (r *Reducer[W]) popInto(t W) W {
	frame := r.Stack[r.Top-1]
	if ic32.KindOf(frame) != ic32.Ret {
		r.Top--
		r.publish(ic32.Val(frame), t)
		return frame
	}
	saved := ic32.Make[W](ic32.Era, 0)
	for range ic32.Ext(frame) + 1 {
		r.Top--
		saved = r.Node(ic32.Make[W](savedSlot, 0), r.Stack[r.Top], saved)
	}
	return r.Node(ic32.Make[W](ic32.Tmp, 0), t, saved, ic32.Make[W](ic32.Num, 0))
}

// IsSuspended reports whether a wrapper holds compiled code that was suspended.
func (r *Reducer[W]) IsSuspended(wrapper W) bool {
	return wrapper != ic32.Hole[W]() && ic32.KindOf(r.read(ic32.Val(wrapper)+1)) == savedSlot
}

// resume puts compiled code that was suspended back on the spine.
func (r *Reducer[W]) resume(saved W) {
	for ; ic32.KindOf(saved) == savedSlot; saved = r.Words[ic32.Val(saved)+1] {
		r.Push(r.Words[ic32.Val(saved)])
	}
}

// PendingOperands returns the slots of the outermost right operands whose left ones
// are being reduced, up to most of them. It reads the whole spine.
func (r *Reducer[W]) PendingOperands(most int) (slots []ic32.Loc) {
	x := r.wide
	if x == nil {
		return nil
	}
	// A frame's size is on top of it, so the spine can be read only downwards.
	var operators []ic32.Loc
	for top := x.Top; top > x.floor; top-- {
		if len(operators) > 4*most {
			operators = slices.Delete(operators, 0, 3*most)
		}
		switch frame := x.Stack[top-1]; {
		case isNumeric(frame) && frame&swappedBit == 0:
			if !ic32.Atomic.Holds(x.words(frame)[1]) && ic32.KindOf(x.words(frame)[1]) != ic32.Tmp {
				operators = append(operators, top-1)
			}
		case ic32.KindOf(frame) == ic32.Ret:
			if in := x.tables.Instrs[ic32.Val(frame)]; in.Cases != nil && in.Cases.Forks && in.Result == in.Subject {
				operators = append(operators, top-1)
			}
			top -= ic32.Loc(ic32.Ext(frame))
		}
	}
	// Rewriting a frame moves those above it, so the innermost goes first.
	for _, at := range operators[max(len(operators)-most, 0):] {
		if ic32.KindOf(x.Stack[at]) == ic32.Ret {
			at = x.operatorFrame(at)
		}
		if at != 0 {
			slots = append(slots, ic32.Val(x.Stack[at])+1)
		}
	}
	slices.Reverse(slots)
	return slots
}

// operatorFrame replaces compiled code that waits for a left operand with the frames
// that the rules would have there, in which the right one is a term. It returns
// where the operator's frame is, or 0 if there is no room.
func (x *extended) operatorFrame(at ic32.Loc) ic32.Loc {
	if x.Low() {
		return 0
	}
	head, top, in := x.head, x.Top, x.tables.Instrs[ic32.Val(x.Stack[at])]
	first := at - ic32.Loc(ic32.Ext(x.Stack[at]))
	// With a hole for the left operand, the code's fallback pushes those frames and stops.
	copy(x.Stack[top:], x.Stack[first:at])
	x.Stack[top+ic32.Loc(in.Subject)] = holeWord
	run[concurrent](x, in.Cases.Rules)
	walk[concurrent](x)
	frames, built := slices.Clone(x.Stack[top:x.Top]), x.head == holeWord
	if x.head, x.Top = head, top; !built {
		return 0
	}
	x.Top = ic32.Loc(len(slices.Replace(x.Stack[:top], int(first), int(at)+1, frames...)))
	return first + ic32.Loc(len(frames)) - 1
}
