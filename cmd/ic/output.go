package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"sync/atomic"
)

const outputBufferSize = 64 << 10

// stdout is standard output, unbuffered. All output goes through it.
var stdout = new(checkedOutput)

// checkedOutput keeps its first failure for main.
type checkedOutput struct{ failure atomic.Pointer[outputError] }

func (o *checkedOutput) Write(text []byte) (int, error) {
	n, err := os.Stdout.Write(text)
	if err != nil {
		o.failure.CompareAndSwap(nil, &outputError{withoutPath(err)})
		return n, o.err()
	}
	return n, nil
}

func (o *checkedOutput) err() error {
	if failure := o.failure.Load(); failure != nil {
		return failure
	}
	return nil
}

// outputError is a failed write to standard output.
type outputError struct{ cause error }

func (e *outputError) Error() string { return "cannot write to standard output: " + e.cause.Error() }
func (e *outputError) Unwrap() error { return e.cause }

func isOutputError(err error) bool {
	_, is := errors.AsType[*outputError](err)
	return is
}

// newOutput is standard output, buffered. A reader that has stalled cannot hold
// it for long past the end of ctx. Its first error stays, and Flush returns it.
func newOutput(ctx context.Context) *bufio.Writer {
	return bufio.NewWriterSize(impatientOutput{ctx}, outputBufferSize)
}

type impatientOutput struct{ ctx context.Context }

func (o impatientOutput) Write(text []byte) (int, error) {
	grace := readerGrace
	if _, timed := o.ctx.Deadline(); timed {
		grace = timedReaderGrace
	}
	return await(o.ctx, grace, func() (int, error) { return stdout.Write(text) })
}

// enclosure writes an opening before the first text that it is given, so that a
// term which a limit keeps from being printed leaves no trace.
type enclosure struct {
	out, inner io.Writer
	opening    string
	opened     bool
}

func (e *enclosure) Write(text []byte) (int, error) {
	if !e.opened {
		e.opened = true
		io.WriteString(e.out, e.opening)
	}
	return e.inner.Write(text)
}
