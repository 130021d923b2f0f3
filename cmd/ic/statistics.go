package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/ic/ic"
)

func writeStats(w io.Writer, stats ic.Stats) {
	fmt.Fprintf(w, "WORK: %d interactions\nTIME: %.7f seconds\nSIZE: %d nodes\nPERF: %.3f MIPS\nMODE: %s\n",
		stats.Work, stats.Elapsed.Seconds(), stats.PeakWords, mips(stats.Work, stats.Elapsed), mode(stats.Threads))
}

// mips is the rate in millions of interactions a second.
func mips(work uint64, elapsed time.Duration) float64 {
	if elapsed <= 0 {
		return 0
	}
	return float64(work) / elapsed.Seconds() / 1e6
}

func mode(threads int) string {
	if threads <= 1 {
		return "CPU"
	}
	return fmt.Sprintf("CPU (%d threads)", threads)
}

func commonestFirst(counts map[ic.Rule]uint64) []ic.Rule {
	return slices.SortedFunc(maps.Keys(counts), func(a, b ic.Rule) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a.String(), b.String()))
	})
}
