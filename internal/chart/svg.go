package chart

import (
	"fmt"
	"html"
	"html/template"
	"regexp"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// SVG draws the chart. gonum/plot escapes the text in it.
func (c Chart) SVG() (template.HTML, error) {
	canvas := vgsvg.New(340, 250)
	c.plot().Draw(draw.Crop(draw.New(canvas), 4, -6, 4, -4))
	var svg strings.Builder
	_, err := canvas.WriteTo(&svg)
	_, element, _ := strings.Cut(svg.String(), "<svg") // without the XML prologue
	return template.HTML("<svg" + fixTextWidths(element)), err
}

// chartFont is the font that charts are laid out for. It is built in, but a browser may lack it.
var chartFont = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 12}

var textElement = regexp.MustCompile(`<text([^>]*>([^<]*))`)

// fixTextWidths tells the browser to fit each text to its width in chartFont, whichever font it draws it in.
func fixTextWidths(svg string) string {
	face := font.DefaultCache.Lookup(chartFont, chartFont.Size)
	return textElement.ReplaceAllStringFunc(svg, func(element string) string {
		parts := textElement.FindStringSubmatch(element)
		return fmt.Sprintf(`<text textLength="%.1f" lengthAdjust="spacingAndGlyphs"%s`, face.Width(html.UnescapeString(parts[2])), parts[1])
	})
}
