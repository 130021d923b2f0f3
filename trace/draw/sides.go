package draw

import (
	"sort"

	"github.com/ic/ic/internal/limit"
)

// endBytes is what the budget is charged for listing one end of a wire, twice.
const endBytes = 48

// chooseSides decides round which side of its body each binder's wire goes. It
// crosses the other wires that leave the body on that side of its variable, so
// the side with fewer of those wins.
func (net *Net) chooseSides() {
	enclosed := net.enclosedEnds()
	leaving := tally(limit.Make[int](net.budget, len(net.nodes)+1))
	for n := range net.backwards {
		if n.reads != nil || n.wired() {
			leaving.add(n.index, 1)
		}
		for _, end := range enclosed[n.index] {
			leaving.add(end, -1)
		}
		if n.side = -1; !n.wired() || n.floats && len(n.binds.mentions) > 1 {
			continue
		}
		use := n.binds.mentions[0].index
		before, after := use-n.index, n.end-use
		if before > 0 && after > 0 {
			if onLeft, onRight := leaving.between(n.index, use), leaving.between(use, n.end); onLeft != onRight {
				before, after = onLeft, onRight
			}
		}
		if after < before {
			n.side = 1
		}
	}
}

// enclosedEnds lists the ends of each wire at the smallest subtree that has them all.
func (net *Net) enclosedEnds() [][]int {
	enclosed := limit.Make[[]int](net.budget, len(net.nodes))
	var path []*node
	for n := range net.forwards {
		for len(path) > 0 && path[len(path)-1] != n.parent {
			path = path[:len(path)-1]
		}
		path = limit.Push(net.budget, path, n)
		w := n.reads
		if n.wired() {
			w = n.binds
		}
		if w == nil {
			continue
		}
		net.budget.Charge(endBytes)
		if w.ends = limit.Push(net.budget, w.ends, n.index); len(w.ends) > len(w.mentions) {
			around := path[sort.Search(len(path), func(i int) bool { return path[i].index > w.ends[0] })-1]
			enclosed[around.index] = append(limit.Room(net.budget, enclosed[around.index], len(w.ends)), w.ends...)
		}
	}
	return enclosed
}

// tally is a Fenwick tree: a count at each index, and the sums of ranges.
type tally []int

func (t tally) add(index, count int) {
	for i := index + 1; i < len(t); i += i & -i {
		t[i] += count
	}
}

func (t tally) between(from, to int) (sum int) {
	for ; to > 0; to &= to - 1 {
		sum += t[to]
	}
	for ; from > 0; from &= from - 1 {
		sum -= t[from]
	}
	return sum
}
