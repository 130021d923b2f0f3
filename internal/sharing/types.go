package sharing

import (
	"slices"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/internal/graph"
	"github.com/ic/ic/internal/limit"
	"github.com/ic/ic/parse"
)

// class is a set of terms between which values may flow: a simple type, which
// may be cyclic, and may be a function and data at once, so that inference
// never fails. Every node and every binder starts in a class of its own.
type class = int32

// part names a component of a class: of a function, or a constructor's field.
type part int32

const (
	parameter part = iota
	result
	firstField
)

// fields are the parts of one constructor, which are consecutive.
type fields struct {
	first part
	arity int32
}

// The ways in which a class is used.
const (
	asFunction uint8 = 1 << iota
	asData
	asConstructor
	asNumber
	asUnknown
)

// typing is what unification finds out about a program.
type typing struct {
	found      *survey
	nodes      int // in the tree when it was typed
	parent     []class
	uses       []uint8
	components components
	arities    map[string][]fields // by constructor name
	parts      part                // how many there are
	// stuckWith pairs an operand's class with that of the term that is stuck if
	// the operand is.
	stuckWith [][2]class
	// guardedBy is the same for the references that a stuck switch holds back.
	guardedBy [][2]class
	// eliminated pairs a node with a class that it takes apart.
	eliminated []elimination
	compared   []class
	// heldBack pairs an operand with a function that is read back if that is stuck.
	heldBack [][2]class
	// unhandled pairs a subject with the handler of a constructor that the program
	// never builds.
	unhandled [][2]class

	// opaque classes may hold a stuck term, and so anything at all.
	opaque []bool
	// implies leads from an opaque class, as a vertex, to those that it makes opaque.
	implies *graph.Graph
	// higher classes may hold a function, at any depth.
	higher   []bool
	fieldsOf *graph.Graph
	// inspected classes may hold a function that is used otherwise than by applying it.
	inspected []class
}

type elimination struct {
	node  parse.NodeID
	class class
}

func inferTypes(found *survey) *typing {
	tree := found.tree
	classes := len(tree.Nodes) + len(tree.Binders)
	t := &typing{
		found: found, nodes: len(tree.Nodes), arities: map[string][]fields{}, parts: firstField,
		parent: table[class](tree, classes), uses: table[uint8](tree, classes), components: newComponents(tree, classes),
	}
	for c := range t.parent {
		t.parent[c] = class(c)
	}
	for _, shape := range ic32.BuiltinShapes()[:ic32.ShapeForce] {
		t.constructor(shape.Name, int32(shape.Size))
	}
	for _, id := range found.order {
		if node := &tree.Nodes[id]; node.Kind == parse.Ctr {
			t.constructor(tree.Names[node.Index], node.Count)
		}
	}
	for _, id := range found.order {
		tree.Budget.Tick()
		t.constrain(id)
	}
	t.constrainGuards()
	t.findOpaque()
	t.findHigher()
	for _, c := range t.compared {
		if t.higher[t.find(c)] {
			t.inspected = append(t.inspected, c)
		}
	}
	for _, pair := range t.unhandled {
		if t.opaque[t.find(pair[0])] || found.has(parse.Prim) {
			t.inspected = append(t.inspected, pair[:]...)
		}
	}
	return t
}

// constructor returns the part that is a constructor's first field.
func (t *typing) constructor(name string, arity int32) part {
	known := t.arities[name]
	if i := slices.IndexFunc(known, func(f fields) bool { return f.arity == arity }); i >= 0 {
		return known[i].first
	}
	t.arities[name] = append(known, fields{t.parts, arity})
	t.parts += part(arity)
	return t.parts - part(arity)
}

func (t *typing) newClass() class {
	budget := t.found.tree.Budget
	t.parent, t.uses = limit.Push(budget, t.parent, class(len(t.parent))), limit.Push(budget, t.uses, 0)
	t.components.addClass()
	return class(len(t.parent) - 1)
}

func (t *typing) ofNode(id parse.NodeID) class { return t.find(class(id)) }

func (t *typing) ofBinder(binder int32) class { return t.find(class(t.nodes) + binder) }

func (t *typing) find(c class) class {
	for t.parent[c] != c {
		t.parent[c] = t.parent[t.parent[c]]
		c = t.parent[c]
	}
	return c
}

// signature is the classes that a class's functions take and give.
func (t *typing) signature(c class) (from, to class, isFunction bool) {
	if from, isFunction = t.components.find(c, parameter); !isFunction {
		return 0, 0, false
	}
	to, _ = t.components.find(c, result)
	return t.find(from), t.find(to), true
}

func (t *typing) use(c class, how uint8) { t.uses[t.find(c)] |= how }

// attach says that a part of whole is in class c, and returns the class that
// the part is in already, if any.
func (t *typing) attach(whole class, p part, c class) class {
	return t.components.attach(t.find(whole), p, c)
}

func (t *typing) unify(a, b class) {
	for pending := [][2]class{{a, b}}; len(pending) > 0; {
		t.found.tree.Budget.Tick()
		pair := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		a, b := t.find(pair[0]), t.find(pair[1])
		if a == b {
			continue
		}
		if t.components.count(a) < t.components.count(b) {
			a, b = b, a
		}
		t.parent[b] = a
		t.uses[a] |= t.uses[b]
		for p, c := range t.components.of(b) {
			pending = append(pending, [2]class{t.attach(a, p, c), c})
		}
		t.components.clear(b)
	}
}

func (t *typing) function(f, from, to class) {
	t.use(f, asFunction)
	t.unify(t.attach(f, parameter, from), from)
	t.unify(t.attach(f, result, to), to)
}

// apply says that a node applies f, as an application or a match does.
func (t *typing) apply(id parse.NodeID, f, argument, to class) {
	t.function(f, argument, to)
	t.eliminated = limit.Push(t.found.tree.Budget, t.eliminated, elimination{id, f})
}

// strict says that a node needs the value of operand to give its own.
func (t *typing) strict(id parse.NodeID, operand class, how uint8, to class) {
	t.use(operand, how)
	t.eliminated = limit.Push(t.found.tree.Budget, t.eliminated, elimination{id, operand})
	t.stuckWith = limit.Push(t.found.tree.Budget, t.stuckWith, [2]class{operand, to})
}

func (t *typing) constrain(id parse.NodeID) {
	tree := t.found.tree
	node, kids, self := &tree.Nodes[id], tree.Children(id), class(id)
	kid := func(i int) class { return class(kids[i]) }
	switch node.Kind {
	case parse.Var:
		t.unify(self, t.ofBinder(node.Index))
	case parse.Ref:
		t.unify(self, class(tree.Defs[node.Index].Body))
	case parse.Const, parse.Any:
		t.use(self, asUnknown)
	case parse.Num:
		t.use(self, asData)
	case parse.Lam:
		t.function(self, t.ofBinder(node.Index), kid(0))
		t.constrainLabel(node, self)
	case parse.App:
		t.apply(id, kid(0), kid(1), self)
		t.constrainLabel(node, kid(0))
	case parse.Let, parse.Dup:
		for binder, end := node.Binds(); binder < end; binder++ {
			t.unify(t.ofBinder(binder), kid(0))
		}
		t.unify(self, kid(1))
	case parse.Sup, parse.Inc:
		t.unify(self, kid(0))
		t.unify(self, kid(len(kids)-1))
	case parse.Suc:
		t.use(self, asData)
		t.strict(id, kid(0), asData|asNumber, self)
	case parse.Swi:
		t.strict(id, kid(0), asData|asNumber, self)
		t.unify(self, kid(1))
		t.apply(id, kid(2), kid(0), self)
	case parse.Op:
		t.constrainOp(id)
	case parse.DynSup:
		t.strict(id, kid(0), asData|asNumber, self)
		t.unify(self, kid(1))
		t.unify(self, kid(2))
	case parse.DynDup:
		t.strict(id, kid(0), asData|asNumber, self)
		t.heldBack = append(t.heldBack, [2]class{kid(0), kid(2)})
		rest := t.newClass()
		t.apply(id, kid(2), kid(1), rest)
		t.apply(id, rest, kid(1), self)
	case parse.Ctr:
		t.use(self, asData|asConstructor)
		first := t.constructor(tree.Names[node.Index], node.Count)
		for i := range kids {
			t.unify(t.attach(self, first+part(i), kid(i)), kid(i))
		}
	case parse.Repeat: // each link is the last field of another
		fields := tree.Children(kids[0])
		t.unify(self, kid(0))
		t.unify(self, class(fields[len(fields)-1]))
	case parse.Mat:
		t.constrainMatch(id)
	case parse.Prim:
		t.use(self, asData)
		for i := range kids {
			t.strict(id, kid(i), asData, self)
		}
	case parse.Red, parse.Dry:
		t.use(self, asUnknown)
		t.unify(self, kid(0))
		t.unify(self, kid(1))
		t.inspected = append(t.inspected, self)
	}
}

// constrainLabel is for a function that may meet an application with another label.
// The two pass through each other, and each gives the other a function.
func (t *typing) constrainLabel(node *parse.Node, function class) {
	if node.Value != 0 {
		t.use(function, asUnknown)
		t.function(function, function, function)
		t.inspected = append(t.inspected, function)
	}
}

func isComparison(node *parse.Node) bool {
	return node.Kind == parse.Op && ic32.Operator(node.Value) == ic32.Equal
}

func (t *typing) constrainOp(id parse.NodeID) {
	kids, self := t.found.tree.Children(id), class(id)
	left, right := class(kids[0]), class(kids[1])
	t.use(self, asData)
	switch ic32.Operator(t.found.tree.Nodes[id].Value) {
	case ic32.Equal:
		t.compared = append(t.compared, left, right)
	case ic32.And, ic32.Or:
		t.strict(id, left, asData|asNumber, self)
		t.unify(self, right)
	default:
		t.strict(id, left, asData|asNumber, self)
		t.strict(id, right, asData|asNumber, self)
	}
}

func (t *typing) constrainMatch(id parse.NodeID) {
	tree := t.found.tree
	handlers, patterns := tree.Children(id), tree.Matches[tree.Nodes[id].Index]
	subject, outcome := t.newClass(), t.newClass()
	t.function(class(id), subject, outcome)
	if len(patterns) > 0 {
		t.strict(id, subject, asData, outcome)
	}
	if len(handlers) > len(patterns) {
		t.apply(id, class(handlers[len(patterns)]), subject, outcome)
	}
	for i, pattern := range patterns {
		if pattern.Constructor == "" {
			t.unify(class(handlers[i]), outcome)
			continue
		}
		if len(t.arities[pattern.Constructor]) == 0 {
			t.unhandled = append(t.unhandled, [2]class{subject, class(handlers[i])})
		}
		for _, f := range t.arities[pattern.Constructor] {
			handler := class(handlers[i])
			for p := f.first; p < f.first+part(f.arity); p++ {
				rest := t.newClass()
				t.apply(id, handler, t.attach(subject, p, t.newClass()), rest)
				handler = rest
			}
			t.unify(handler, outcome)
		}
	}
}

// findOpaque follows what is read back, and so applied to unknown arguments,
// together with what those arguments make stuck.
func (t *typing) findOpaque() {
	tree, classes := t.found.tree, class(len(t.parent))
	opaque := func(c class) int32 { return t.find(c) }
	readBack := func(c class) int32 { return classes + t.find(c) }
	implies, marked := graph.New(tree.Budget, 2*classes), table[bool](tree, 2*classes)
	marked[readBack(class(tree.Main))] = true
	for _, c := range t.compared {
		marked[readBack(c)] = true
	}
	for _, pair := range slices.Concat(t.stuckWith, t.guardedBy) {
		implies.Add(opaque(pair[0]), opaque(pair[1]))
	}
	for _, pair := range slices.Concat(t.unhandled, t.heldBack) {
		implies.Add(opaque(pair[0]), readBack(pair[1]))
	}
	for c := range classes {
		if t.parent[c] != c {
			continue
		}
		const misapplied, miscounted = asFunction | asData, asConstructor | asNumber
		uses := t.uses[c]
		marked[c] = uses&asUnknown != 0 || uses&misapplied == misapplied || uses&miscounted == miscounted
		if t.components.count(c) > 0 {
			implies.Add(opaque(c), readBack(c))
		}
		for p, inner := range t.components.of(c) {
			if p == parameter {
				implies.Add(opaque(c), readBack(inner))
				implies.Add(readBack(c), opaque(inner))
			} else {
				implies.Add(opaque(c), opaque(inner))
				implies.Add(readBack(c), readBack(inner))
			}
		}
	}
	implies.Spread(marked)
	t.opaque, t.implies = marked[:classes], implies
}

func (t *typing) findHigher() {
	t.higher, t.fieldsOf = slices.Clone(t.opaque), graph.New(t.found.tree.Budget, int32(len(t.parent)))
	for c := range class(len(t.parent)) {
		for p, inner := range t.components.of(c) {
			if p >= firstField {
				t.fieldsOf.Add(c, t.find(inner))
			} else {
				t.higher[c] = true
			}
		}
	}
	t.fieldsOf.Reversed().Spread(t.higher)
}
