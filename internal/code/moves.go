package code

import "slices"

// schedule orders moves between slots so that they act as if all were made at once:
// no slot is set before the moves that read it. A cycle goes by way of the spare slot.
// The moves must be in ascending order of To.
//
//	1→0, 0→1, 0→2   becomes   0→2, 0→spare, 1→0, spare→1
func schedule(moves []Move, spare uint32) []Move {
	moves = slices.DeleteFunc(moves, func(move Move) bool { return move.From == move.To })
	if len(moves) < 2 {
		return moves
	}
	// Each move waits for those that read its destination.
	const done = -1
	waits, ordered := make([]int, len(moves)), make([]Move, 0, len(moves))
	overwriter := func(i int) (int, bool) {
		return slices.BinarySearchFunc(moves, moves[i].From, func(move Move, slot uint32) int { return int(move.To) - int(slot) })
	}
	for i := range moves {
		if j, found := overwriter(i); found {
			waits[j]++
		}
	}
	// emit makes a move, and then each that was waiting only for the one before.
	emit := func(i int) {
		for found := true; found && waits[i] == 0; {
			ordered, waits[i] = append(ordered, moves[i]), done
			if i, found = overwriter(i); found {
				waits[i]--
			}
		}
	}
	for i := range moves {
		emit(i)
	}
	// Only cycles are left. The last move of each reads the slot that the first sets.
	for i := range moves {
		if waits[i] > 0 {
			ordered, waits[i] = append(ordered, Move{moves[i].To, spare}), 0
			emit(i)
			ordered[len(ordered)-1].From = spare
		}
	}
	return ordered
}
