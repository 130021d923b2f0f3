package main

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A run of HVM4 shorter than this measures little but its start-up.
const shortestCounted = 50 * time.Millisecond

const absent = "–"

// An underscore inside a word is plain text already.
var markdownSyntax = regexp.MustCompile("[\\\\`*\\[\\]<>|&~$]|\\b_|_\\b")

func (c contest) heading() string {
	measure := "time"
	if c.byRate {
		measure = "PERF"
	}
	ours, peer := c.ours.title(), c.peer.title()
	return tableLine("Program", ours+" "+measure, peer+" "+measure, "Speed-up", ours+" memory", peer+" memory", "Memory ratio", "Note") +
		"|---|--:|--:|--:|--:|--:|--:|---|\n"
}

func (side contender) title() string {
	return strings.Join(append([]string{string(side.kind)}, side.flags...), " ")
}

func (c contest) formatRow(r row) string {
	var notes []string
	if r.ours.fault != "" {
		notes = append(notes, "ic: "+r.ours.fault)
	}
	if r.peer.fault != "" {
		notes = append(notes, "peer: "+r.peer.fault)
	}
	speedUp, memoryRatio := c.ratios(r)
	if speedUp > 0 && !c.counts(r) {
		notes = append(notes, fmt.Sprintf("under %v: not in the means", shortestCounted))
	}
	return tableLine(r.name,
		c.formatSpeed(r.ours), c.formatSpeed(r.peer), figure("%.2f×", speedUp),
		figure("%.1f MiB", r.ours.mebibytes()), figure("%.1f MiB", r.peer.mebibytes()), figure("%.3f", memoryRatio),
		strings.Join(notes, "; "))
}

func (c contest) formatSpeed(s score) string {
	if c.byRate {
		return figure("%.1f MIPS", s.mips())
	}
	return figure("%.3f s", s.seconds())
}

// summary gives the geometric mean and the worst case of each ratio.
func (c contest) summary(rows []row) string {
	var speedUps, memoryRatios []float64
	for _, r := range rows {
		speedUp, memoryRatio := c.ratios(r)
		if speedUp > 0 && c.counts(r) {
			speedUps = append(speedUps, speedUp)
			if memoryRatio > 0 {
				memoryRatios = append(memoryRatios, memoryRatio)
			}
		}
	}
	if len(speedUps) == 0 {
		return "\nNo program counts towards a mean.\n"
	}
	text := fmt.Sprintf("\nSpeed-up on %d of %d programs: geometric mean %.2f×, worst %.2f×.\n",
		len(speedUps), len(rows), geometricMean(speedUps), slices.Min(speedUps))
	if len(memoryRatios) > 0 {
		text += fmt.Sprintf("Peak memory over the peer's: geometric mean %.3f, worst %.3f.\n",
			geometricMean(memoryRatios), slices.Max(memoryRatios))
	}
	return text
}

// ratios gives our speed and our memory over the peer's, each 0 if unknown.
func (c contest) ratios(r row) (speedUp, memoryRatio float64) {
	if r.ours.fault != "" || r.peer.fault != "" {
		return 0, 0
	}
	if peer := r.peer.mebibytes(); peer > 0 {
		memoryRatio = r.ours.mebibytes() / peer
	}
	if c.byRate {
		return r.ours.mips() / r.peer.mips(), memoryRatio
	}
	return r.peer.seconds() / r.ours.seconds(), memoryRatio
}

func (c contest) counts(r row) bool {
	return c.peer.kind != kindHVM4 || r.peer.seconds() >= shortestCounted.Seconds()
}

func (s score) seconds() float64 {
	return s.median(func(s sample) float64 { return s.elapsed.Seconds() })
}

func (s score) mips() float64 {
	return s.median(func(s sample) float64 { return s.mips })
}

func (s score) mebibytes() float64 {
	return s.median(func(s sample) float64 { return float64(s.peak) / (1 << 20) })
}

// median is 0 if no run finished.
func (s score) median(measure func(sample) float64) float64 {
	n := len(s.samples)
	if n == 0 {
		return 0
	}
	values := make([]float64, n)
	for i, sample := range s.samples {
		values[i] = measure(sample)
	}
	slices.Sort(values)
	return (values[(n-1)/2] + values[n/2]) / 2
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}

func figure(format string, value float64) string {
	if value == 0 {
		return absent
	}
	return fmt.Sprintf(format, value)
}

// tableLine escapes its cells: they quote file names and programs' output.
func tableLine(cells ...string) string {
	line := "|"
	for _, cell := range cells {
		cell = strings.Join(strings.Fields(cell), " ")
		line += " " + markdownSyntax.ReplaceAllString(cell, `\$0`) + " |"
	}
	return line + "\n"
}
