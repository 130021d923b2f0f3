package parallel

import (
	"github.com/ic/ic/heap"
	"github.com/ic/ic/ic32"
	"github.com/ic/ic/reduce"
)

// snapshot is a closed term outside any heap, and the work that has been done on it.
type snapshot struct {
	// The words are wide, and located as if they came straight after the constants.
	root  uint64
	words []uint64
	work  uint64
	// unusedLambdas locates, in the heap that it came from, the term's lambdas whose
	// variable is not in it.
	unusedLambdas []ic32.Loc
}

func (p *snapshot) bytes() int64 { return 8 * int64(len(p.words)) }

// binder is a lambda or a dup that pack has met.
type binder struct {
	copy ic32.Loc // of its cell
	// uses counts the words that point to it: a closed term has two for a dup, and for a
	// lambda the lambda itself and perhaps its variable.
	uses      int
	isDup     bool
	hasLambda bool
}

// pack copies a term that the reducer has claimed, if it is closed and has at most
// so many words. It also returns how many it read.
//
// Other workers may be running, so it claims each dup for as long as it reads the value.
// A variable in there may belong to another's lambda, so every write to a lambda's cell is published.
func pack[W ic32.Word](r *reduce.Reducer[W], root W, work uint64, most int) (p *snapshot, read uint64) {
	mem, words, binders := heap.MemOf(r.Words), []uint64{ic32.Convert[uint64](root)}, map[ic32.Loc]binder{}
	for pending := []int{0}; len(pending) > 0; {
		at := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		t := substituted(mem, words[at])
		kind, loc, size := ic32.KindOf(t), ic32.Val(t), ic32.Size(t, r.Shapes)
		words[at] = t
		switch {
		case size == 0 || loc < r.Static:
		case ic32.Copyable.Has(kind), len(words) > most, kind == ic32.Tmp && !r.IsSuspended(ic32.Convert[W](t)):
			return nil, uint64(len(words))
		case kind == ic32.Lam || ic32.Variables.Has(kind):
			b, met := binders[loc]
			if !met {
				b.copy, b.isDup, words = ic32.Loc(len(words)), ic32.IsDup(t), append(words, 0)
			}
			if value := mem.Load(loc, true); kind == ic32.Lam || b.isDup && !met {
				if b.isDup {
					if ic32.IsSub(value) || !mem.Claim(loc, value, ic32.Hole[W](), true) {
						return nil, uint64(len(words))
					}
					defer mem.Publish(loc, value, true)
				}
				words[b.copy], pending = ic32.Convert[uint64](value), append(pending, int(b.copy))
			}
			b.uses, b.hasLambda = b.uses+1, b.hasLambda || kind == ic32.Lam
			binders[loc], words[at] = b, ic32.Head(t)|uint64(r.Static+b.copy)
		default:
			words[at] = ic32.Head(t) | uint64(r.Static+ic32.Loc(len(words)))
			for _, word := range r.Words[loc : loc+size] {
				words, pending = append(words, ic32.Convert[uint64](word)), append(pending, len(words))
			}
		}
	}
	p = &snapshot{root: words[0], words: words, work: work}
	for loc, b := range binders {
		if b.hasLambda && b.uses == 1 {
			p.unusedLambdas = append(p.unusedLambdas, loc)
		} else if b.uses == 1 {
			return nil, uint64(len(words))
		}
	}
	return p, uint64(len(words))
}

// substituted follows the substitutions that the collector would, in either width: see
// Note [Substitutions] in package reduce.
func substituted[W ic32.Word](mem heap.Mem[W], t uint64) uint64 {
	for kind := ic32.KindOf(t); ic32.Variables.Has(kind) && kind != ic32.Atom; kind = ic32.KindOf(t) {
		cell := ic32.Convert[uint64](mem.Load(ic32.Val(t), true))
		value := cell &^ ic32.SubBit[uint64]()
		if value == cell || kind == ic32.Cell && !ic32.Copyable.Holds(value) {
			break
		}
		t = value
	}
	return t
}

// packAll suspends a reducer that is alone in its heap, and packs its term.
func packAll[W ic32.Word](r *reduce.Reducer[W], work uint64) (*snapshot, error) {
	r.Begin(r.Suspend())
	if err := r.Collect(); err != nil {
		return nil, err
	}
	p := &snapshot{root: r.Term(), words: make([]uint64, r.Next-r.Static), work: work}
	for i, word := range r.Words[r.Static:r.Next] {
		p.words[i] = ic32.Convert[uint64](word)
	}
	return p, nil
}

// unpack copies a term into a heap that has room for it.
func unpack[W ic32.Word](r *reduce.Reducer[W], p *snapshot) W {
	base := r.Alloc(ic32.Loc(len(p.words)))
	relocate := func(word uint64) W {
		if t := word &^ ic32.SubBit[uint64](); ic32.Val(t) >= r.Static && ic32.Size(t, r.Shapes) > 0 {
			word += uint64(base - r.Static)
		}
		return ic32.Convert[W](word)
	}
	for i, word := range p.words {
		r.Words[base+ic32.Loc(i)] = relocate(word)
	}
	return relocate(p.root)
}
