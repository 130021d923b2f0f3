// Package spelling measures how far apart two names are, for suggestions.
package spelling

// Longest is the most bytes in a name that is worth comparing.
const Longest = 48

// Distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b. If either is longer than
// Longest, it is more than that.
func Distance(a, b string) int {
	if max(len(a), len(b)) > Longest {
		return Longest + 1
	}
	var rows [3][Longest + 1]uint8
	older, old, row := &rows[0], &rows[1], &rows[2]
	for j := range len(b) + 1 {
		row[j] = uint8(j)
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = uint8(i + 1)
		for j := range len(b) {
			best := old[j]
			if a[i] != b[j] {
				best = min(best, old[j+1], row[j]) + 1
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				best = min(best, older[j-1]+1)
			}
			row[j+1] = best
		}
	}
	return int(row[len(b)])
}
