package main

import (
	"context"
	"os"
	"os/signal"
	"time"
)

// What may still go on after Ctrl-C or a timeout, and for how long.
const (
	// runGrace is for a run to stop by itself, with exact statistics.
	runGrace = 20 * time.Millisecond
	// readerGrace is for a reader to take the output that is left, and
	// timedReaderGrace for one whose command has a timeout to keep.
	readerGrace, timedReaderGrace = 500 * time.Millisecond, 70 * time.Millisecond
	// exitGrace is for the command to end by itself after a second Ctrl-C. Tools such
	// as timeout(1) send one signal twice, and that should not cost the statistics.
	exitGrace = 100 * time.Millisecond
)

// interruptible returns a context that ends at Ctrl-C, or once --timeout has passed.
// A Ctrl-C that comes after its end, and before release, ends the process.
func (s *settings) interruptible(parent context.Context) (ctx context.Context, release func()) {
	ctx, cancel := context.WithCancel(parent)
	stopClock := func() {}
	if s.timeout > 0 {
		ctx, stopClock = context.WithTimeout(ctx, s.timeout)
	}
	signals, released := make(chan os.Signal, 2), make(chan struct{})
	signal.Notify(signals, os.Interrupt)
	go func() {
		select {
		case <-signals:
			cancel()
		case <-ctx.Done():
		}
		select {
		case <-signals:
		case <-released:
		}
		select {
		case <-time.After(exitGrace):
			dieOfInterrupt()
		case <-released:
		}
	}()
	return ctx, func() {
		close(released)
		signal.Stop(signals)
		stopClock()
		cancel()
	}
}

// dieOfInterrupt ends the process by the signal itself where it can, since a shell
// then restores the terminal.
func dieOfInterrupt() {
	signal.Reset(os.Interrupt)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(os.Interrupt) == nil {
		time.Sleep(exitGrace)
	}
	os.Exit(statusInterrupted)
}

// await returns the result of work that may be slow to see the end of ctx: a read, a
// write, or a run whose single steps are long. If the work outlasts ctx by more
// than grace, it is left to end by itself, and the error is that of ctx.
func await[T any](ctx context.Context, grace time.Duration, work func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := work()
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
	}
	select {
	case r := <-done:
		return r.value, r.err
	case <-time.After(grace):
		var none T
		return none, ctx.Err()
	}
}
