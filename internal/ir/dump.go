package ir

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/limit"
)

// mostConstructorsShown bounds how much of one constant a dump shows.
const mostConstructorsShown = 8

// Dump compiles the main procedure and those that it refers to, and writes them as
// text. Of a closure or a reference, it shows the procedure with the most arguments.
func (p *Program) Dump(w io.Writer) error {
	d := newDumper(p, w)
	d.mention(p.fullest(p.Main()))
	for i := 0; i < len(d.queue); i++ {
		if i > 0 {
			d.out.WriteByte('\n')
		}
		proc := p.Compile(d.queue[i])
		d.procedure(proc)
		p.Release(proc)
	}
	return d.out.Flush()
}

// key is the procedure that runs the node of a shape with some further arguments.
func (p *Program) key(shape uint32, arguments int) Key {
	if reference := p.Symbols[shape].Reference; reference != 0 {
		return Key{reference, int(p.Shapes[shape].Size) + arguments}
	}
	return Key{shape, arguments}
}

func (p *Program) fullest(shape uint32) Key { return p.key(shape, p.Symbols[shape].Procs-1) }

type dumper struct {
	*Program
	out       *bufio.Writer
	queue     []Key
	queued    map[Key]bool
	codeNames names[uint32]

	// For the procedure in hand:
	proc     *Proc
	owner    string // the definition that it is part of
	varNames names[Var]
}

func newDumper(p *Program, w io.Writer) *dumper {
	return &dumper{Program: p, out: bufio.NewWriter(w), queued: map[Key]bool{}, owner: "main"}
}

// names gives each thing a name of its own: x, then x.2, x.3 and so on.
type names[K comparable] struct {
	given map[K]string
	taken map[string]int
}

func (n *names[K]) of(key K, stem string) string {
	if n.given == nil {
		n.given, n.taken = map[K]string{}, map[string]int{}
	}
	if n.given[key] == "" {
		n.given[key] = stem
		if n.taken[stem]++; n.taken[stem] > 1 {
			n.given[key] += "." + strconv.Itoa(n.taken[stem])
		}
	}
	return n.given[key]
}

// mention names a procedure's code, and sees that the procedure is shown.
func (d *dumper) mention(key Key) string {
	if !d.queued[key] {
		d.queued[key], d.queue = true, limit.Push(d.budget, d.queue, key)
	}
	if name := d.Shapes[key.Shape].Name; name != "" {
		return d.codeNames.of(key.Shape, "@"+name)
	}
	return d.codeNames.of(key.Shape, d.owner)
}

func (d *dumper) variable(v Var) string {
	stem := "v"
	if d.proc.Vars[v].Unused {
		return "_"
	} else if binder := d.proc.Vars[v].binder; binder >= 0 && d.tree.Binders[binder].Name >= 0 {
		stem = d.tree.Names[d.tree.Binders[binder].Name]
	}
	return d.varNames.of(v, stem)
}

func join[T any](items []T, show func(T) string) string {
	var text strings.Builder
	for i, item := range items {
		if i > 0 {
			text.WriteString(", ")
		}
		text.WriteString(show(item))
	}
	return text.String()
}

func (d *dumper) line(depth int, format string, arguments ...any) {
	d.budget.Tick()
	d.out.WriteString(strings.Repeat("  ", depth))
	fmt.Fprintf(d.out, format+"\n", arguments...)
}

func (d *dumper) procedure(proc *Proc) {
	name := d.mention(proc.Key)
	d.proc, d.varNames = proc, names[Var]{}
	d.owner, _, _ = strings.Cut(name, ".")
	captured, arguments := len(proc.Body.Params)-proc.Key.Arguments, proc.Body.Params
	if captured > 0 {
		name += "{" + join(arguments[:captured], d.variable) + "}"
	}
	d.line(0, "%s(%s):", name, join(arguments[captured:], d.variable))
	d.block(1, proc.Body)
}

func (d *dumper) block(depth int, block *Block) {
	for i := range block.Steps {
		step := &block.Steps[i]
		var results []Var
		for v, end := step.results(); v < end; v++ {
			results = append(results, v)
		}
		if text := d.step(step); results == nil {
			d.line(depth, "%s", text)
		} else {
			d.line(depth, "%s = %s", join(results, d.variable), text)
		}
		if step.Op == Match {
			d.cases(depth, step.Cases)
		}
	}
}

func (d *dumper) step(step *Step) string {
	name, operands := ops[step.Op].name, step.Operands
	switch step.Op {
	case Node:
		return d.node(step.Head, join(operands, d.operand))
	case Arith:
		return fmt.Sprint(d.operand(operands[0]), " ", step.Operator, " ", d.operand(operands[1]))
	case Dup:
		return fmt.Sprintf("%s &%s %s", name, d.label(step.Head), d.operand(operands[0]))
	case DynDup:
		return fmt.Sprintf("%s &(%s) %s", name, d.operand(operands[1]), d.operand(operands[0]))
	case Call, Jump:
		return fmt.Sprintf("%s %s(%s)", name, d.mention(d.key(ic32.Ext(step.Head), 0)), join(operands, d.operand))
	case Apply:
		return fmt.Sprintf("%s %s(%s)", name, d.operand(operands[0]), join(operands[1:], d.operand))
	case Build:
		return fmt.Sprintf("%s(%s)", name, join(operands, d.operand))
	}
	return name + " " + d.operand(operands[0])
}

func (d *dumper) cases(depth int, cases *Cases) {
	branch := func(pattern string, block *Block) {
		if block != cases.Rules {
			d.line(depth, "%s:", pattern)
			d.block(depth+1, block)
		}
	}
	for _, c := range cases.Numbers {
		branch(fmt.Sprint("case ", c.Value), c.Block)
	}
	for _, c := range cases.Constructors {
		branch("case "+d.node(ConstructorHead(c.Value, len(c.Block.Params)), join(c.Block.Params, d.variable)), c.Block)
	}
	if cases.OtherConstructor == cases.Rules {
		branch("case number", cases.OtherNumber)
	}
	branch("case data", cases.OtherConstructor)
	d.line(depth, "else:")
	d.block(depth+1, cases.Rules)
}

func (d *dumper) operand(operand Operand) string {
	d.budget.Tick()
	switch operand.How {
	case Constant:
		allowance := mostConstructorsShown
		return d.constant(operand.Word, &allowance)
	case Share:
		return "share " + d.variable(operand.Var)
	case Split:
		return "split &" + d.label(operand.Word) + " " + d.variable(operand.Var)
	}
	return d.variable(operand.Var)
}

func (d *dumper) label(word uint64) string { return strconv.Itoa(int(ic32.Label(word))) }

func (d *dumper) constant(word uint64, allowance *int) string {
	switch kind := ic32.KindOf(word); {
	case kind == ic32.Num:
		return strconv.Itoa(int(ic32.Val(word)))
	case kind == ic32.Name:
		return "^" + d.tree.Names[ic32.Val(word)]
	case kind != ic32.CtrShared || ic32.Val(word) == 0:
		return d.node(word, "")
	case *allowance == 0:
		return "…"
	}
	*allowance--
	fields := d.Data[ic32.Val(word):][:d.Shapes[ic32.Ext(word)].Size]
	return d.node(word, join(fields, func(field uint64) string { return d.constant(field, allowance) }))
}

// node shows a head, given its words.
func (d *dumper) node(head uint64, words string) string {
	if words != "" {
		words = "{" + words + "}"
	}
	switch kind, ext := ic32.KindOf(head), ic32.Ext(head); kind {
	case ic32.Ctr, ic32.CtrShared:
		return "#" + d.Shapes[ext].Name + words
	case ic32.Clo:
		return "closure " + d.mention(d.fullest(ext)) + words
	case ic32.Call:
		return "thunk " + d.mention(d.fullest(ext)) + words
	case ic32.Prim:
		return "%" + d.Shapes[ext].Name + words
	case ic32.Sup:
		return "&" + d.label(head) + words
	case ic32.Op:
		return "(" + ic32.OperatorOf(head).String() + ")" + words
	case ic32.Case:
		return "CASE" + words
	default:
		return kind.String() + words
	}
}
