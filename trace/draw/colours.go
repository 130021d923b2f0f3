package draw

// labelColours are pale, so that dark text reads on them in either scheme. None
// is near the redex's orange.
var labelColours = [...]string{
	"#9ecbff", "#a5e3a0", "#dcb8ff", "#f4e476", "#ffb3d1", "#86e0dc", "#d9c3a5", "#c3c8d0",
}

const redexColour = "#e8590c"

// Stylesheet is the CSS that [Net.WriteInline] needs of the page around it.
const Stylesheet = `.net{font:13px ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace}
.net text{fill:#1f2328;text-anchor:middle;white-space:pre}
.net .paper{fill:#fff}
.net .wire{fill:none;stroke:#57606a;stroke-width:1.5}
.net .variable{stroke:#0969da}
.net .name{fill:#0969da}
.net .remark{fill:#656d76}
.net .note{text-anchor:start}
.net .node{stroke:#1f2328;stroke-width:1.2}
.net .plain{fill:#f6f8fa}
.net .principal{fill:#1f2328}
@media(prefers-color-scheme:dark){
.net text,.net .principal{fill:#e6edf3}
.net .paper{fill:#0d1117}
.net .wire{stroke:#9198a1}
.net .variable{stroke:#6cb6ff}
.net .name{fill:#6cb6ff}
.net .remark{fill:#9198a1}
.net .node{stroke:#d1d7e0}
.net .plain{fill:#212830}
}
.net .labelled{fill:#1f2328}
.net .redex{stroke:` + redexColour + `;stroke-width:3}
.net .due{fill:` + redexColour + `}
`
