package document

import (
	_ "embed" // for the page's template
	"html/template"
	"io"
	"math"

	"github.com/simdsgd/simdsgd/internal/chart"
	"github.com/simdsgd/simdsgd/internal/terminal"
)

//go:embed page.html
var pageText string

// WritePage writes the sections as one page that needs no network and runs no script.
func WritePage(w io.Writer, title string, sections ...Section) error {
	page, err := template.New("page").Funcs(template.FuncMap{"plain": terminal.Plain}).Parse(pageText)
	if err != nil {
		return err
	}
	return page.Execute(w, map[string]any{"Title": title, "Sections": sections})
}

// BarChart is horizontal bars on one scale.
type BarChart struct {
	Title string
	Bars  []Bar
}

// Bar has its name before it and its value, in words, after it.
type Bar struct {
	Name, Value string
	Colour      chart.Colour
	Length      float64
}

// Percent returns the length of one of the bars over that of the longest.
func (c BarChart) Percent(bar Bar) float64 {
	longest := 0.0
	for _, b := range c.Bars {
		longest = max(longest, b.Length)
	}
	return math.Round(1000*bar.Length/longest) / 10
}
