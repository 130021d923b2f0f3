package main

import (
	"context"
	"runtime"
	"runtime/debug"

	"github.com/ic/ic"
)

// Note [One memory limit]. The compiler has the whole limit for the sources, the tree
// and the program. A run has what the program leaves, and shares that with its printer.
// Under --max-memory 100MB, a program of 30 MB gets a machine of 70 MB.
//
// The default limit is 0 until something large needs it, since finding it takes a
// tenth as long as a small command does.

const (
	// smallBytes is what a source or a program may take without counting.
	smallBytes = 256 << 10
	// idleBytes is what Go's runtime counts for a process that does nothing.
	idleBytes = 8 << 20
	// One part in garbageShare of the limit may be garbage, on top of it.
	garbageShare = 20
)

// limitMemory sets the limit. Go's collector is told too, or it would let garbage
// grow as large as what is live.
func (s *settings) limitMemory(bytes int64) {
	s.compiler.MaxMemory = bytes
	debug.SetMemoryLimit(max(bytes, bytes+idleBytes))
}

// memoryLimit is the limit, and never 0.
func (s *settings) memoryLimit() int64 {
	if s.compiler.MaxMemory == 0 {
		s.limitMemory(ic.DefaultMaxMemory())
	}
	return s.compiler.MaxMemory
}

// prepare readies a program for a run, and adds the goal and the memory that is
// left to options.
func (s *settings) prepare(ctx context.Context, program *ic.Program, options ic.Options) (ic.Options, error) {
	options.Goal, options.MaxMemory = s.goal(program), s.compiler.MaxMemory
	_, err := await(ctx, 0, func() (struct{}, error) { return struct{}{}, program.Prepare(ctx, options) })
	if err != nil {
		return ic.Options{}, err
	}
	size := program.Size()
	if size > smallBytes {
		options.MaxMemory = max(s.memoryLimit()-size, 1)
	}
	if s.compiler.MaxMemory != 0 {
		curbGarbage(size, s.compiler.MaxMemory/garbageShare)
	}
	return options, nil
}

// curbGarbage keeps Go's garbage to about so many bytes during a run, whose own heap
// Go's collector cannot see. An earlier file or entry may have left much.
func curbGarbage(live, garbage int64) {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if int64(stats.Sys-stats.HeapReleased)-live-idleBytes > garbage {
		debug.FreeOSMemory()
	}
	if live > max(garbage, idleBytes) {
		debug.SetGCPercent(int(100 * garbage / live))
	}
}
