package ir

import "github.com/ic/ic/parse"

// The builder asks what a term reduces first, before it decides between a thunk and
// a call. Only that one value may be reduced early: any other could change which
// error, erasure or superposition is met first.

// needed is what a term reduces first: a variable's binder, an argument, or
// something unknown.
type needed int32

const unknown needed = -1

func neededArgument(i int) needed { return needed(-2 - i) }

// strictArgument is the argument that a definition reduces first, or -1.
func (p *Program) strictArgument(def int32, arguments int) int {
	key := callKey{def, arguments}
	if strict, known := p.strictness[key]; known {
		return strict
	}
	if p.stack.Full() {
		return -1
	}
	defer p.stack.Enter().Leave()
	p.budget.Tick()
	// A definition that meets itself here needs its own value, and no argument. That
	// answer must not outlive the search, even if the budget ends it.
	p.strictness[key] = -1
	finished := false
	defer func() {
		if !finished {
			delete(p.strictness, key)
		}
	}()
	if first := p.needsFirst(p.tree.Defs[def].Body, arguments); first < unknown {
		p.strictness[key] = int(neededArgument(0) - first)
	}
	finished = true
	return p.strictness[key]
}

// needsFirst follows a term with some arguments a little way down its spine.
func (p *Program) needsFirst(id parse.NodeID, arguments int) needed {
	// An argument is a term or, below parse.None, a needed.
	var spine []parse.NodeID
	for i := arguments - 1; i >= 0; i-- {
		spine = append(spine, parse.NodeID(neededArgument(i)))
	}
	values := map[int32]parse.NodeID{}
	for range 64 {
		if id < 0 {
			return needed(id)
		}
		node, children, top := &p.tree.Nodes[id], p.tree.Children(id), len(spine)-1
		switch {
		case node.Kind == parse.Var:
			var bound bool
			if id, bound = values[node.Index]; !bound {
				return needed(node.Index)
			}
		case node.Kind == parse.App && node.Value == 0:
			id, spine = children[0], append(spine, children[1])
		case node.Kind == parse.Lam && node.Value == 0 && top >= 0:
			id, spine, values[node.Index] = children[0], spine[:top], spine[top]
		case node.Kind == parse.Let:
			id, values[node.Index] = children[1], children[0]
		case node.Kind == parse.Dup:
			id = children[1]
		case node.Kind == parse.Mat && top >= 0:
			id, spine = spine[top], nil
		case node.Kind == parse.Op, node.Kind == parse.Suc, node.Kind == parse.Swi, node.Kind == parse.DynDup:
			id, spine = children[0], nil
		case node.Kind == parse.Ref:
			i := p.strictArgument(node.Index, len(spine))
			if i < 0 {
				return unknown
			}
			id, spine = spine[top-i], nil
		default:
			return unknown
		}
	}
	return unknown
}
