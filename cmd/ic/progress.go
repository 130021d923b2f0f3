package main

import (
	"fmt"
	"os"
	"time"

	"github.com/ic/ic"
)

const (
	progressAfter = time.Second
	progressEvery = 100 * time.Millisecond
	eraseLine     = "\r\x1b[K"
)

// progressLine is the live line that a long run shows on a terminal.
type progressLine struct {
	due   time.Duration
	shown bool
}

func (p *progressLine) update(stats ic.Stats) {
	if stats.Elapsed < max(p.due, progressAfter) {
		return
	}
	p.due = stats.Elapsed + progressEvery
	if p.shown = isTerminal(os.Stderr); p.shown {
		line := fmt.Sprintf("%d interactions, %.1f MIPS, %.1f MiB",
			stats.Work, mips(stats.Work, stats.Elapsed), float64(stats.PeakBytes)/(1<<20))
		fmt.Fprint(os.Stderr, eraseLine+paletteFor(os.Stderr).paint(faint, line))
	}
}

// erase must come before any other output, which may go to the same terminal.
func (p *progressLine) erase() {
	if p.shown {
		fmt.Fprint(os.Stderr, eraseLine)
		p.shown = false
	}
}
