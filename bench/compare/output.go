package main

import (
	"bufio"
	"bytes"
	"hash/fnv"
	"io"
	"regexp"
	"strconv"
)

var (
	// HVM4 ends a collapsed result with a dimmed interaction count.
	decoration = regexp.MustCompile(` \x1b\[2m#\d+\x1b\[0m|\x1b\[[0-9;]*m`)
	statistic  = regexp.MustCompile(`^(?:- )?(BENCHMARK|LOOP|WORK|TIME|SIZE|PERF|MODE|Itrs|Time|Perf): ?([0-9.]*)`)
	variable   = regexp.MustCompile(`[$A-Za-z_][$A-Za-z0-9_]*`)
)

const (
	pieceSize   = 32 << 10
	previewSize = 40
)

// An answer stands for a printed result in constant space. Linux counts a
// parent's peak memory in its child's, so this process must stay small even
// when a result has a million lines.
type answer struct {
	lines     uint64
	ordered   uint64 // a hash of the text
	unordered uint64 // the sum of the hashes of its lines
	preview   string
}

// An output is what a run printed. A statistic that it did not print is 0.
type output struct {
	answer answer
	work   uint64
	mips   float64
}

// readOutput separates the result from the statistics. With rename, variables
// are numbered as they appear, so that the C reference's names do not matter.
func readOutput(r io.Reader, rename bool) (output, error) {
	var out output
	text, line := fnv.New64a(), fnv.New64a()
	names := renamer{}
	pieces := bufio.NewScanner(r)
	pieces.Split(scanPieces)
	for pieces.Scan() {
		piece, endsLine := bytes.CutSuffix(pieces.Bytes(), []byte("\n"))
		piece = bytes.TrimSuffix(piece, []byte("\r"))
		if bytes.IndexByte(piece, '\x1b') >= 0 {
			piece = decoration.ReplaceAll(piece, nil)
		}
		if len(piece) == 0 || out.readStatistic(piece) {
			continue
		}
		if out.answer.preview == "" {
			out.answer.preview = clip(piece)
		}
		if rename {
			piece = variable.ReplaceAllFunc(piece, names.rename)
		}
		text.Write(piece)
		line.Write(piece)
		if endsLine {
			text.Write([]byte("\n"))
			out.answer.lines++
			out.answer.unordered += line.Sum64()
			line.Reset()
		}
	}
	out.answer.ordered = text.Sum64()
	return out, pieces.Err()
}

// readStatistic reports whether the line is a statistic, and keeps WORK and PERF.
func (out *output) readStatistic(line []byte) bool {
	match := statistic.FindSubmatch(line)
	if match == nil {
		return false
	}
	// A number that does not parse stays 0, which means missing.
	switch string(match[1]) {
	case "WORK":
		out.work, _ = strconv.ParseUint(string(match[2]), 10, 64)
	case "PERF":
		out.mips, _ = strconv.ParseFloat(string(match[2]), 64)
	}
	return true
}

// scanPieces splits into lines, newline included, and cuts a long line just
// before a bracket or comma, so that no name is cut in two.
func scanPieces(data []byte, atEOF bool) (advance int, piece []byte, err error) {
	end := bytes.IndexByte(data, '\n') + 1
	switch {
	case end > 0:
	case atEOF:
		end = len(data)
	case len(data) >= pieceSize:
		if end = bytes.LastIndexAny(data, "(){},."); end <= 0 {
			end = len(data)
		}
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// A renamer maps each name to one that tells only when it first appeared.
type renamer map[string][]byte

func (r renamer) rename(name []byte) []byte {
	if r[string(name)] == nil {
		r[string(name)] = strconv.AppendInt([]byte("$"), int64(len(r)), 10)
	}
	return r[string(name)]
}

// clip keeps the start of a text, for a message.
func clip(text []byte) string {
	if len(text) <= previewSize {
		return string(text)
	}
	return string(bytes.ToValidUTF8(text[:previewSize], nil)) + "…"
}
