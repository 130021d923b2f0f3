package draw_test

import (
	"bytes"
	"encoding/xml"
	"image"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/ic/ic"
)

// picture is an SVG read back, so that tests judge what is really drawn.
type picture struct {
	Width  int      `xml:"width,attr"`
	Notes  []string `xml:"text"`
	Boxes  []shape  `xml:"g>rect"`
	Rounds []shape  `xml:"g>circle"`
	Texts  []shape  `xml:"g>text"`
	Paths  []shape  `xml:"g>path"`
}

type shape struct {
	Class  string `xml:"class,attr"`
	Fill   string `xml:"fill,attr"`
	X      int    `xml:"x,attr"`
	Y      int    `xml:"y,attr"`
	Width  int    `xml:"width,attr"`
	Height int    `xml:"height,attr"`
	CX     int    `xml:"cx,attr"`
	CY     int    `xml:"cy,attr"`
	Path   string `xml:"d,attr"`
	Text   string `xml:",chardata"`
}

func (s shape) is(class string) bool { return slices.Contains(strings.Fields(s.Class), class) }

func having(class string, shapes []shape) []shape {
	return slices.DeleteFunc(slices.Clone(shapes), func(s shape) bool { return !s.is(class) })
}

func pictureOf(t *testing.T, stepper *ic.Stepper) (p picture) {
	t.Helper()
	var svg bytes.Buffer
	require.NoError(t, stepper.WriteSVG(&svg))
	require.NoError(t, xml.Unmarshal(svg.Bytes(), &p))
	return p
}

func (p picture) erasers() []shape { return having("plain", p.Rounds) }

// titles are the texts of the boxes, in the order of the term.
func (p picture) titles() (titles []string) {
	for _, text := range p.Texts {
		if !text.is("name") && !text.is("remark") {
			titles = append(titles, text.Text)
		}
	}
	return titles
}

// marked are the titles of the redex's boxes.
func (p picture) marked() (titles []string) {
	for i, title := range p.titles() {
		if p.Boxes[i].is("redex") {
			titles = append(titles, title)
		}
	}
	return titles
}

// solids are the boxes, the erasers and the texts that stand alone.
func (p picture) solids() (solids []image.Rectangle) {
	for _, box := range p.Boxes {
		solids = append(solids, image.Rect(box.X, box.Y, box.X+box.Width, box.Y+box.Height))
	}
	for _, eraser := range p.erasers() {
		solids = append(solids, image.Rect(eraser.CX-8, eraser.CY-8, eraser.CX+8, eraser.CY+8))
	}
	for _, text := range slices.Concat(having("name", p.Texts), having("remark", p.Texts)) {
		half := 4 * utf8.RuneCountInString(text.Text)
		solids = append(solids, image.Rect(text.X-half, text.Y-10, text.X+half, text.Y+3))
	}
	return solids
}

// strokes are boxes around the pieces of a path. A curve lies within the box of
// its control points.
func (s shape) strokes(t *testing.T) (strokes []image.Rectangle) {
	var at image.Point
	for rest := s.Path; rest != ""; {
		end := 1 + strings.IndexFunc(rest[1:]+"z", unicode.IsLetter)
		var numbers []int
		for field := range strings.FieldsSeq(rest[1:end]) {
			number, err := strconv.Atoi(field)
			require.NoError(t, err, s.Path)
			numbers = append(numbers, number)
		}
		switch rest[0] {
		case 'V':
			numbers = []int{at.X, numbers[0]}
		case 'm':
			numbers = []int{at.X + numbers[0], at.Y + numbers[1]}
		}
		stroke := image.Rect(at.X, at.Y, at.X+1, at.Y+1)
		for pair := range slices.Chunk(numbers, 2) {
			at = image.Pt(pair[0], pair[1])
			stroke = stroke.Union(image.Rect(at.X, at.Y, at.X+1, at.Y+1))
		}
		if rest[0] != 'M' && rest[0] != 'm' {
			strokes = append(strokes, stroke)
		}
		rest = rest[end:]
	}
	return strokes
}

// crossings counts the places where a level stretch of wire cuts an upright one.
func (p picture) crossings(t *testing.T) int {
	var strokes []image.Rectangle
	for _, wire := range having("wire", p.Paths) {
		strokes = append(strokes, wire.strokes(t)...)
	}
	places := map[image.Point]bool{}
	for _, level := range strokes {
		for _, upright := range strokes {
			if level.Dy() == 1 && upright.Dx() == 1 && level.Overlaps(upright) &&
				level.Min.X < upright.Min.X && upright.Max.X < level.Max.X {
				places[level.Intersect(upright).Min] = true
			}
		}
	}
	return len(places)
}

// requireTidy checks the layout's promises.
func (p picture) requireTidy(t *testing.T, about string) {
	solids := p.solids()
	for i, solid := range solids {
		if solid.Min.X < 0 || solid.Max.X > p.Width || slices.ContainsFunc(solids[:i], solid.Overlaps) {
			require.Fail(t, "a node is off the page, or on another", "%v in %s", solid, about)
		}
	}
	for _, wire := range having("wire", p.Paths) {
		for _, stroke := range wire.strokes(t) {
			if slices.ContainsFunc(solids, func(solid image.Rectangle) bool { return stroke.Overlaps(solid.Inset(1)) }) {
				require.Fail(t, "a wire runs through a node", "%s in %s", wire.Path, about)
			}
		}
	}
}
