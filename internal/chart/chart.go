// Package chart draws lines on logarithmic axes, for a page or as a figure in a file.
package chart

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Chart is lines on log axes. Its title and legend are HTML, which wraps on a narrow screen.
type Chart struct {
	Title   string
	X, Y    string
	LinearX bool // in place of the logarithmic axis
	Series  []Series
	Marks   []Mark
}

// Series is a line, or with Dots only its points. The legend leaves it out if it has no name.
// Between Low and High lies a band.
type Series struct {
	Name            string
	Colour          Colour
	Dash            int // an index into dashes
	Dots            bool
	Line, Low, High plotter.XYs
}

// Mark is a labelled vertical line.
type Mark struct {
	X     float64
	Label string
	Dash  int
}

// Colour is one of Okabe and Ito's palette, whose members stay distinct under
// each kind of colour-blindness.
type Colour uint32

// The palette.
const (
	Black      Colour = 0x000000
	Blue       Colour = 0x0072b2
	Vermillion Colour = 0xd55e00
	Green      Colour = 0x009e73
	Purple     Colour = 0xcc79a7
	Orange     Colour = 0xe69f00
	Grey       Colour = 0x777777
)

// Hex returns the colour as CSS writes it.
func (c Colour) Hex() string { return fmt.Sprintf("#%06x", uint32(c)) }

func (c Colour) opacity(alpha uint8) color.Color {
	return color.NRGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), alpha}
}

var dashes = [][]vg.Length{nil, {7, 3}, {2, 2.5}, {8, 2.5, 2, 2.5}}

func dash(i int) []vg.Length { return dashes[i%len(dashes)] }

// DashArray returns the dashes as SVG writes them.
func (s Series) DashArray() string { return strings.Trim(fmt.Sprint(dash(s.Dash)), "[]") }

// drawable reports whether a log axis has a place for x. The limits leave room for the axis's own arithmetic.
func drawable(x float64) bool { return x > 1e-150 && x < 1e150 }

// Add keeps the points of s that log axes can show, and s if any are left.
func (c *Chart) Add(s Series) {
	for _, line := range []*plotter.XYs{&s.Line, &s.Low, &s.High} {
		*line = slices.DeleteFunc(*line, func(p plotter.XY) bool { return !drawable(p.X) && !(c.LinearX && p.X == 0) || !drawable(p.Y) })
	}
	if len(s.Line) > 0 {
		c.Series = append(c.Series, s)
	}
}

// plot lays out the chart without its title and legend.
func (c Chart) plot() *plot.Plot {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = c.X, c.Y
	rules := plotter.NewGrid()
	rules.Vertical.Color, rules.Horizontal.Color = color.Gray{Y: 200}, color.Gray{Y: 200}
	p.Add(rules)
	for _, s := range c.Series {
		p.Add(s.plotters()...)
	}
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Min, axis.Max = axis.Min/1.25, axis.Max*1.25
		axis.Scale, axis.Tick.Marker, axis.Padding = plot.LogScale{}, plot.TickerFunc(logTicks), 0
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = chartFont, chartFont
	}
	if c.LinearX {
		p.X.Min, p.X.Max, p.X.Scale, p.X.Tick.Marker = 0, max(1, p.X.Max/1.25), plot.LinearScale{}, plot.TickerFunc(linearTicks)
	}
	for _, m := range c.Marks {
		if m.X > p.X.Min && m.X < p.X.Max {
			style := p.X.Tick.Label
			style.XAlign, style.YAlign = draw.XLeft, draw.YBottom
			label := &plotter.Labels{
				XYs: plotter.XYs{{X: m.X, Y: p.Y.Min}}, Labels: []string{m.Label}, TextStyle: []draw.TextStyle{style}, Offset: vg.Point{X: 2, Y: 2},
			}
			p.Add(label, &plotter.Line{
				XYs:       plotter.XYs{{X: m.X, Y: p.Y.Min}, {X: m.X, Y: p.Y.Max}},
				LineStyle: draw.LineStyle{Color: Grey.opacity(255), Width: 0.8, Dashes: dash(m.Dash)},
			})
		}
	}
	return p
}

func (s Series) plotters() (all []plot.Plotter) {
	if len(s.Low) > 1 && len(s.High) > 1 {
		outline := slices.Clone(s.High)
		slices.Reverse(outline)
		all = append(all, &plotter.Polygon{XYs: []plotter.XYs{append(outline, s.Low...)}, Color: s.Colour.opacity(60)})
	}
	if s.Dots || len(s.Line) == 1 {
		return append(all, &plotter.Scatter{XYs: s.Line, GlyphStyle: draw.GlyphStyle{Color: s.Colour.opacity(255), Radius: 3, Shape: draw.CircleGlyph{}}})
	}
	return append(all, &plotter.Line{XYs: s.Line, LineStyle: draw.LineStyle{Color: s.Colour.opacity(255), Width: 1.8, Dashes: dash(s.Dash)}})
}
