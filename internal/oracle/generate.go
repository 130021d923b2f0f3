package oracle

import (
	"maps"
	"math/rand/v2"
	"slices"
)

// AffineOptions says what [Affine] may write. With none, a program starts within
// IC32: its labels are below 8 and its numbers small.
type AffineOptions struct {
	Globals         bool // variables outside their binders' scopes
	LabelledLambdas bool
	LargeLabels     bool // up to 2^24 − 1
	LargeNumbers    bool // near 2^26 and 2^32
	DupsOnly        bool // no superpositions or erasures
	Definitions     bool // recursive ones too
	// Stuck makes many terms stuck: on the result's own variables, and on constants,
	// which in .ic are unbound names.
	Stuck bool
}

// Affine generates an .ic program in which no variable repeats.
func Affine(r *rand.Rand, options AffineOptions) string {
	return affine(&grower{Rand: r, AffineOptions: options})
}

// AffineHVM4 generates a program in HVM4's syntax without cloned binders. It has
// definitions, matches, written and dynamic dups, and superpositions, erasures
// and ↑ anywhere.
func AffineHVM4(r *rand.Rand) string { return affine(growerHVM4(r)) }

// StuckHVM4 is [AffineHVM4] with many stuck terms, and at times unscoped functions.
func StuckHVM4(r *rand.Rand) string {
	g := growerHVM4(r)
	g.Stuck, g.Globals = true, g.chance(50)
	return affine(g)
}

// Plain generates a plain .ic program, with repeated variables, self-application,
// lets, numbers and definitions.
func Plain(r *rand.Rand) string { return plain(r).source() }

// PlainHVM4 generates a plain program in HVM4's syntax, with cloned binders,
// constructors, matches, operators and bounded recursion. Most end in data.
func PlainHVM4(r *rand.Rand) string {
	g := growerHVM4(r)
	g.grow()
	return g.source()
}

// Superposed generates a program like those of [Plain] in which one to three
// numbers are superpositions of two, each with its own label. The worlds are the
// plain programs that choosing sides gives: as a set, their answers are the
// program's collapsed results.
func Superposed(r *rand.Rand) (source string, worlds []string) {
	var g *grower
	var sites []*term
	for len(sites) == 0 {
		g = plain(r)
		for _, root := range g.roots() {
			root.walk(func(t *term) {
				if t.kind == num {
					sites = append(sites, t)
				}
			})
		}
	}
	r.Shuffle(len(sites), func(i, j int) { sites[i], sites[j] = sites[j], sites[i] })
	sites = sites[:min(len(sites), 1+r.IntN(3))]
	for i, site := range sites {
		*site = *numbered(sup, uint32(i+1), number(site.number), number((site.number+1+r.Uint32N(4))%5))
	}
	return g.source(), g.Worlds()
}

// Worlds lists the programs that choosing a side of each superposition gives.
func (p *Program) Worlds() []string {
	var first *term
	for _, root := range p.roots() {
		root.walk(func(t *term) {
			if t.kind == sup && first == nil {
				first = t
			}
		})
	}
	if first == nil {
		return []string{p.source()}
	}
	var worlds []string
	both := *first
	for _, side := range both.kids {
		*first = *side
		worlds = append(worlds, p.Worlds()...)
	}
	*first = both
	return worlds
}

func growerHVM4(r *rand.Rand) *grower {
	options := AffineOptions{Definitions: true, LargeNumbers: r.IntN(8) == 0}
	return &grower{Rand: r, Program: Program{hvm4: true}, AffineOptions: options}
}

func plain(r *rand.Rand) *grower {
	g := &grower{Rand: r, AffineOptions: AffineOptions{Definitions: true}}
	g.grow()
	return g
}

func affine(g *grower) string {
	g.impure = !g.DupsOnly
	g.grow()
	for _, root := range g.roots() {
		g.makeAffine(root)
		if g.Globals && g.hvm4 {
			g.unscope(root)
		} else if g.Globals {
			g.escape(root)
		}
		if g.LabelledLambdas {
			g.labelLambdas(root)
		}
	}
	return g.source()
}

// roots lists the main term and the definitions' bodies, in a fixed order.
func (p *Program) roots() []*term {
	roots := []*term{p.main}
	for _, name := range slices.Sorted(maps.Keys(p.defs)) {
		roots = append(roots, p.defs[name])
	}
	return roots
}
