package parse

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ic/ic/internal/spelling"
)

// suggestionWork bounds the steps spent on one suggestion.
const suggestionWork = 4 << 20

// suggester finds the candidate nearest to a misspelt name.
type suggester struct {
	target string
	hint   string
	// distance is what a candidate must beat.
	distance int
	workLeft int
}

func newSuggester(target string) *suggester {
	return &suggester{target: target, distance: max(2, len(target)/2) + 1, workLeft: suggestionWork}
}

func (s *suggester) consider(sigil, name string) {
	s.workLeft--
	gap := max(len(name)-len(s.target), len(s.target)-len(name))
	if name == "" || max(len(name), len(s.target)) > spelling.Longest || gap >= s.distance || s.workLeft <= 0 {
		return
	}
	s.workLeft -= len(name) * len(s.target)
	if distance := spelling.Distance(s.target, name); distance < s.distance {
		s.distance, s.hint = distance, "did you mean "+sigil+name+"?"
	}
}

func (s *suggester) considerDefinitions(p *parser) {
	for _, def := range p.tree.Defs {
		s.consider("@", def.Name)
	}
	if p.earlier != nil {
		for _, def := range slices.Backward(p.earlier.kept) {
			if s.consider("@", def.name); s.workLeft <= 0 {
				return
			}
		}
	}
}

// suggestVariable prefers later binders to earlier, and binders to definitions.
func (p *parser) suggestVariable(name int32, otherwise string) string {
	t := p.tree
	if p.symbols[name].definition != absent || p.earlier.find(t.Names[name]) != nil {
		return "did you mean @" + p.shown(name) + "?"
	}
	s := newSuggester(t.Names[name])
	for _, binder := range slices.Backward(t.Binders[p.firstBinder:]) {
		if candidate := t.Names[binder.Name]; binder.Name != name && candidate != hiddenName {
			s.consider("", candidate)
		}
	}
	s.considerDefinitions(p)
	return cmp.Or(s.hint, otherwise)
}

func (p *parser) suggestDefinition(name int32) string {
	s := newSuggester(p.tree.Names[name])
	s.considerDefinitions(p)
	return cmp.Or(s.hint, "define it with @"+p.shown(name)+" = term")
}

func (p *parser) suggestHost(name string) string {
	s := newSuggester(name)
	s.consider("%", "log")
	for _, host := range slices.Sorted(maps.Keys(p.opts.Hosts)) {
		s.consider("%", host)
	}
	return cmp.Or(s.hint, "%log is built in; others come from the Go program that embeds this one")
}
