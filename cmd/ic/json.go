package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/ic/ic"
)

// maxLogBytes bounds the log, which waits in memory while the results stream.
// A line costs its text and lineOverhead.
const maxLogBytes, lineOverhead = 16 << 20, 16

// jsonFormat writes a run as one object. Results are streamed, so they come
// before the outcome.
type jsonFormat struct {
	out     *bufio.Writer
	terms   termWriter
	silent  bool
	inList  bool
	results uint64

	logged     []string
	logBytes   int64 // of all lines, kept or not
	logOmitted uint64
}

// jsonSummary is all of the object but its results.
type jsonSummary struct {
	Outcome ic.Outcome `json:"outcome"`
	*jsonError
	Work       uint64   `json:"work"`
	Seconds    float64  `json:"seconds"`
	PeakBytes  int64    `json:"peak_bytes"`
	Width      int      `json:"width,omitempty"`
	Threads    int      `json:"threads,omitempty"`
	Log        []string `json:"log"`
	LogOmitted uint64   `json:"log_omitted,omitempty"`
}

type jsonError struct {
	Error  string `json:"error"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Hint   string `json:"hint,omitempty"`
}

func newJSONFormat(ctx context.Context, out *bufio.Writer, silent bool) *jsonFormat {
	out.WriteByte('{')
	return &jsonFormat{out: out, terms: termWriter{ctx: ctx, w: jsonEscaper{out}}, silent: silent, logged: []string{}}
}

func (f *jsonFormat) begin(goal ic.Goal) {
	if f.inList = goal == ic.Lines && !f.silent; f.inList {
		f.out.WriteString(`"results":[`)
	}
}

func (f *jsonFormat) log(line string) {
	if f.logBytes += int64(len(line)) + lineOverhead; f.logBytes > maxLogBytes {
		f.logOmitted++
		return
	}
	f.logged = append(f.logged, line)
}

func (f *jsonFormat) result(term ic.Term) error {
	if !f.inList {
		f.out.WriteString(`"result":`)
	} else if f.results > 0 {
		f.out.WriteByte(',')
	}
	f.results++
	f.out.WriteByte('"')
	defer f.out.WriteByte('"')
	return f.terms.print(term)
}

func (f *jsonFormat) end(stats ic.Stats, err error) {
	if f.inList {
		f.out.WriteString("],")
	} else if f.results > 0 {
		f.out.WriteByte(',')
	}
	summary := jsonSummary{
		Outcome: ic.OutcomeOf(err), Work: stats.Work, Seconds: stats.Elapsed.Seconds(),
		PeakBytes: stats.PeakBytes, Width: stats.Width, Threads: stats.Threads, Log: f.logged, LogOmitted: f.logOmitted,
	}
	if fault, ok := errors.AsType[*ic.Error](err); ok {
		summary.jsonError = &jsonError{fault.Message, fault.File, fault.Line, fault.Column, fault.Hint}
	} else if summary.Outcome == ic.Failed {
		summary.jsonError = &jsonError{Error: err.Error()}
	}
	object, _ := json.Marshal(summary) // strings and finite numbers always marshal
	f.out.Write(object[len("{"):])
	f.out.WriteByte('\n')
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
		if start = i + 1; c < ' ' {
			fmt.Fprintf(e.out, `\u%04x`, c)
		} else {
			e.out.WriteByte('\\')
			e.out.WriteByte(c)
		}
	}
	n, err := e.out.Write(text[start:])
	return start + n, err
}
