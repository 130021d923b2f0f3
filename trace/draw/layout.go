package draw

import (
	"unicode"

	"github.com/ic/ic/internal/limit"
)

// Lengths, in pixels.
const (
	margin       = 16
	charWidth    = 8 // of a 13px monospace font, rounded up
	boxHeight    = 26
	textHeight   = 18
	eraserRadius = 8
	eraserReach  = 32 // from a binder's side to the far edge of its eraser
	portLength   = 8  // of a principal port's arrow
	portPitch    = 16
	stripGap     = 14 // between neighbouring subtrees
	laneGap      = 12 // between a subtree and the wire beside it, or beneath it
	rowGap       = 26
)

// place is where a node is. It is filled in by the layout.
type place struct {
	index, end int // its subtree is nodes[index:end]
	x, y       int // of its centre and its top
	w, h       int
	// left and right are how far its strip reaches from x.
	left, right int
	// side is -1 if its side port is on the left, and 1 if on the right.
	side int
}

func (p *place) bottom() int { return p.y + p.h }
func (p *place) middle() int { return p.y + p.h/2 }

// lane is the x of the column in which the wire from the side port runs.
func (p *place) lane() int {
	if p.side < 0 {
		return p.x - p.left
	}
	return p.x + p.right
}

// route is how a wire runs: down from each of its ends, and across.
type route struct {
	level int // the y at which it runs across
	from  int // the x of its leftmost end
	top   int // the y from which that end comes down
	met   int // how many of its ends the sweep has passed
}

func (net *Net) layOut() {
	net.chooseSides()
	for n := range net.backwards {
		n.measure()
	}
	root := net.nodes[0]
	root.x, root.y = margin+root.left, margin
	// A node adds at most one step, for itself or for an end of its wire.
	floor := skyline(limit.Make[step](net.budget, len(net.nodes))[:0])
	net.walk(root, floor.enter, floor.leave)
	net.width, net.height = root.left+root.right+2*margin, floor.deepest(0)+margin
}

func textWidth(text string) (width int) {
	for _, char := range text {
		if width += charWidth; char >= 0x2E80 || unicode.Is(unicode.So, char) {
			width += charWidth // ideographs and pictographs
		}
	}
	return width
}

// measure sizes a node's strip, and sets its children's x relative to its own.
func (n *node) measure() {
	switch n.form {
	case box:
		n.w, n.h = max(textWidth(n.text)+16, portPitch*len(n.children), 32), boxHeight
	case eraser:
		n.w, n.h = 2*eraserRadius, 2*eraserRadius
	default:
		n.w, n.h = textWidth(n.text), textHeight
	}
	n.left = max(n.w, textWidth(n.caption)) / 2
	n.right = n.left
	if len(n.children) > 0 {
		first, last := n.children[0], n.children[len(n.children)-1]
		for i, child := range n.children[1:] {
			child.x = n.children[i].x + n.children[i].right + stripGap + child.left
		}
		centre := last.x / 2
		for _, child := range n.children {
			child.x -= centre
		}
		n.left, n.right = max(n.left, first.left-first.x), max(n.right, last.x+last.right)
	}
	switch {
	case n.unused():
		n.left = max(n.left, n.w/2+eraserReach)
	case n.wired() && n.side < 0:
		n.left += laneGap
	case n.wired():
		n.right += laneGap
	}
}

// row is the y down to which the edge from a node's parent curves. From there
// it is straight.
func (n *node) row() int {
	if n.parent.form != box {
		return n.parent.bottom() + rowGap/3
	}
	return n.parent.bottom() + rowGap
}

// skyline is how far down the picture reaches, over the part of it that a sweep
// from left to right has passed. A wire that is laid merges all that it spans
// into one step, so the whole sweep is linear.
type skyline []step

// step says that, from the step before up to x, all is clear from y down.
type step struct{ x, y int }

// deepest removes the steps to the right of x, and returns the lowest.
func (s *skyline) deepest(x int) (y int) {
	for len(*s) > 0 && (*s)[len(*s)-1].x > x {
		y = max(y, (*s)[len(*s)-1].y)
		*s = (*s)[:len(*s)-1]
	}
	return y
}

func (s *skyline) enter(n *node) {
	if n.parent != nil {
		n.x, n.y = n.parent.x+n.x, n.row()
	}
	if n.caption != "" {
		n.y += textHeight
	}
	if n.form == box || n.form == eraser {
		n.y += portLength
	}
	if n.wired() && n.side < 0 {
		// A dup moves down to the level of its wire, so that the wire need not climb to it.
		if laid := s.meet(n.binds, n.lane(), n.middle()); laid && n.floats {
			n.y = n.binds.level - n.h/2
		}
	}
	if n.reads != nil {
		s.meet(n.reads, n.x, n.bottom()+laneGap)
	} else if len(n.children) == 0 {
		*s = append(*s, step{n.x, n.bottom() + laneGap})
	}
}

func (s *skyline) leave(n *node) {
	if n.wired() && n.side > 0 {
		s.meet(n.binds, n.lane(), n.middle())
	}
}

// meet passes one end of a wire. If that is the last, it lays the wire.
func (s *skyline) meet(w *wire, x, y int) (laid bool) {
	if w.met++; w.met == 1 {
		w.from, w.top = x, y
	}
	if laid = w.met > len(w.mentions); laid {
		w.level = max(w.top, y, s.deepest(w.from))
		y = w.level
	}
	*s = append(*s, step{x, y + laneGap})
	return laid
}
