package parse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/parse"
)

var kindNames = [parse.Kinds]string{
	parse.Era: "era", parse.Lam: "lam", parse.App: "app", parse.Let: "let", parse.Sup: "sup",
	parse.Dup: "dup", parse.Suc: "suc", parse.Swi: "swi", parse.Mat: "mat", parse.DynSup: "dynsup",
	parse.DynDup: "dyndup", parse.Inc: "inc", parse.Red: "red", parse.Dry: "dry", parse.Any: "any",
}

// describe writes a tree as S-expressions. A binder shows its number, then ×N
// if it is used N > 1 times, and ! if it escapes.
func describe(t *parse.Tree) string {
	var out strings.Builder
	for _, def := range t.Defs {
		fmt.Fprintf(&out, "@%s = %s\n", def.Name, describeNode(t, def.Body))
	}
	if t.Main != parse.None {
		fmt.Fprintln(&out, describeNode(t, t.Main))
	}
	for _, warning := range t.Warnings {
		out.WriteString("warning: " + describeError(warning))
	}
	return out.String()
}

func describeError(err *parse.Error) string {
	text := err.Error() + "\n"
	if err.Excerpt != "" {
		text += err.Excerpt + "\n"
	}
	text += "hint: " + err.Hint + "\n"
	if err.Incomplete {
		text += "incomplete\n"
	}
	return text
}

func describeNode(t *parse.Tree, id parse.NodeID) string {
	node := t.Nodes[id]
	head := kindNames[node.Kind]
	switch node.Kind {
	case parse.Var:
		return fmt.Sprintf("%s.%d", t.Names[t.Binders[node.Index].Name], node.Index)
	case parse.Ref:
		return "@" + t.Defs[node.Index].Name
	case parse.Const:
		return "^" + t.Names[node.Index]
	case parse.Num:
		return fmt.Sprint(node.Value)
	case parse.Ctr:
		head = "#" + t.Names[node.Index]
	case parse.Repeat:
		head = fmt.Sprintf("repeat %d", node.Value)
		if link := t.Nodes[t.Children(id)[0]]; link.Count > 1 {
			head = fmt.Sprint("repeat ", t.Numbers[node.Index:][:node.Value])
		}
	case parse.Prim:
		head = "%" + t.Names[node.Index]
	case parse.Op:
		head = ic32.Operator(node.Value).String()
	case parse.Mat:
		for _, pattern := range t.Matches[node.Index] {
			if pattern.Constructor != "" {
				head += " #" + pattern.Constructor + ":"
			} else {
				head += fmt.Sprintf(" %d:", pattern.Number)
			}
		}
	default:
		head += describeLabel(t, node.Value)
	}
	for _, index := range bindersOf(node) {
		binder := t.Binders[index]
		head += fmt.Sprintf(" %s.%d", t.Names[binder.Name], index)
		if binder.Uses > 1 {
			head += fmt.Sprintf("×%d", binder.Uses)
		}
		if binder.Escapes {
			head += "!"
		}
	}
	if node.Count == 0 {
		return head
	}
	for _, child := range t.Children(id) {
		head += " " + describeNode(t, child)
	}
	return "(" + head + ")"
}

func describeLabel(t *parse.Tree, label uint32) string {
	switch {
	case label == 0:
		return ""
	case label < ic32.WrittenLabels:
		return fmt.Sprintf("&%d", label)
	}
	return fmt.Sprintf("&+%d%s", label-ic32.WrittenLabels, t.Labels[label-ic32.WrittenLabels])
}

func bindersOf(node parse.Node) []int32 {
	switch node.Kind {
	case parse.Lam, parse.Let:
		return []int32{node.Index}
	case parse.Dup:
		return []int32{node.Index, node.Index + 1}
	}
	return nil
}

// requireWellFormed checks what the package promises of every tree.
func requireWellFormed(t *testing.T, tree *parse.Tree) {
	t.Helper()
	parents := make([]int, len(tree.Nodes))
	// A subtree's nodes need not be adjacent, so scope is checked by climbing.
	parent := make([]parse.NodeID, len(tree.Nodes))
	homes := make([][]parse.NodeID, len(tree.Binders))
	uses := make([]int32, len(tree.Binders))
	for i, node := range tree.Nodes {
		id := parse.NodeID(i)
		parent[id] = parse.None
		for _, child := range tree.Children(id) {
			require.Less(t, child, id)
			parents[child]++
			parent[child] = id
			require.Equal(t, 1, parents[child])
		}
		for _, binder := range bindersOf(node) {
			homes[binder] = append(homes[binder], id)
		}
		if node.Kind == parse.Var {
			uses[node.Index]++
		}
	}
	for i, binder := range tree.Binders {
		require.Len(t, homes[i], 1)
		require.Equal(t, uses[i], binder.Uses)
		require.True(t, !binder.Escapes || binder.Uses == 1)
	}
	for i, node := range tree.Nodes {
		if node.Kind != parse.Var {
			continue
		}
		children := tree.Children(homes[node.Index][0])
		body, at := children[len(children)-1], parse.NodeID(i)
		for at != parse.None && at != body {
			at = parent[at]
		}
		require.Equal(t, at != body, tree.Binders[node.Index].Escapes)
	}
}
