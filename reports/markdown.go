package reports

import (
	"fmt"
	"html"
	"strings"
)

// Markdown builds GitHub-flavoured Markdown, as for a job summary.
type Markdown struct{ strings.Builder }

// markup returns c with everything in its text taken literally.
func markup(c cell) string {
	var out strings.Builder
	for _, r := range strings.TrimSpace(printable(c.Text)) {
		if strings.ContainsRune("\\`*_[]<>|&~$!#@", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	if c.Tone == bad || c.Tone == bold {
		return "**" + out.String() + "**"
	}
	return out.String()
}

func (m *Markdown) paragraph(c cell) { m.WriteString(markup(c) + "\n\n") }

func (m *Markdown) list(items []cell) {
	for _, item := range items {
		m.WriteString("- " + markup(item) + "\n")
	}
	if items != nil {
		m.WriteByte('\n')
	}
}

func (m *Markdown) foldedTable(tab table) {
	fmt.Fprintf(m, "<details><summary>%s</summary>\n\n", html.EscapeString(printable(tab.Title)))
	m.row(tab.headings())
	m.WriteString("|:--" + strings.Repeat("|--:", len(tab.Header)-1) + "|\n")
	for _, row := range append(tab.Rows, tab.Footer...) {
		m.row(row)
	}
	m.WriteString("\n</details>\n\n")
}

func (m *Markdown) row(cells []cell) {
	for _, c := range cells {
		m.WriteString("| " + markup(c) + " ")
	}
	m.WriteString("|\n")
}
