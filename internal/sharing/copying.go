package sharing

// Way is what a dup does with a closure.
type Way uint8

const (
	// Whole copies the closure like a constructor, with dups on what it captures.
	// That is right unless its code uses the label, or holds a function from which
	// the label leaks. See Note [Leaks].
	Whole Way = iota
	// Enter is DUP-LAM on λx.(c x). The copies are real lambdas with one body.
	Enter
	// Sides is Enter, but the copies can have many readers though their class has no
	// levels. See Note [Sides] in package reduce.
	Sides
)

// Copying gives the [Way] for each label.
type Copying struct {
	enters     labelSet
	fuses      bool // the compiler's own dups enter it too
	keepsSides bool
}

// byRules is for a function that every dup enters.
var byRules = Copying{enters: allLabels, fuses: true}

// Way is what a dup with a label does with a closure.
func (p *Plan) Way(c Copying, label uint32) Way {
	switch own := p.IsOwnLabel(label); {
	case own && !c.fuses, !own && c.enters&only(label) == 0:
		return Whole
	case c.keepsSides:
		return Sides
	}
	return Enter
}
