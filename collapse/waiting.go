package collapse

import "github.com/ic/ic/ic32"

// Note [Waiting parts]. A part that is stuck on a variable cannot be entered until the
// variable's lambda has been, and that lambda may be inside another such part:
//
//	λt.(t ($x1 λ$x0.0) ($x2 λ$x1.0) λ$x2.$x0)
//
// Walking the whole branch again would free one part each time. So a waiting part
// leaves its number in a wrapper round the lambda's body, and is visited on its own
// once that lambda is frozen. The list lasts until a rule of collapse rearranges
// the branch, and numbers from an earlier list are ignored.

// waitingParts lists them. Their parents are the reducer's roots from rootCount on.
type waitingParts struct {
	parts       []waitingPart
	firstNumber uint32   // from 1
	freed       []uint32 // indexes of parts
	// visiting says that the second step of the path leads straight to a freed part.
	visiting bool
}

type waitingPart struct {
	child    ic32.Loc
	previous uint32 // the number of another part that waits for the same variable
}

// noteWaiting lists the part in focus, which has just been found stuck on a variable.
func (c *Collapser) noteWaiting() {
	r := c.r
	if r.Concurrent {
		return // another worker may be reading the lambda
	}
	body := &r.Words[r.StuckOn]
	if !c.isMarked(*body) {
		*body = r.Node(ic32.Make[uint64](ic32.Tmp, 0), *body, era, ic32.Make[uint64](ic32.Num, 0))
	}
	mark := &r.Words[ic32.Val(*body)+2]
	parent, child := r.Parent()
	previous := uint32(*mark)
	*mark = ic32.Make[uint64](ic32.Num, ic32.Loc(c.firstNumber+uint32(len(c.parts))))
	r.Held, c.parts = append(r.Held, parent), append(c.parts, waitingPart{child, previous})
}

// isMarked reports whether a lambda's body is in a wrapper that holds nothing back.
func (c *Collapser) isMarked(body uint64) bool {
	return ic32.KindOf(body) == ic32.Tmp && ic32.Val(body) != 0 && c.r.Words[ic32.Val(body)+1] == era
}

func (c *Collapser) isListed(number uint32) bool { return number-c.firstNumber < uint32(len(c.parts)) }

// free notes the parts that waited for a lambda which has just been frozen.
func (c *Collapser) free(body uint64) {
	if !c.isMarked(body) {
		return
	}
	for number := uint32(c.r.Words[ic32.Val(body)+2]); c.isListed(number); number = c.parts[number-c.firstNumber].previous {
		c.freed = append(c.freed, number-c.firstNumber)
	}
}

// visitFreed puts a freed part in focus, if there is one.
func (c *Collapser) visitFreed() bool {
	if len(c.freed) == 0 {
		return false
	}
	index := c.freed[len(c.freed)-1]
	c.r.Descend(c.r.Held[rootCount+index], c.parts[index].child)
	c.freed, c.visiting, c.phase = c.freed[:len(c.freed)-1], true, descending
	return true
}

func (c *Collapser) forgetWaiting() {
	c.firstNumber += uint32(len(c.parts))
	c.parts, c.freed, c.r.Held = c.parts[:0], c.freed[:0], c.r.Held[:rootCount]
}
