package main

import (
	"bufio"
	"cmp"
	"context"

	"github.com/ic/ic"
)

// textFormat gives each result and each line of the log a line of its own.
type textFormat struct {
	out  *bufio.Writer
	line enclosure
}

func newTextFormat(out *bufio.Writer) *textFormat {
	return &textFormat{out: out, line: enclosure{out: out, inner: out}}
}

func (*textFormat) begin(ic.Goal)       {}
func (*textFormat) end(ic.Stats, error) {}

func (f *textFormat) log(line string) {
	f.out.WriteString(line)
	f.out.WriteByte('\n')
}

func (f *textFormat) result(ctx context.Context, term ic.Term) error {
	f.line.opened = false
	err := term.PrintContext(ctx, &f.line)
	if !f.line.opened {
		return err
	}
	return cmp.Or(err, f.out.WriteByte('\n'))
}
