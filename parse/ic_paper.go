package parse

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ic/ic/internal/limit"
)

// Note [Paper notation]. On paper a λ's body reaches as far right as it can, and in .ic
// it is one term. So (λx.λy. y x) could pass for (λx.λy.y) applied to its own variable,
// out of scope. That reading is refused, and so a term in paper notation that uses its
// variables fails in one way or another. The hint then gives it in .ic's.

// trail notes that a λ has ended. A $ says that a use out of scope is meant.
func (p *icParser) trail(binder int32) {
	if p.bindings[binder].usage != global {
		p.symbolOf(binder).trailing++
		p.trailing = limit.Push(p.tree.Budget, p.trailing, binder)
	}
}

// endTrailing consumes a delimiter of the construct that began at start. Even on
// paper, the λs inside it end here.
func (p *icParser) endTrailing(start Pos) {
	for n := len(p.trailing); n > 0 && p.tree.Binders[p.trailing[n-1]].Pos >= start; n-- {
		p.symbolOf(p.trailing[n-1]).trailing--
		p.trailing = p.trailing[:n-1]
	}
}

// failTrailing fails at a variable that only paper notation has in scope.
func (p *icParser) failTrailing(name int32, pos Pos) {
	if p.err != nil {
		return
	}
	var binder Binder
	for _, index := range p.trailing {
		if candidate := p.tree.Binders[index]; candidate.Name == name && candidate.Pos > binder.Pos {
			binder = candidate
		}
	}
	shown := p.shown(name)
	mended, found := p.fromPaper(p.termStart, pos, true)
	if !found {
		mended, found = p.fromPaper(strings.LastIndexAny(p.text[:binder.Pos-p.base], `λ\`), pos, false)
	}
	if !found {
		mended = "the body in parentheses, as in λx.(f x)"
	}
	p.fail(pos, "'"+shown+"' is used outside its λ, whose body is only one term",
		"write "+mended+" or, if it is meant to be out of scope, name it $"+shown)
	p.explained = true
}

// explainPaperNotation changes the error's hint if the term at fault is right on paper.
func (p *icParser) explainPaperNotation() {
	if p.explained || p.err.Line == 0 {
		return
	}
	// In "@two = λf.λx. f (f x)", the fault is found in what seems the main term.
	mended, found := p.fromPaper(p.previousStart, p.base+Pos(p.termStart), true)
	if !found {
		mended, found = p.fromPaper(p.termStart, p.errPos, true)
	}
	if found {
		p.err.Hint = "an application needs parentheses of its own; write " + mended
	}
}

// The bounds on a term that a hint rewrites: the bytes read, comments included,
// and the bytes shown.
const (
	paperWindow = 4096
	paperShown  = 160
)

// fromPaper reads the term at an offset as paper would, and writes it in .ic. It
// fails unless the term goes past the position through, lacks parentheses, and is
// short. If the term is closed, its variables must be right too.
func (p *icParser) fromPaper(offset int, through Pos, closed bool) (mended string, found bool) {
	text := p.text[offset:min(offset+paperWindow, len(p.text))]
	reader := paperReader{icParser: icParser{parser: newParser(p.opts)}}
	reader.scanner = scanner{file: file{text: blankComments(text)}}
	reader.tree.sources = sources{reader.file}
	if reader.term(); closed {
		reader.bindStrays()
	}
	cutShort := reader.done() && offset+len(text) < len(p.text)
	beyond := int(through-p.base) - offset
	if reader.err != nil || cutShort || len(reader.missing) == 0 || beyond <= 0 || beyond >= reader.at {
		return "", false
	}
	mended = reader.mended()
	return mended, len(mended) <= paperShown
}

// blankComments puts spaces in place of comments, so that offsets stay.
func blankComments(text string) string {
	var blanked strings.Builder
	for {
		code, _, found := strings.Cut(text, "//")
		if blanked.WriteString(code); !found {
			return blanked.String()
		}
		comment := restOfLine(text[len(code):])
		blanked.WriteString(strings.Repeat(" ", len(comment)))
		text = text[len(code)+len(comment):]
	}
}

// paperReader takes terms side by side for an application wherever .ic wants one
// term. Its tree means nothing: all that it finds is the parentheses that are missing.
type paperReader struct {
	icParser
	missing []parenthesis
}

type parenthesis struct {
	offset int
	text   byte
}

func (r *paperReader) term() {
	type child struct {
		start   int
		applied bool
	}
	children := []child{{}} // the one being read at each depth
	for id := None; r.err == nil; {
		for len(children) <= r.depth {
			children = append(children, child{start: r.at})
		}
		switch c := &children[r.depth]; {
		case id == None:
			id = r.begin()
		case r.seesArgument():
			c.applied, id = true, None
		default:
			if c.applied {
				r.missing = append(r.missing, parenthesis{c.start, '('}, parenthesis{len(r.passed()), ')'})
			}
			if r.depth == 0 {
				return
			}
			children = children[:r.depth]
			id = r.resume(id)
		}
	}
}

// passed is the text up to the end of the last token.
func (r *paperReader) passed() string { return strings.TrimRight(r.text[:r.at], blanks) }

// seesArgument reports whether a term is next that .ic has no place for.
func (r *paperReader) seesArgument() bool {
	if !r.sees(nameChar) && !r.seesText("λ") && !strings.ContainsRune(`*@+?!&({\`, rune(r.peek())) {
		return false
	}
	if r.depth > 0 {
		switch c := r.unfinished[r.depth-1]; {
		case c.kind == App, c.kind == Prim, c.kind == Suc, c.kind == Swi && len(r.operands) == int(c.base):
			return false
		}
	}
	// Outside brackets, a definition or the start of a line begins something new.
	if slices.ContainsFunc(r.unfinished, func(c construct) bool { return c.kind == App || c.kind == Sup || c.kind == Swi }) {
		return true
	}
	start := r.at
	_, isDefinition := r.definitionHead()
	r.at = start
	return !isDefinition && !strings.ContainsRune(lineEnds, rune(r.text[start-1]))
}

// mended is the term on one line, with its parentheses.
func (r *paperReader) mended() string {
	text := []byte(r.passed())
	slices.SortFunc(r.missing, func(a, b parenthesis) int { return cmp.Or(b.offset-a.offset, int(a.text)-int(b.text)) })
	for _, p := range r.missing {
		text = slices.Insert(text, p.offset, p.text)
	}
	return strings.ReplaceAll(strings.Join(strings.Fields(string(text)), " "), ". ", ".")
}
