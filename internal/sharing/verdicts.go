package sharing

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/ic/ic/internal/graph"
	"github.com/ic/ic/parse"
)

// Reason is why a repeated function is copied as it is.
type Reason uint8

// The reasons for closures, and then those for dups.
const (
	// NotComposed functions are not composed with others like them.
	NotComposed Reason = iota
	// Shallow compositions come to only a few calls.
	Shallow
	// Grows says that their compositions grow.
	Grows
	// Asked says that closures were asked for.
	Asked
	// Irregular functions may meet something that levels do not describe.
	Irregular
	// PartHasNoLevel says that no level fits a function that they take or give.
	PartHasNoLevel
	// NoLevel fits them: one copy may come to copy another.
	NoLevel
	// Fuses says that their compositions stay small, and that they have levels.
	Fuses
	// Unscoped says that the variable of one is used outside it, so it is no closure.
	Unscoped
)

// ByDups reports whether a reason is one for dups.
func (r Reason) ByDups() bool { return r >= Fuses }

// Verdict is the decision on a repeated variable that may hold a function. One in a
// definition has a verdict for each way in which the definition is used.
type Verdict struct {
	Name   string
	Pos    parse.Pos
	Reason Reason
}

func (c *choice) verdicts() (verdicts []Verdict) {
	if c.reasons == nil {
		return nil
	}
	// A variable that holds functions in its fields has the weightiest of their reasons.
	reasons := table[uint64](c.tree, c.classes())
	for class, reason := range c.reasons {
		if _, _, isFunction := c.signature(int32(class)); isFunction {
			reasons[class] = 1 << reason
		}
	}
	graph.Gather(c.fieldsOf, reasons)
	for _, index := range c.found.repeated {
		binder := &c.tree.Binders[index]
		if set := reasons[c.ofBinder(index)]; set != 0 {
			verdicts = append(verdicts, Verdict{c.tree.Names[binder.Name], binder.Pos, Reason(bits.Len64(set) - 1)})
		}
	}
	slices.SortFunc(verdicts, func(a, b Verdict) int {
		return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Reason, b.Reason))
	})
	return slices.Compact(verdicts)
}
