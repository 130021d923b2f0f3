package reduce

import (
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
)

// A guest is a reducer that works in another's heap, on an errand: a term that
// the owner has yet to reach. The two may meet at any dup or shared cell, where
// an atomic swap decides who reduces it. The loser stalls.
//
// Nobody waits for a guest. The owner recalls them all whenever it stalls, and
// each leaves its work in the heap, as terms that anyone can go on with. So only
// the owner ever meets an error, a cycle or a limit, and in one thread's order.
//
// An errand's account is the work done on its term, as two digits. It counts once
// the errand is entered.
const (
	accountKind = ic32.App
	accountBase = ic32.NarrowVals
)

// The state of an errand is the hole while it has a guest, and otherwise one of these.
const (
	errandOpen    ic32.Loc = iota
	errandResting          // its last guest got nowhere, so others have a turn first
	errandDone
)

// slotLink links the slots of compiled code that has been put down.
const slotLink = ic32.Dry

func (r *Reducer[W]) isErrand(t W) bool {
	return ic32.KindOf(t) == ic32.Tmp && t != ic32.Hole[W]() && ic32.KindOf(r.Words[ic32.Val(t)+1]) == accountKind
}

// load reads a word that another worker may write.
func (r *Reducer[W]) load(loc ic32.Loc) W { return heap.MemOf(r.Words).Load(loc, r.Shared()) }

// publish writes a word that another worker may read.
func (r *Reducer[W]) publish(loc ic32.Loc, word W) {
	heap.MemOf(r.Words).Publish(loc, word, r.Shared())
}

func (r *Reducer[W]) account(errand W) uint64 {
	digits := r.Words[ic32.Val(r.Words[ic32.Val(errand)+1]):]
	return uint64(ic32.Val(digits[0]))*accountBase + uint64(ic32.Val(digits[1]))
}

func (r *Reducer[W]) setAccount(errand W, work uint64) {
	digits := r.Words[ic32.Val(r.Words[ic32.Val(errand)+1]):]
	digits[0], digits[1] = ic32.Make[W](ic32.Num, ic32.Loc(work/accountBase)), ic32.Make[W](ic32.Num, ic32.Loc(work%accountBase))
}

// errandAt makes the word at loc an errand, unless it is one.
func (r *Reducer[W]) errandAt(loc ic32.Loc) W {
	if t, zero := r.Words[loc], ic32.Make[W](ic32.Num, 0); !r.isErrand(t) {
		account := r.Node(ic32.Make[W](accountKind, 0), zero, zero)
		r.Words[loc] = r.Node(ic32.Make[W](ic32.Tmp, 0), t, account, ic32.Make[W](ic32.Num, errandOpen))
	}
	return r.Words[loc]
}

// mayRelend reports whether an errand is open, and ends its rest if it has one.
func (r *Reducer[W]) mayRelend(errand W) bool {
	state, open := ic32.Val(errand)+2, ic32.Make[W](ic32.Num, errandOpen)
	was := r.load(state)
	if was == ic32.Make[W](ic32.Num, errandResting) {
		r.Words[state] = open
	}
	return was == open
}

// Worker is a reducer of either width. Those in one heap have the same.
type Worker interface {
	Work() uint64
	Effort() uint64
}

// Join makes a new reducer the guest for a loan in place. The lender's heap must be open.
func (r *Reducer[W]) Join(other Worker, loan *Loan) error {
	lender := other.(*Reducer[W])
	if err := r.Heap.Join(&lender.Heap); err != nil {
		return err
	}
	if r.wide != nil {
		// No worker may meet a node whose shape it does not know.
		r.wide.tables = lender.wide.tables
	}
	r.Root, r.asOperand = ic32.Convert[W](loan.errand), loan.Operand
	r.open = ic32.Make[W](ic32.Era, 0)
	r.Words[ic32.Val(r.Root)+2] = ic32.Hole[W]()
	r.Aim(r.Root, 0)
	return nil
}

// Deliver ends a guest's errand, which it has finished.
func (r *Reducer[W]) Deliver() { r.release(r, errandDone) }

func (r *Reducer[W]) release(guest *Reducer[W], state ic32.Loc) {
	r.setAccount(guest.Root, r.account(guest.Root)+guest.Work())
	r.publish(ic32.Val(guest.Root)+2, ic32.Make[W](ic32.Num, state))
	guest.Root = ic32.Make[W](ic32.Era, 0)
}

// Recall leaves the owner alone in its heap, and takes over the work of guests,
// none of which may be running. One that did less than leastWork got nowhere. It
// returns how many frames they had. After an error the term is lost.
func (r *Reducer[W]) Recall(workers []Worker, leastWork uint64) (frames ic32.Loc, err error) {
	guests := make([]*Reducer[W], len(workers))
	for i, worker := range workers {
		guests[i] = worker.(*Reducer[W])
		guests[i].dropDeadWords()
		frames += guests[i].Top
	}
	r.Enclose()
	if r.wide != nil {
		const mostWordsPerFrame = 3
		r.wide.loadCode()
		if err := r.Grow(mostWordsPerFrame * frames); err != nil {
			return 0, err
		}
	}
	for _, guest := range guests {
		if guest.Root == ic32.Make[W](ic32.Era, 0) {
			continue
		}
		if guest.reducing {
			r.Words[guest.focusLoc()] = r.putDown(guest.head, guest.Stack[guest.floor+1:guest.Top])
		}
		state := errandOpen
		if guest.Effort() < leastWork {
			state = errandResting
		}
		r.release(guest, state)
	}
	if r.MakeRoom() == Failed {
		return 0, r.err
	}
	return frames, nil
}

// CodeSize grows whenever the reducer loads newly compiled code.
func (r *Reducer[W]) CodeSize() int {
	if r.wide == nil {
		return 0
	}
	return len(r.wide.tables.Instrs)
}

// putDown turns a head and its spine back into a term, and frees the cells on it.
func (r *Reducer[W]) putDown(t W, spine []W) W {
	for top := len(spine) - 1; top >= 0; top-- {
		frame := spine[top]
		if ic32.KindOf(frame) != ic32.Ret {
			r.Words[ic32.Val(frame)], t = t, frame
			continue
		}
		slots := ic32.Make[W](ic32.Era, 0)
		for range ic32.Ext(frame) {
			top--
			slots = r.Node(ic32.Make[W](slotLink, 0), spine[top], slots)
		}
		t = r.Node(ic32.Make[W](ic32.Tmp, 0), t, frame, slots)
	}
	return t
}

// pickUp enters a wrapper whose term is not stuck.
func (r *Reducer[W]) pickUp(wrapper W) Status {
	node := ic32.Val(wrapper)
	switch second := r.Words[node+1]; ic32.KindOf(second) {
	case accountKind:
		if r.load(node+2) == ic32.Hole[W]() {
			return Stalled
		}
		work := r.account(wrapper)
		due := min(work, r.mostWork-min(r.Work(), r.mostWork))
		if r.Charge(due); due < work {
			r.setAccount(wrapper, work-due)
			return Paused
		}
	case ic32.Ret:
		for link := r.Words[node+2]; ic32.KindOf(link) == slotLink; link = r.Words[ic32.Val(link)+1] {
			r.Push(r.Words[ic32.Val(link)])
		}
		r.Push(second)
	}
	r.head = r.unwrap(wrapper)
	return running
}
