package main

import (
	"bufio"
	"cmp"
	"context"

	"github.com/ic/ic"
)

// textFormat gives each result and each line of the log a line of its own.
type textFormat struct {
	out   *bufio.Writer
	terms termWriter
}

func newTextFormat(ctx context.Context, out *bufio.Writer) *textFormat {
	return &textFormat{out: out, terms: termWriter{ctx: ctx, w: out}}
}

func (*textFormat) begin(ic.Goal)       {}
func (*textFormat) end(ic.Stats, error) {}

func (f *textFormat) log(line string) {
	f.out.WriteString(line)
	f.out.WriteByte('\n')
}

func (f *textFormat) result(term ic.Term) error {
	err := f.terms.print(term)
	return cmp.Or(err, f.out.WriteByte('\n'))
}
