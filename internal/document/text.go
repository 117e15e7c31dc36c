package document

import (
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/simdsgd/simdsgd/internal/lists"
	"github.com/simdsgd/simdsgd/internal/terminal"
)

const (
	indent    = "  "
	textWidth = 100
)

// WriteText writes the sections for a terminal.
func WriteText(w io.Writer, sections ...Section) error {
	_, err := io.WriteString(w, paragraphs(lists.Map(sections, sectionText)...))
	return err
}

// paragraphs puts a blank line between the texts that are not empty.
func paragraphs(texts ...string) string {
	return strings.Join(lists.Filter(texts, func(text string) bool { return text != "" }), "\n")
}

func sectionText(s Section) string {
	var title, lead string
	if s.Title != "" {
		title = terminal.Plain(s.Title) + "\n"
	}
	if s.Lead != "" {
		lead = strings.Join(terminal.Wrap(terminal.Plain(s.Lead), textWidth), "\n") + "\n"
	}
	return title + paragraphs(lead, factsText(s.Facts), gridText(s.Grid), factsText(s.Notes))
}

func factsText(facts Facts) string {
	margin := 0
	for _, f := range facts {
		margin = max(margin, width(f.Label))
	}
	room := max(40, textWidth-margin-2*len(indent))
	if margin > 0 {
		margin += len(indent)
	}
	var text strings.Builder
	for _, f := range facts {
		label := terminal.Plain(f.Label)
		for _, line := range terminal.Wrap(terminal.Plain(f.Text), room) {
			text.WriteString(indent + label + pad(label, margin) + line + "\n")
			label = ""
		}
	}
	return text.String()
}

// gridText aligns labels to the left and figures to the right, which text/tabwriter cannot do in one table.
func gridText(g Grid) string {
	if len(g.Rows) == 0 {
		return ""
	}
	rows := slices.Concat(g.Head, g.Rows)
	widths := map[int]int{}
	for _, row := range rows {
		for j, cell := range row {
			widths[j] = max(widths[j], width(cell))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		line := ""
		for j, cell := range row {
			if j < g.Labels {
				line += indent + terminal.Plain(cell) + pad(cell, widths[j])
			} else {
				line += indent + pad(cell, widths[j]) + terminal.Plain(cell)
			}
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

func width(text string) int { return utf8.RuneCountInString(terminal.Plain(text)) }

func pad(text string, to int) string { return strings.Repeat(" ", to-width(text)) }
