package parse_test

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ic/ic/parse"
)

func parseText(syntax parse.Syntax, texts ...string) (*parse.Tree, error) {
	var sources []parse.Source
	for i, text := range texts {
		sources = append(sources, parse.Source{Name: fmt.Sprint("f", i), Text: []byte(text)})
	}
	return parse.Parse(parse.Options{Syntax: syntax}, sources...)
}

func mustParse(t *testing.T, syntax parse.Syntax, texts ...string) *parse.Tree {
	t.Helper()
	tree, err := parseText(syntax, texts...)
	require.NoError(t, err)
	return tree
}

func mustFail(t *testing.T, syntax parse.Syntax, texts ...string) *parse.Error {
	t.Helper()
	_, err := parseText(syntax, texts...)
	return asError(t, err)
}

func TestSyntaxOf(t *testing.T) {
	for name, want := range map[string]parse.Syntax{
		"a.hvm4": parse.HVM4, "dir/a.hvm": parse.HVM4, "A.HVM": parse.HVM4,
		"a.ic": parse.IC, "a.hvm/b": parse.IC, "": parse.IC,
	} {
		assert.Equal(t, want, parse.SyntaxOf(name), name)
	}
}

func TestLabelName(t *testing.T) {
	assert.Equal(t, "_", parse.LabelName(0))
	assert.Equal(t, "A", parse.LabelName(27))
	assert.Equal(t, "$$$$", parse.LabelName(1<<24-1))
	for _, name := range []string{"a", "Z9", "a_b", "L$_0"} {
		tree := mustParse(t, parse.HVM4, "&"+name+"{1,2}")
		assert.Equal(t, name, parse.LabelName(tree.Nodes[tree.Main].Value))
	}
}

func TestSeveralSources(t *testing.T) {
	for _, syntax := range []parse.Syntax{parse.IC, parse.HVM4} {
		tree := mustParse(t, syntax, "@a = 1 @b = @a 7", "@a = 2", "@b")
		requireWellFormed(t, tree)
		assert.Equal(t, "@a = 2\n@b = @a\n@b\n", describe(tree))
		assert.Equal(t, "@main = 1\n2\n", describe(mustParse(t, syntax, "@main = 1", "2")))
		assert.Contains(t, mustFail(t, syntax, "1", "@a = 2").Error(), "f1: nothing to run")
		assert.Contains(t, mustFail(t, syntax, "@a = 1", "@a = 2\n@a = 3").Error(), "f1:2:1: @a is defined twice")
		assert.Contains(t, mustFail(t, syntax, "\n\nx", "1").Error(), "f0:3:1: unbound")
		assert.Equal(t, "nothing to run: there is no term and no @main", mustFail(t, syntax).Error())
	}
}

func TestNoMain(t *testing.T) {
	tree, err := parse.Parse(parse.Options{NoMain: true}, parse.Source{Text: []byte("@a = 1")})
	require.NoError(t, err)
	assert.Equal(t, parse.None, tree.Main)
}

func TestPositions(t *testing.T) {
	tree := mustParse(t, parse.HVM4, "@id = λx.x", "// é\nλy. λ{#A: 1}(y)")
	for _, node := range tree.Nodes {
		if node.Kind == parse.Mat {
			assert.Equal(t, &parse.Error{
				File: "f1", Line: 2, Column: 5, Message: "m", Hint: "h", Excerpt: "λy. λ{#A: 1}(y)\n    ^",
			}, tree.ErrorAt(node.Pos, "m", "h"))
		}
	}
	assert.EqualError(t, tree.ErrorAt(tree.Defs[0].Pos, "m", ""), "f0:1:1: m")
	assert.EqualError(t, tree.ErrorAt(tree.Binders[0].Pos, "m", ""), "f0:1:8: m")
}

func TestExcerpt(t *testing.T) {
	assert.Equal(t, "\t(1 x) // \uFFFD[2J\n\t   ^", mustFail(t, parse.IC, "\t(1 x) // \x1b[2J\r\n").Excerpt)

	padding := strings.Repeat("1 ", 1000)
	err := mustFail(t, parse.IC, "("+padding+"x "+padding+")")
	assert.Equal(t, 2002, err.Column)
	assert.Equal(t, "…"+padding[:48]+"x "+padding[:46]+"…\n"+strings.Repeat(" ", 49)+"^", err.Excerpt)

	assert.Less(t, len(describeError(mustFail(t, parse.IC, strings.Repeat("x", 10_000)))), 400)
}

func utf16Text(order binary.AppendByteOrder, text string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for syntax, text := range map[parse.Syntax]string{
		parse.IC:   "// 𝛌\n@id = λx.x\n(@id 1)\n",
		parse.HVM4: "// 𝛌\n@id = λx. x\n@main = @id(\"a\n𝛌\")\n",
	} {
		want := describe(mustParse(t, syntax, text))
		for name, variant := range map[string]string{
			"byte-order mark":                "\uFEFF" + text,
			"UTF-16 LE":                      utf16Text(binary.LittleEndian, "\uFEFF"+text),
			"UTF-16 BE":                      utf16Text(binary.BigEndian, "\uFEFF"+text),
			"CRLF":                           strings.ReplaceAll(text, "\n", "\r\n"),
			"tabs":                           strings.ReplaceAll(text, " ", "\t"),
			"no final newline":               strings.TrimSpace(text),
			"line for the shell":             "#!/usr/bin/env ic\n" + text,
			"the same, with a mark and CRLF": "\uFEFF#!/usr/bin/env ic\r\n" + text,
			"final comment":                  text + "//",
		} {
			assert.Equal(t, want, describe(mustParse(t, syntax, variant)), name)
		}
	}
}

func TestWhatIsNotText(t *testing.T) {
	const binaryFile = "f0: this is a binary file, not text: it has NUL bytes"
	for text, want := range map[string]string{
		"1 // \uFFFD\nλx.\xE9":               "f0:2:4: invalid UTF-8: byte 0xE9",
		"\uFEFF1 // \xFF":                    "f0:1:6: invalid UTF-8: byte 0xFF",
		"\x7FELF\x02\x00\xFF":                binaryFile,
		utf16Text(binary.LittleEndian, "12"): binaryFile,
	} {
		assert.EqualError(t, mustFail(t, parse.IC, text), want)
	}
}

func TestWarningsAreBounded(t *testing.T) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, "@def%d = @undef%d\n", i, i)
	}
	assert.Len(t, mustParse(t, parse.HVM4, text.String()+"1").Warnings, parse.MaxWarnings)
}

func nest(open, leaf, close string, depth int) string {
	return strings.Repeat(open, depth) + leaf + strings.Repeat(close, depth)
}

func TestDepth(t *testing.T) {
	const depth = 1_000_000
	for _, c := range []struct {
		syntax            parse.Syntax
		open, leaf, close string
		nodes             int
	}{
		{parse.IC, "λx.", "x", "", depth + 1},
		{parse.IC, "(", "1", " 2)", 2*depth + 1},
		{parse.IC, "!{a,b} = 1;", "a", "", 2*depth + 1},
		{parse.IC, "?", "1", "{0:1;+:2;}", 3*depth + 1},
		{parse.HVM4, "λx.", "x", "", depth + 1},
		{parse.HVM4, "#S{", "1", "}", depth + 1},
		{parse.HVM4, "↑", "1", "", depth + 1},
		{parse.HVM4, "1<>", "[]", "", 2*depth + 1},
		{parse.HVM4, "1+", "1", "", 2*depth + 1},
		{parse.HVM4, "λ{0:1;", "2", "}", depth + 2},
		{parse.HVM4, "", "1000000n", "", 3},
	} {
		tree := mustParse(t, c.syntax, nest(c.open, c.leaf, c.close, depth))
		assert.Equal(t, c.nodes, len(tree.Nodes), c.open+c.leaf)
	}
}

func TestLimits(t *testing.T) {
	const over, tooDeep = parse.MaxNesting + 1, "the term is nested more than 5000000 deep"
	mustParse(t, parse.IC, nest("(", "1", ")", parse.MaxNesting))
	assert.Equal(t, tooDeep, mustFail(t, parse.IC, nest("(", "1", ")", over)).Message)
	for _, text := range []string{
		"5000001n", "4294967295n", "4999999n+((1))", `"` + strings.Repeat("a", over) + `"`,
		"4999990n+[1,2,3,4,5,6,7,8,9,10,11]", "4999997n+λa,b,c,d.1", "4999997n+1+2+3+4+5",
	} {
		assert.Equal(t, tooDeep, mustFail(t, parse.HVM4, text).Message)
	}
	assert.EqualError(t, mustFail(t, parse.HVM4, "@a = 4000000n @b = 4000000n @c = 4000000n"),
		"f0:1:34: the natural literals add up to more than 10000000")

	_, err := parse.Parse(parse.Options{},
		parse.Source{Name: "small", Text: []byte("1")}, parse.Source{Name: "big", Text: make([]byte, parse.MaxSourceSize)})
	assert.EqualError(t, err, "big: the program is larger than 256 MiB")
}
