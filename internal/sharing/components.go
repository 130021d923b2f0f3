package sharing

import (
	"iter"

	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/parse"
)

// components holds the parts of every class, as lists in one flat slice.
type components struct {
	tree  *parse.Tree
	lists []componentList // by class
	all   []component
	// index finds the parts of the classes that have too many to search.
	index map[componentKey]class
}

const searchedComponents = 8

type componentList struct{ first, count int32 }

type component struct {
	part  part
	class class
	next  int32
}

type componentKey struct {
	whole class
	part  part
}

func newComponents(tree *parse.Tree, classes int) components {
	return components{tree: tree, lists: table[componentList](tree, classes)}
}

func (c *components) addClass()               { c.lists = limit.Push(c.tree.Budget, c.lists, componentList{}) }
func (c *components) clear(whole class)       { c.lists[whole] = componentList{} }
func (c *components) count(whole class) int32 { return c.lists[whole].count }

// of yields each part of whole, and the class that it is in.
func (c *components) of(whole class) iter.Seq2[part, class] {
	return func(yield func(part, class) bool) {
		for l := c.lists[whole]; l.count > 0 && yield(c.all[l.first].part, c.all[l.first].class); l.count-- {
			l.first = c.all[l.first].next
		}
	}
}

// attach gives whole a part in class inner, unless it has that part. It returns
// the part's class.
func (c *components) attach(whole class, p part, inner class) class {
	if known, found := c.find(whole, p); found {
		return known
	}
	l := &c.lists[whole]
	c.all = limit.Push(c.tree.Budget, c.all, component{p, inner, l.first})
	l.first, l.count = int32(len(c.all)-1), l.count+1
	if l.count == searchedComponents {
		for p, inner := range c.of(whole) {
			store(c.tree, &c.index, componentKey{whole, p}, inner)
		}
	} else if l.count > searchedComponents {
		store(c.tree, &c.index, componentKey{whole, p}, inner)
	}
	return inner
}

func (c *components) find(whole class, wanted part) (inner class, found bool) {
	if c.count(whole) >= searchedComponents {
		inner, found = c.index[componentKey{whole, wanted}]
		return inner, found
	}
	for p, inner := range c.of(whole) {
		if p == wanted {
			return inner, true
		}
	}
	return 0, false
}
