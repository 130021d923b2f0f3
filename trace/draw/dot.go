package draw

import (
	"bufio"
	"cmp"
	"fmt"
	"strings"
)

// WriteDOT writes the net for Graphviz to lay out. An arrow is a principal port.
func (net *Net) WriteDOT(w *bufio.Writer) {
	fmt.Fprintf(w, `digraph net {
  graph [label=%s, labelloc=t, fontname=monospace, ordering=out, ranksep=0.45];
  node [shape=box, style="rounded,filled", fillcolor="#f6f8fa", fontname=monospace, width=0.5, height=0.35];
  edge [dir=both, fontname=monospace, fontsize=12, arrowsize=0.7];
`, quote(strings.Join(net.heading(), "\n")))
	for n := range net.forwards {
		n.writeDOT(w)
	}
	for n := range net.forwards {
		n.writeDOTEdge(w)
	}
	w.WriteString("}\n")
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

func (n *node) writeDOT(w *bufio.Writer) {
	attributes := "label=" + quote(n.text)
	switch {
	case n.binder() != nil:
		return
	case n.form == eraser:
		attributes = dotEraser
	case n.form != box:
		attributes += dotRemark
	case n.fill != "":
		attributes += ", fillcolor=" + quote(n.fill)
	}
	fmt.Fprintf(w, "  n%d [%s%s];\n", n.index, attributes, when(n.marked, dotRedex))
	if n.unused() {
		end := dotEraser
		if n.binds.partial {
			end = "label=" + quote(elision) + dotRemark
		}
		fmt.Fprintf(w, "  e%d [%s];\n  n%[1]d -> e%[1]d [arrowtail=odot, arrowhead=none%[3]s];\n", n.index, end, dotVariable)
	}
}

// writeDOTEdge joins a node, or the binder of a mention, to its parent.
func (n *node) writeDOTEdge(w *bufio.Writer) {
	if n.floats || n.parent == nil {
		return
	}
	to := cmp.Or(n.binder(), n)
	fmt.Fprintf(w, "  n%d -> n%d [arrowtail=%s, arrowhead=%s", n.parent.index, to.index,
		arrow(n.parent, n.parent.strict == n), arrow(to, to == n && n.strict == nil))
	if label := strings.TrimSpace(n.caption + " " + when(to != n, n.text)); label != "" {
		w.WriteString(", label=" + quote(" "+label))
	}
	if n.marked && n.parent.marked {
		w.WriteString(dotRedex)
	} else if to != n {
		w.WriteString(dotVariable + when(!to.floats, ", constraint=false"))
	}
	w.WriteString("];\n")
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

// dotEscapes keep Graphviz from reading escapes and entities in a string.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`)

func quote(text string) string { return `"` + dotEscapes.Replace(text) + `"` }
