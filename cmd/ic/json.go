package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/ic/ic"
)

// The log waits in memory while the results stream. It may take maxLogBytes, or one
// part in logShare of the memory limit. A line costs its text and lineOverhead.
const maxLogBytes, logShare, lineOverhead = 16 << 20, 32, 16

// jsonFormat writes a run as one object. Results are streamed, so they come
// before the outcome.
type jsonFormat struct {
	out       *bufio.Writer
	quoted    enclosure
	silent    bool
	inList    bool
	anyResult bool

	logged     []string
	logRoom    int64
	logBytes   int64 // of all lines, kept or not
	logOmitted uint64
}

// jsonSummary is all of the object but its results and its log.
type jsonSummary struct {
	Outcome ic.Outcome `json:"outcome"`
	*jsonError
	Work      uint64  `json:"work"`
	Seconds   float64 `json:"seconds"`
	PeakBytes int64   `json:"peak_bytes"`
	Width     int     `json:"width,omitempty"`
	Threads   int     `json:"threads,omitempty"`
}

type jsonError struct {
	Error  string `json:"error"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Hint   string `json:"hint,omitempty"`
}

func newJSONError(err error) *jsonError {
	if fault, ok := errors.AsType[*ic.Error](err); ok {
		return &jsonError{fault.Message, fault.File, fault.Line, fault.Column, fault.Hint}
	}
	return &jsonError{Error: err.Error()}
}

func newJSONFormat(out *bufio.Writer, silent bool, maxMemory int64) *jsonFormat {
	out.WriteByte('{')
	f := &jsonFormat{out: out, quoted: enclosure{out: out, inner: jsonEscaper{out}}, silent: silent, logRoom: maxLogBytes}
	if maxMemory != 0 {
		f.logRoom = min(max(maxMemory/logShare, smallBytes), maxLogBytes)
	}
	return f
}

func (f *jsonFormat) begin(goal ic.Goal) {
	if f.inList = goal == ic.Lines && !f.silent; f.inList {
		f.out.WriteString(`"results":[`)
	}
}

func (f *jsonFormat) log(line string) {
	if f.logBytes += int64(len(line)) + lineOverhead; f.logBytes > f.logRoom {
		f.logOmitted++
		return
	}
	f.logged = append(f.logged, line)
}

func (f *jsonFormat) result(ctx context.Context, term ic.Term) error {
	switch f.quoted.opened = false; {
	case !f.inList:
		f.quoted.opening = `"result":"`
	case f.anyResult:
		f.quoted.opening = `,"`
	default:
		f.quoted.opening = `"`
	}
	err := term.PrintContext(ctx, &f.quoted)
	if f.quoted.opened {
		f.anyResult = true
		f.out.WriteByte('"')
	}
	return err
}

func (f *jsonFormat) end(stats ic.Stats, err error) {
	if f.inList {
		f.out.WriteString("],")
	} else if f.anyResult {
		f.out.WriteByte(',')
	}
	summary := jsonSummary{
		Outcome: ic.OutcomeOf(err), Work: stats.Work, Seconds: stats.Elapsed.Seconds(),
		PeakBytes: stats.PeakBytes, Width: stats.Width, Threads: stats.Threads,
	}
	if summary.Outcome == ic.Failed {
		summary.jsonError = newJSONError(err)
	}
	object, _ := json.Marshal(summary) // strings and finite numbers always marshal
	f.out.Write(object[len("{") : len(object)-len("}")])
	f.out.WriteString(`,"log":[`)
	for i, line := range f.logged {
		if i > 0 {
			f.out.WriteByte(',')
		}
		writeJSONString(f.out, []byte(line))
	}
	if f.out.WriteByte(']'); f.logOmitted > 0 {
		fmt.Fprintf(f.out, `,"log_omitted":%d`, f.logOmitted)
	}
	f.out.WriteString("}\n")
}

func writeJSONString(out *bufio.Writer, text []byte) {
	out.WriteByte('"')
	jsonEscaper{out}.Write(text)
	out.WriteByte('"')
}

// jsonEscaper writes UTF-8 as the inside of a string, piece by piece, which
// encoding/json cannot.
type jsonEscaper struct{ out *bufio.Writer }

func (e jsonEscaper) Write(text []byte) (int, error) {
	start := 0
	for i, c := range text {
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		e.out.Write(text[start:i])
		switch start = i + 1; {
		case c == '\n':
			e.out.WriteString(`\n`)
		case c < ' ':
			fmt.Fprintf(e.out, `\u%04x`, c)
		default:
			e.out.WriteByte('\\')
			e.out.WriteByte(c)
		}
	}
	n, err := e.out.Write(text[start:])
	return start + n, err
}
