package parallel

import (
	"iter"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/reduce"
)

// The functions here make tasks of the work that a reducer has ahead of it. Each
// returns about how many words it read.

// offer makes a task of the word at slot, and reports whether it did.
func (s *space[W]) offer(r *reduce.Reducer[W], slot ic32.Loc, operand bool) bool {
	node := r.NewTask(slot)
	if node != 0 {
		s.push(task{node, operand})
	}
	return node != 0
}

// offerTerms makes a task for each idle core. It takes the outermost terms, which are
// likely to be the largest: later children of the nodes on the path, and then right operands.
func (s *space[W]) offerTerms(r *reduce.Reducer[W]) (cost uint64) {
	// The middle of a long path is most likely a list, whose steps have no later child.
	const ends = 64
	wanted := max(int(s.idle.Load()), 1)
	for depth := 1; depth < r.Depth() && wanted > 0; depth++ {
		if depth == ends {
			depth = max(depth, r.Depth()-ends)
		}
		parent, inHand := r.Step(depth)
		last := r.Children(parent) - 1
		if last > inHand && !s.inPlace && isInList(r, depth) {
			last-- // a remote tail would pass on its own tail, and each would copy the result
		}
		for child := last; child > inHand && wanted > 0; child-- {
			slot := reduce.Slot(parent, child)
			// The first word of a stuck term is stuck already.
			if cost++; slot != ic32.Val(parent) && s.offer(r, slot, false) {
				wanted--
			}
		}
	}
	if wanted > 0 && ic32.IsWide[W]() {
		for _, slot := range r.PendingOperands(wanted) {
			s.offer(r, slot, true)
		}
		cost += uint64(r.Top) - 2*uint64(r.Depth())
	}
	return cost
}

// isInList reports whether many steps of the path, up to depth, are each at a last child.
func isInList[W ic32.Word](r *reduce.Reducer[W], depth int) bool {
	const links = 8
	for link := depth - 1; link >= depth-links; link-- {
		if link < 1 {
			return false
		}
		if parent, child := r.Step(link); child+1 < r.Children(parent) {
			return false
		}
	}
	return true
}

// offerBranches makes tasks of the next branches of a collapse. A branch is often
// far shorter than a turn, so it takes many for each worker.
func (s *space[W]) offerBranches(branches iter.Seq[ic32.Loc]) (cost uint64) {
	const branchesEach = 128
	if branches == nil {
		return 0
	}
	for slot := range branches {
		s.offer(s.owner, slot, false)
		if cost++; cost >= branchesEach*uint64(s.Workers) {
			break
		}
	}
	return cost
}

// offerChildren makes tasks of the children of a value, if tasks are scarce, and
// reports whether it did. That is how a list is shared: each of its links gives a
// task for the item, and one for the next link.
func (s *space[W]) offerChildren(r *reduce.Reducer[W], t W) bool {
	const wordsPerTask, mostChildren = 3, 16
	children := r.Children(t)
	if !ic32.Values.Has(ic32.KindOf(t)) || children > mostChildren || r.Next+wordsPerTask*children >= r.Limit ||
		s.readyCount() >= 2*s.Workers {
		return false
	}
	for child := range children {
		s.offer(r, reduce.Slot(t, child), false)
	}
	return true
}
