package ic

import (
	"context"
	"io"

	"github.com/ic/ic/internal/limit"
)

// DumpIR writes the procedures that the compiler makes of the program, for people
// to read. The text may change from one release to the next. It gives up with a
// [*Stop] when ctx ends or [Compiler.MaxMemory] is passed.
func (p *Program) DumpIR(ctx context.Context, w io.Writer) error {
	budget := limit.NewLazy(ctx, func() int64 { return memoryOr(p.maxMemory) - p.Size() })
	return stopped(p.compiled.DumpIR(budget, w), 0)
}
