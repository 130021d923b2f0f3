package parse

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// syntaxRunes are the only characters past ASCII that have a meaning in a term.
const syntaxRunes = "λ₀₁↑"

// namesake is a character that word processors, web pages and keyboard layouts
// put in place of one that looks the same.
type namesake struct{ runes, name, meant string }

var namesakes = []namesake{
	{"\u00A0\u202F\u2007", "a no-break space", " "},
	{"\u200B\u2060", "a zero-width space", ""},
	{"\u200C", "a zero-width non-joiner", ""},
	{"\u200D", "a zero-width joiner", ""},
	{"\uFEFF", "a byte-order mark", ""},
	{"\u00AD", "a soft hyphen", ""},
	{"\u0085\u2028\u2029", "a Unicode line separator", "\n"},
	{"\f", "a form feed", "\n"},
	{"\v", "a vertical tab", "\n"},
	{"\x1A", "a DOS end-of-file mark", ""},
	{"‘’‚‛", "a curly quote", "'"},
	{"“”„‟", "a curly quote", `"`},
	{"«»", "an angle quote", `"`},
	{"′´ʼ", "a prime or accent", "'"},
	{"″", "a double prime", `"`},
	{"–", "an en dash", "-"},
	{"—", "an em dash", "-"},
	{"−", "a minus sign", "-"},
	{"×∗", "a multiplication sign", "*"},
	{"÷∕⁄", "a division sign", "/"},
	{"≠", "a not-equal sign", "!="},
	{"≤", "a less-or-equal sign", "<="},
	{"≥", "a greater-or-equal sign", ">="},
	{"\u037E", "a Greek question mark", ";"},
	{"。", "an ideographic full stop", "."},
	{"Λ", "a capital lambda", "λ"},
	{"𝛌𝜆𝝀𝝺𝞴", "a mathematical lambda", "λ"},
}

// lookalike names the next character, and says how to mend it, if it is one that
// cannot be seen or passes for another. No token begins with one.
func (s *scanner) lookalike() (name, fix string, found bool) {
	text := s.text[s.at:]
	if strings.HasPrefix(text, "Î»") {
		return "Î», which is λ read in the wrong encoding", "replace it with λ, and save the file as UTF-8", true
	}
	if strings.HasPrefix(text, "\x1B[") {
		return "a terminal's colour code", "delete it, up to its letter m, or save the text without colour", true
	}
	r, size := utf8.DecodeRuneInString(text)
	if size == 0 || r == utf8.RuneError || strings.ContainsRune(syntaxRunes+blanks, r) {
		return "", "", false
	}
	n, found := namesakeOf(r)
	quoted := strings.Contains(s.text[max(s.at-1-utf8.UTFMax, 0):s.at], "'") // as in 'привет', which is no name
	if !found && !quoted && r > unicode.MaxASCII && unicode.IsLetter(r) {
		return fmt.Sprintf("the letter %q (%U)", r, r), "a name has only ASCII letters, digits, _ and $", true
	}
	fix = cmp.Or(map[string]string{
		"": "delete it", " ": "replace it with an ordinary space", "\n": "replace it with an ordinary line break",
	}[n.meant], "replace it with "+n.meant)
	return fmt.Sprintf("%s (%U)", n.name, r), fix, found
}

func namesakeOf(r rune) (_ namesake, found bool) {
	for _, n := range namesakes {
		if strings.ContainsRune(n.runes, r) {
			return n, true
		}
	}
	switch {
	case unicode.Is(unicode.Zs, r):
		return namesake{name: "a Unicode space", meant: " "}, true
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
		return namesake{name: "an invisible character"}, true
	case unicode.IsControl(r):
		return namesake{name: "a control character"}, true
	case '！' <= r && r <= '～':
		return namesake{name: "a full-width character", meant: string(r - '！' + '!')}, true
	case r > unicode.MaxASCII && unicode.Is(unicode.Pd, r):
		return namesake{name: "a Unicode dash", meant: "-"}, true
	}
	return namesake{}, false
}
