package ic

import (
	"context"

	"github.com/ic/ic/compile"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/parse"
)

// Definitions are those that [Compiler.Enter] has kept, as a REPL does. The zero
// value has none. They are for one goroutine at a time, and one language.
type Definitions struct{ kept parse.Definitions }

// Len is the number of names that are defined.
func (d *Definitions) Len() int { return d.kept.Len() }

// Enter reads a source that may use the definitions, and adds its own to them, in
// place of any with the same names. A source that cannot be read changes nothing.
// The program runs the source's term, and is nil if there is none, even if there
// is a @main. Errors are those of [Compiler.CompileContext].
//
// The time is in proportion to the source and the definitions that its term reaches.
// All the definitions count towards MaxMemory, and in the program's Size.
func (c Compiler) Enter(ctx context.Context, definitions *Definitions, source Source) (*Program, error) {
	p := c.newProgram()
	p.size.Store(definitions.kept.Size())
	err := p.extend(ctx, func(budget *limit.Budget) error {
		budget.Charge(len(source.Text))
		tree, err := definitions.kept.Enter(c.parseOptions(budget, source.Name), parse.Source(source))
		if tree != nil {
			p.compiled, err = compile.Compile(budget, tree, c.OnlyClosures)
		}
		return err
	})
	if err != nil || p.compiled == nil {
		return nil, err
	}
	return p, nil
}
