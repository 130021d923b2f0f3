package oracle

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// levels names each variable of a collapsed result by the depth of its lambda.
type levels map[*variable]string

func showHVM4(result *term) string {
	names := levels{}
	names.survey(result, 0)
	return names.term(result)
}

func (l levels) survey(t *term, depth int) {
	if t.kind == lam {
		l[t.vars[0]] = alphabetic(depth)
		depth++
	}
	for _, kid := range t.kids {
		l.survey(kid, depth)
	}
}

func joined(terms []*term, print func(*term) string) string {
	texts := make([]string, len(terms))
	for i, t := range terms {
		texts[i] = print(t)
	}
	return strings.Join(texts, ",")
}

func (l levels) term(t *term) string {
	switch t.kind {
	case occurrence:
		return cmp.Or(l[t.vars[0]], "*")
	case constant:
		return cmp.Or(t.name, fmt.Sprint("_", t.number))
	case num:
		return fmt.Sprint(t.number)
	case lam:
		return "λ" + l[t.vars[0]] + "." + l.term(t.kids[0])
	case app, dry:
		return l.spine(t)
	case ctr:
		return l.constructor(t)
	case mat:
		return "λ{" + l.cases(t) + "}"
	case use:
		return "λ{" + l.term(t.kids[0]) + "}"
	case op, eql, and, or:
		return "(" + l.term(t.kids[0]) + " " + t.name + " " + l.term(t.kids[1]) + ")"
	case dynSup:
		return "&(" + l.term(t.kids[0]) + "){" + joined(t.kids[1:], l.term) + "}"
	case dynDup:
		return "!(" + l.term(t.kids[0]) + ")=" + l.term(t.kids[1]) + ";" + l.term(t.kids[2])
	default:
		return "*"
	}
}

func (l levels) spine(t *term) string {
	var arguments []*term
	for ; t.is(app, dry); t = t.kids[0] {
		arguments = append([]*term{t.kids[1]}, arguments...)
	}
	head := l.term(t)
	if t.kind == lam {
		head = "(" + head + ")"
	}
	return head + "(" + joined(arguments, l.term) + ")"
}

func pattern(t *term) string {
	if t.name == "" {
		return fmt.Sprint(t.number)
	}
	return cmp.Or(map[string]string{"ZER": "0n", "SUC": "1n+", "NIL": "[]", "CON": "<>"}[t.name], "#"+t.name)
}

func (l levels) cases(t *term) string {
	text, rest := pattern(t)+":"+l.term(t.kids[0]), t.kids[1]
	switch {
	case rest.kind == noCase || rest.kind == num && rest.number == 0:
		return text
	case rest.kind == mat:
		return text + ";" + l.cases(rest)
	case rest.kind == use:
		rest = rest.kids[0]
	}
	return text + ";" + l.term(rest)
}

func (t *term) isCtr(name string, fields int) bool {
	return t.kind == ctr && t.name == name && len(t.kids) == fields
}

func (l levels) constructor(t *term) string {
	if t.isCtr("ZER", 0) || t.isCtr("SUC", 1) {
		n := 0
		for ; t.isCtr("SUC", 1); t = t.kids[0] {
			n++
		}
		if t.isCtr("ZER", 0) {
			return strconv.Itoa(n) + "n"
		}
		return strconv.Itoa(n) + "n+" + l.term(t)
	}
	if text, ok := quoted([]*term{t}, "'"); ok {
		return text
	}
	var items []*term
	end := t
	for ; end.isCtr("CON", 2); end = end.kids[1] {
		items = append(items, end.kids[0])
	}
	switch text, ok := quoted(items, `"`); {
	case end.isCtr("NIL", 0) && ok:
		return text
	case end.isCtr("NIL", 0):
		return "[" + joined(items, l.term) + "]"
	case len(items) > 0:
		return l.term(t.kids[0]) + "<>" + l.term(t.kids[1])
	}
	return "#" + t.name + "{" + joined(t.kids, l.term) + "}"
}

// quoted prints items between quotes, if there are some and all are characters
// that can be written.
func quoted(items []*term, quote string) (text string, ok bool) {
	for _, item := range items {
		if !item.isCtr("CHR", 1) || item.kids[0].kind != num {
			return "", false
		}
		c := rune(item.kids[0].number)
		if !utf8.ValidRune(c) || unicode.IsControl(c) && !strings.ContainsRune("\n\t\r\x00", c) {
			return "", false
		}
		text += string(c)
	}
	escapes := strings.NewReplacer("\n", `\n`, "\t", `\t`, "\r", `\r`, "\x00", `\0`, `\`, `\\`, quote, `\`+quote)
	return quote + escapes.Replace(text) + quote, len(items) > 0
}
