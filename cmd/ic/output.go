package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/ic/ic"
)

const (
	outputBufferSize = 64 << 10
	// outputGrace is how long a reader gets to take what is left after Ctrl-C or a timeout.
	outputGrace = 500 * time.Millisecond
)

// newOutput is standard output, buffered. A reader that has stalled cannot hold
// it for long past the end of ctx. Its first error stays, and Flush returns it.
func newOutput(ctx context.Context) *bufio.Writer {
	return bufio.NewWriterSize(stdout{ctx}, outputBufferSize)
}

type stdout struct{ ctx context.Context }

func (s stdout) Write(text []byte) (int, error) {
	return await(s.ctx, outputGrace, func() (int, error) {
		n, err := os.Stdout.Write(text)
		if err != nil {
			return n, fmt.Errorf("cannot write to standard output: %w", withoutPath(err))
		}
		return n, nil
	})
}

// termWriter prints terms, and gives up on a huge one when its context ends. A
// term that is smaller than the output's buffer is never cut short.
type termWriter struct {
	ctx     context.Context
	w       io.Writer
	written int64
}

func (t *termWriter) print(term ic.Term) error {
	t.written = 0
	return term.Print(t)
}

func (t *termWriter) Write(text []byte) (int, error) {
	if t.written >= outputBufferSize && t.ctx.Err() != nil {
		return 0, t.ctx.Err()
	}
	t.written += int64(len(text))
	return t.w.Write(text)
}
