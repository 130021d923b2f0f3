// Package ic runs programs of the Interaction Calculus.
//
// [Compile] turns source text into a [Program], which never changes and can be
// shared. A [Machine] is one run of it: it stops at limits and can go on, takes
// single steps, and gives each result as a [Term] to print or inspect.
package ic

import (
	"context"
	"io/fs"
	"sync/atomic"

	"github.com/ic/ic/compile"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/parse"
	"github.com/ic/ic/reduce"
)

// Syntax is the language of a source.
type Syntax uint8

const (
	// ByName is HVM4 for names that end in .hvm4 or .hvm, and otherwise IC.
	ByName Syntax = iota
	// IC is the language of .ic files.
	IC
	// HVM4 is the language of .hvm4 and .hvm files.
	HVM4
)

// SyntaxOf is the language that [ByName] means for a file.
func SyntaxOf(name string) Syntax {
	if parse.SyntaxOf(name) == parse.HVM4 {
		return HVM4
	}
	return IC
}

// MaxSourceSize is the most bytes of source that a program may have.
const MaxSourceSize = parse.MaxSourceSize

// Source is a file's name, for messages and includes, and its contents.
type Source struct {
	Name string
	// Text is UTF-8, or UTF-16 with a byte-order mark.
	Text []byte
}

// Compiler holds the choices for compiling. The zero value is ready, and lets a
// program read no file and call nothing but %log.
type Compiler struct {
	Syntax Syntax
	// Open makes unbound names constants, rather than errors.
	Open bool
	// FS is where #include reads.
	FS    fs.FS
	Funcs map[string]Func
	// OnlyClosures makes every repeated function a closure, so that none fuses. It
	// is for comparing: the results are the same.
	OnlyClosures bool
	// MaxMemory bounds the bytes of the sources, the syntax tree and the program
	// together; 0 is [DefaultMaxMemory].
	MaxMemory int64
}

// Program is a compiled program. It is safe for use by many machines at once.
type Program struct {
	compiled *compile.Program
	hosts    map[string]reduce.Host

	maxMemory int64
	size      atomic.Int64
}

// Compile compiles one source with the zero [Compiler].
func Compile(name, text string) (*Program, error) {
	return Compiler{}.Compile(Source{Name: name, Text: []byte(text)})
}

// Compile compiles sources that share their definitions. A later source may
// replace an earlier one's, and the last has the term to run, or else @main is
// run. A fault in the program is an [*Error], and passing MaxMemory a [*Stop].
func (c Compiler) Compile(sources ...Source) (*Program, error) {
	return c.CompileContext(context.Background(), sources...)
}

// CompileContext is Compile, and gives up with a [*Stop] when ctx ends.
func (c Compiler) CompileContext(ctx context.Context, sources ...Source) (*Program, error) {
	p := c.newProgram()
	err := p.extend(ctx, func(budget *limit.Budget) error {
		tree, err := c.parse(budget, sources, false)
		if err == nil {
			p.compiled, err = compile.Compile(budget, tree, c.OnlyClosures)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (c Compiler) newProgram() *Program {
	p := &Program{hosts: map[string]reduce.Host{}, maxMemory: c.MaxMemory}
	for name, function := range c.Funcs {
		p.hosts[name] = function.host
	}
	return p
}

// Prepare lays the program out as a machine with these options needs it, within
// ctx and [Compiler.MaxMemory]. For a [Stepper], set Stepwise. Without this call,
// the first such machine does the same work, and nothing bounds it.
func (p *Program) Prepare(ctx context.Context, options Options) error {
	return p.extend(ctx, func(budget *limit.Budget) error {
		return p.compiled.Prepare(budget, options.Stepwise || options.Goal == WeakHead)
	})
}

// Size is about how many bytes the program and its sources take. Prepare adds to it.
func (p *Program) Size() int64 { return p.size.Load() }

// extend runs a phase of compiling in the memory that earlier ones have left.
func (p *Program) extend(ctx context.Context, phase func(*limit.Budget) error) (err error) {
	budget := limit.NewLazy(ctx, func() int64 { return memoryOr(p.maxMemory) - p.Size() })
	err = within(func() error {
		budget.Poll()
		return phase(budget)
	})
	if err != nil {
		return stopped(err, 0)
	}
	if budget.Heavy() {
		budget.Sweep()
	}
	p.size.Add(budget.Held())
	return nil
}

// Check is Compile for sources that need have nothing to run. It reports whether
// the last one has a term of its own, apart from any @main.
func (c Compiler) Check(sources ...Source) (hasTerm bool, err error) {
	return c.CheckContext(context.Background(), sources...)
}

// CheckContext is Check, and gives up with a [*Stop] when ctx ends.
func (c Compiler) CheckContext(ctx context.Context, sources ...Source) (hasTerm bool, err error) {
	scratch := Program{maxMemory: c.MaxMemory}
	err = scratch.extend(ctx, func(budget *limit.Budget) error {
		tree, err := c.parse(budget, sources, true)
		if err == nil && tree.Main != parse.None {
			main := tree.Nodes[tree.Main]
			hasTerm = main.Kind != parse.Ref || main.Pos != tree.Defs[main.Index].Pos
		}
		return err
	})
	return hasTerm, err
}

func (c Compiler) parse(budget *limit.Budget, sources []Source, noMain bool) (*parse.Tree, error) {
	texts, last := make([]parse.Source, len(sources)), ""
	for i, source := range sources {
		budget.Charge(len(source.Text))
		texts[i], last = parse.Source(source), source.Name
	}
	options := c.parseOptions(budget, last)
	options.NoMain = noMain
	return parse.Parse(options, texts...)
}

// parseOptions are those for a program whose last source has the given name.
func (c Compiler) parseOptions(budget *limit.Budget, name string) parse.Options {
	options := parse.Options{Budget: budget, Open: c.Open, FS: c.FS, Hosts: map[string]int{}}
	if c.Syntax == HVM4 {
		options.Syntax = parse.HVM4
	} else if c.Syntax == ByName {
		options.Syntax = parse.SyntaxOf(name)
	}
	for name, function := range c.Funcs {
		options.Hosts[name] = function.Arity
	}
	return options
}

// Syntax is the program's language, in which its results print.
func (p *Program) Syntax() Syntax {
	if p.compiled.Tree.Syntax == parse.HVM4 {
		return HVM4
	}
	return IC
}

// Warnings are the doubtful things in a program that are no errors.
func (p *Program) Warnings() (warnings []*Error) {
	for _, warning := range p.compiled.Tree.Warnings {
		warnings = append(warnings, (*Error)(warning))
	}
	return warnings
}
