package draw

import (
	"cmp"
	"fmt"
	"strings"
)

// AppendDOT appends the net for Graphviz to lay out. An arrow is a principal port.
func (net *Net) AppendDOT(dst []byte) []byte {
	dst = fmt.Appendf(dst, `digraph net {
  graph [label=%s, labelloc=t, fontname=monospace, ordering=out, ranksep=0.45];
  node [shape=box, style="rounded,filled", fillcolor="#f6f8fa", fontname=monospace, width=0.5, height=0.35];
  edge [dir=both, fontname=monospace, fontsize=12, arrowsize=0.7];
`, quote(strings.Join(net.heading(), "\n")))
	for _, n := range net.nodes {
		dst = n.appendDOT(dst)
	}
	for _, n := range net.nodes[1:] {
		dst = n.appendDOTEdge(dst)
	}
	return append(dst, "}\n"...)
}

const (
	dotEraser   = `label="×", shape=circle, width=0.25, height=0.25, fixedsize=true`
	dotRemark   = `, shape=plain, style=""`
	dotRedex    = `, color="` + redexColour + `", penwidth=3`
	dotVariable = `, color="#0969da", fontcolor="#0969da"`
)

// binder is the node to which a mention's wire leads, if it is in the picture.
func (n *node) binder() *node {
	switch {
	case n.reads != nil:
		return n.reads.binder
	case n.form == mention && len(n.children) > 0:
		return n.children[0]
	}
	return nil
}

func (n *node) appendDOT(dst []byte) []byte {
	attributes := "label=" + quote(n.text)
	switch {
	case n.binder() != nil:
		return dst
	case n.form == eraser:
		attributes = dotEraser
	case n.form != box:
		attributes += dotRemark
	case n.fill != "":
		attributes += ", fillcolor=" + quote(n.fill)
	}
	dst = fmt.Appendf(dst, "  n%d [%s%s];\n", n.index, attributes, when(n.marked, dotRedex))
	if n.unused() {
		end := dotEraser
		if n.binds.partial {
			end = "label=" + quote(elision) + dotRemark
		}
		dst = fmt.Appendf(dst, "  e%d [%s];\n  n%[1]d -> e%[1]d [arrowtail=odot, arrowhead=none%[3]s];\n", n.index, end, dotVariable)
	}
	return dst
}

// appendDOTEdge joins a node, or the binder of a mention, to its parent.
func (n *node) appendDOTEdge(dst []byte) []byte {
	if n.floats {
		return dst
	}
	to := cmp.Or(n.binder(), n)
	dst = fmt.Appendf(dst, "  n%d -> n%d [arrowtail=%s, arrowhead=%s", n.parent.index, to.index,
		arrow(n.parent, n.parent.strict == n), arrow(to, to == n && n.strict == nil))
	if label := strings.TrimSpace(n.caption + " " + when(to != n, n.text)); label != "" {
		dst = append(dst, ", label="+quote(" "+label)...)
	}
	if n.marked && n.parent.marked {
		dst = append(dst, dotRedex...)
	} else if to != n {
		dst = append(dst, dotVariable+when(!to.floats, ", constraint=false")...)
	}
	return append(dst, "];\n"...)
}

func arrow(at *node, principal bool) string {
	switch {
	case at.form != box:
		return "none"
	case principal:
		return "inv"
	}
	return "odot"
}

// quote makes a DOT string, in which Graphviz would read escapes and entities.
func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`).Replace(text) + `"`
}
