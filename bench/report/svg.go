package report

import (
	"fmt"
	"html"
	"html/template"
	"image/color"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// chart is lines on log axes. Its title and legend are HTML, which wraps on a narrow screen.
type chart struct {
	Title   string
	X, Y    string
	LinearX bool // in place of the logarithmic axis
	Series  []series
	Marks   []mark
}

// series is a line, or with Dots only its points. The legend leaves it out if it has no name.
// Between Low and High lies a band.
type series struct {
	Name            string
	Colour          colour
	Dash            int // an index into dashes
	Dots            bool
	Line, Low, High plotter.XYs
}

// mark is a labelled vertical line.
type mark struct {
	X     float64
	Label string
	Dash  int
}

// colour is one of Okabe and Ito's palette, whose members stay distinct under
// each kind of colour-blindness.
type colour uint32

const (
	black      colour = 0x000000
	blue       colour = 0x0072b2
	vermillion colour = 0xd55e00
	green      colour = 0x009e73
	purple     colour = 0xcc79a7
	orange     colour = 0xe69f00
	grey       colour = 0x777777
)

// Hex returns the colour as CSS writes it.
func (c colour) Hex() string { return fmt.Sprintf("#%06x", uint32(c)) }

func (c colour) opacity(alpha uint8) color.Color {
	return color.NRGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), alpha}
}

var dashes = [][]vg.Length{nil, {7, 3}, {2, 2.5}, {8, 2.5, 2, 2.5}}

func dash(i int) []vg.Length { return dashes[i%len(dashes)] }

// DashArray returns the dashes as SVG writes them.
func (s series) DashArray() string { return strings.Trim(fmt.Sprint(dash(s.Dash)), "[]") }

// drawable reports whether a log axis has a place for x. The limits leave room for the axis's own arithmetic.
func drawable(x float64) bool { return x > 1e-150 && x < 1e150 }

// add keeps the points of s that log axes can show, and s if any are left.
func (c *chart) add(s series) {
	for _, line := range []*plotter.XYs{&s.Line, &s.Low, &s.High} {
		*line = slices.DeleteFunc(*line, func(p plotter.XY) bool { return !drawable(p.X) && !(c.LinearX && p.X == 0) || !drawable(p.Y) })
	}
	if len(s.Line) > 0 {
		c.Series = append(c.Series, s)
	}
}

// plot lays out the chart without its title and legend.
func (c chart) plot() *plot.Plot {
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
				LineStyle: draw.LineStyle{Color: grey.opacity(255), Width: 0.8, Dashes: dash(m.Dash)},
			})
		}
	}
	return p
}

// SVG draws the chart. gonum/plot escapes the text in it.
func (c chart) SVG() (template.HTML, error) {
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

func (s series) plotters() (all []plot.Plotter) {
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

// logTicks labels at most six round numbers. plot.LogTicks labels every power of
// ten however many there are, and nothing in a range that holds none.
func logTicks(low, high float64) (ticks []plot.Tick) {
	decades := math.Log10(high / low)
	multiples, stride := []float64{1}, int(decades/6)+1
	if decades < 0.7 {
		multiples = []float64{1, 1.5, 2, 3, 4, 6, 8}
	} else if decades < 2 {
		multiples = []float64{1, 2, 5}
	}
	for power := int(math.Floor(math.Log10(low))); math.Pow10(power) <= high; power++ {
		for _, multiple := range multiples {
			if x := multiple * math.Pow10(power); x >= low && x <= high {
				ticks = append(ticks, plot.Tick{Value: x, Label: when(power%stride == 0, tickLabel(multiple, power))})
			}
		}
	}
	return ticks
}

// linearTicks labels a few round numbers, from 0 up.
func linearTicks(_, high float64) []plot.Tick {
	power := int(math.Floor(math.Log10(max(1, high/2.5))))
	stride := 1.0
	for _, wider := range []float64{2, 5} {
		if 2.5*wider*math.Pow10(power) <= high {
			stride = wider
		}
	}
	ticks := []plot.Tick{{Label: "0"}}
	for multiple := stride; multiple*math.Pow10(power) <= high; multiple += stride {
		value, prefix := humanize.ComputeSI(multiple * math.Pow10(power))
		ticks = append(ticks, plot.Tick{Value: multiple * math.Pow10(power), Label: digits(value, 3) + prefix})
	}
	return ticks
}

func tickLabel(multiple float64, power int) string {
	switch {
	case power < -3 || power > 11:
		return fmt.Sprintf("%ve%d", multiple, power)
	case power < 3:
		return digits(multiple*math.Pow10(power), 3)
	}
	return digits(multiple*math.Pow10(power%3), 3) + string("kMG"[power/3-1])
}
