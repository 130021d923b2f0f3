package draw

import (
	"bufio"
	"cmp"
	"fmt"
	"html"
)

// bend is the radius of a wire's corners.
const bend = 6

// canvas is SVG in the course of being written. Its writer keeps the first error.
type canvas struct{ *bufio.Writer }

// WriteSVG writes a file that stands alone: the net on a background of its own,
// under a heading and over a key.
func (net *Net) WriteSVG(w *bufio.Writer) {
	const lineHeight = 22
	c, heading := canvas{w}, net.heading()
	width := max(net.width, keyWidth+2*margin)
	for _, line := range heading {
		width = max(width, textWidth(line)+2*margin)
	}
	top := margin/2 + lineHeight*len(heading)
	height := top + net.height + 2*lineHeight
	c.open(width, height, heading[0])
	fmt.Fprintf(c, "<style>%s</style>\n"+`<rect class="paper" width="%d" height="%d" rx="8"/>`+"\n", Stylesheet, width, height)
	for i, line := range heading {
		c.text("note", point{margin, margin + lineHeight*i + 4}, line)
	}
	fmt.Fprintf(c, `<g transform="translate(%d %d)">`+"\n", (width-net.width)/2, top)
	c.net(net)
	c.WriteString("</g>\n")
	c.key(point{margin, height - 2*lineHeight}, lineHeight)
	c.WriteString("</svg>\n")
}

// WriteInline writes the net alone, for a page that has the [Stylesheet].
func (net *Net) WriteInline(w *bufio.Writer) {
	c := canvas{w}
	c.open(net.width, net.height, net.heading()[0])
	c.net(net)
	c.WriteString("</svg>")
}

// heading is the lines that say what a picture shows.
func (net *Net) heading() []string {
	lines := []string{fmt.Sprintf("step %d: no rule is due", net.snapshot.Step)}
	if rule := net.snapshot.RuleName.String(); rule != "" {
		lines[0] = fmt.Sprintf("step %d: %s is next", net.snapshot.Step, rule)
	}
	if omission := net.Omission(); omission != "" {
		lines = append(lines, omission)
	}
	return lines
}

func (c canvas) open(width, height int, description string) {
	fmt.Fprintf(c, `<svg xmlns="http://www.w3.org/2000/svg" class="net" role="img" aria-label="%s" width="%d" height="%d" viewBox="0 0 %[2]d %[3]d">`+"\n",
		html.EscapeString(description), width, height)
}

func (c canvas) net(net *Net) {
	for n := range net.forwards {
		c.edges(n)
	}
	for n := range net.forwards {
		c.node(n)
	}
}

// edges draws the wires that leave a node downwards.
func (c canvas) edges(n *node) {
	for i, child := range n.children {
		class := "wire"
		if n.marked && child.marked {
			class = "wire redex"
		} else if n.form == mention || child.form == mention {
			class = "wire variable"
		}
		from, to, turned := n.bottomPort(i), child.topPort(), child.row()
		fmt.Fprintf(c, `<path class="%s" d="M%d %dC%[2]d %[4]d %[5]d %[4]d %[5]d %[6]d`, class, from.x, from.y, (from.y+turned)/2, to.x, turned)
		if child.caption != "" {
			fmt.Fprintf(c, "m0 %d", textHeight)
		}
		fmt.Fprintf(c, `V%d"/>`+"\n", to.y)
	}
	if n.reads != nil {
		c.variable(n.course())
	}
	if n.unused() {
		end := n.sideEraser()
		c.variable([]point{{end.x + eraserRadius, end.y}, n.sidePort()})
	}
}

// variable draws a wire through some corners, and rounds them.
func (c canvas) variable(corners []point) {
	towards := func(from, to point) point {
		return point{from.x + bend*cmp.Compare(to.x, from.x), from.y + bend*cmp.Compare(to.y, from.y)}
	}
	fmt.Fprintf(c, `<path class="wire variable" d="M%d %d`, corners[0].x, corners[0].y)
	last := len(corners) - 1
	for i := 1; i < last; i++ {
		in, out := towards(corners[i], corners[i-1]), towards(corners[i], corners[i+1])
		fmt.Fprintf(c, "L%d %dQ%d %d %d %d", in.x, in.y, corners[i].x, corners[i].y, out.x, out.y)
	}
	fmt.Fprintf(c, `L%d %d"/>`+"\n", corners[last].x, corners[last].y)
}

func (c canvas) node(n *node) {
	centre := point{n.x, n.middle()}
	if n.caption != "" {
		c.text("remark", point{n.x, n.row() + textHeight/2}, n.caption)
	}
	switch n.form {
	case box:
		c.box(n)
		c.ports(n)
	case eraser:
		c.eraser(centre, n.marked)
	case mention:
		c.text("name", centre, n.text)
	case remark:
		c.text("remark", centre, n.text)
	}
	if n.unused() && n.binds.partial {
		c.text("remark", n.sideEraser(), elision)
	} else if n.unused() {
		c.eraser(n.sideEraser(), false)
	}
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func (c canvas) box(n *node) {
	labelled := n.fill != ""
	fmt.Fprintf(c, `<rect class="node%s%s"%s x="%d" y="%d" width="%d" height="%d" rx="8"/>`,
		when(!labelled, " plain"), when(n.marked, " redex"), when(labelled, ` fill="`+n.fill+`"`), n.x-n.w/2, n.y, n.w, n.h)
	c.text(when(labelled, "labelled"), point{n.x, n.middle()}, n.text)
}

func (c canvas) ports(n *node) {
	if n.strict == nil {
		c.principalPort(n.topPort(), -1, n.marked && n.parent.marked)
	} else {
		c.auxiliaryPort(n.topPort())
	}
	for i, child := range n.children {
		if child == n.strict {
			c.principalPort(n.bottomPort(i), 1, n.marked && child.marked)
		} else {
			c.auxiliaryPort(n.bottomPort(i))
		}
	}
	if n.binds != nil {
		c.auxiliaryPort(n.sidePort())
	}
}

// principalPort is an arrow that points out of its node: down if direction is 1,
// and up if it is -1.
func (c canvas) principalPort(tip point, direction int, due bool) {
	fmt.Fprintf(c, `<path class="principal%s" d="M%d %dl6 %dh-12z"/>`, when(due, " due"), tip.x, tip.y+direction, -direction*(portLength+1))
}

func (c canvas) auxiliaryPort(at point) {
	fmt.Fprintf(c, `<circle class="node paper" cx="%d" cy="%d" r="2.5"/>`, at.x, at.y)
}

func (c canvas) eraser(at point, marked bool) {
	fmt.Fprintf(c, `<circle class="node plain%s" cx="%d" cy="%d" r="%d"/><path class="node" d="M%d %dl8 8m0-8l-8 8"/>`+"\n",
		when(marked, " redex"), at.x, at.y, eraserRadius, at.x-4, at.y-4)
}

func (c canvas) text(class string, at point, text string) {
	const toBaseline = 4
	fmt.Fprintf(c, `<text%s x="%d" y="%d">%s</text>`+"\n", when(class != "", ` class="`+class+`"`), at.x, at.y+toBaseline, html.EscapeString(text))
}

const keyWidth = 380

// key explains the marks, in two lines.
func (c canvas) key(at point, lineHeight int) {
	entry := func(x, line int, text string) point {
		mark := point{at.x + x + eraserRadius, at.y + line*lineHeight}
		c.text("remark note", point{mark.x + 14, mark.y}, text)
		return mark
	}
	mark := entry(0, 0, "principal port")
	c.principalPort(point{mark.x, mark.y - 4}, -1, false)
	c.auxiliaryPort(entry(0, 1, "other port"))
	mark = entry(155, 0, "variable")
	c.variable([]point{{mark.x - 8, mark.y}, {mark.x + 8, mark.y}})
	c.eraser(entry(155, 1, "eraser"), false)
	mark = entry(270, 0, "next redex")
	fmt.Fprintf(c, `<rect class="plain redex" x="%d" y="%d" width="14" height="12" rx="4"/>`+"\n", mark.x-7, mark.y-6)
	mark = entry(270, 1, "label")
	fmt.Fprintf(c, `<rect class="node" fill="%s" x="%d" y="%d" width="14" height="12" rx="4"/>`+"\n", labelColours[0], mark.x-7, mark.y-6)
}

// WriteKey writes the explanation of the marks, as [Net.WriteInline] does a net.
func WriteKey(w *bufio.Writer) {
	c := canvas{w}
	c.open(keyWidth, 44, "key to the net")
	c.key(point{1, 11}, 22)
	c.WriteString("</svg>")
}
