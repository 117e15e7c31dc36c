package chart

import (
	"fmt"
	"io"
	"strings"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/simdsgd/simdsgd/internal/lists"
	"github.com/simdsgd/simdsgd/internal/terminal"
)

// The size of one chart of a figure, in points.
const (
	panelWidth  = 480
	panelHeight = 270
	legendLine  = 14
	panelMargin = 10
)

// WriteFigure draws at least one chart, two to a row. The format is svg, pdf or png.
func WriteFigure(w io.Writer, charts []Chart, format string) error {
	tiles := draw.Tiles{Cols: min(2, len(charts)), Rows: (len(charts) + 1) / 2}
	legendHeight := vg.Length(0)
	for _, c := range charts {
		legendHeight = max(legendHeight, legendLine*vg.Length(len(c.named())))
	}
	width, height := panelWidth*vg.Length(tiles.Cols), (panelHeight+legendHeight)*vg.Length(tiles.Rows)
	var canvas vg.CanvasWriterTo
	switch format {
	case "svg":
		canvas = sansSVG{vgsvg.New(width, height)}
	case "pdf":
		canvas = outlinedPDF{vgpdf.New(width, height)}
	case "png":
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(160))}
	default:
		return fmt.Errorf("unknown format %q: choose from svg, pdf, png", format)
	}
	page := draw.New(canvas)
	page.SetColor(Colour(0xffffff).opacity(255))
	page.Fill(page.Path())
	for i, c := range charts {
		c.drawPanel(draw.Crop(tiles.At(page, i%2, i/2), panelMargin, -panelMargin, panelMargin, -panelMargin), legendHeight)
	}
	_, err := canvas.WriteTo(w)
	return err
}

// named returns the series that the legend shows.
func (c Chart) named() []Series {
	return lists.Filter(c.Series, func(s Series) bool { return s.Name != "" })
}

// drawPanel draws a chart with its title above and its legend below.
func (c Chart) drawPanel(area draw.Canvas, legendHeight vg.Length) {
	p := c.plot()
	p.Title.Text, p.Title.TextStyle.Font, p.Title.Padding = strings.ToUpper(c.Title[:1])+c.Title[1:], chartFont, 6
	p.Draw(draw.Crop(area, 0, 0, legendHeight+4, 0))

	legend := plot.NewLegend()
	legend.Top, legend.Left, legend.TextStyle.Font, legend.ThumbnailWidth = true, true, chartFont, 28
	legend.Padding = legendLine - legend.TextStyle.Height("x")
	for _, s := range c.named() {
		drawn := s.plotters()
		legend.Add(terminal.Plain(s.Name), drawn[len(drawn)-1].(plot.Thumbnailer))
	}
	legend.Draw(draw.Crop(area, 40, 0, 0, legendHeight-area.Size().Y))
}

// sansSVG is an SVG that keeps its layout, and a sans-serif font, where chartFont is not installed.
type sansSVG struct{ *vgsvg.Canvas }

// WriteTo implements [io.WriterTo].
func (c sansSVG) WriteTo(w io.Writer) (int64, error) {
	var svg strings.Builder
	if _, err := c.Canvas.WriteTo(&svg); err != nil {
		return 0, err
	}
	return strings.NewReader(strings.ReplaceAll(fixTextWidths(svg.String()), "font-family:Liberation Sans", "font-family:Liberation Sans,Arial,sans-serif")).WriteTo(w)
}

// outlinedPDF draws text as the outlines of its glyphs. vgpdf embeds fonts in code page 1252, which has no α, λ or √.
type outlinedPDF struct{ *vgpdf.Canvas }

// FillString implements [vg.Canvas].
func (c outlinedPDF) FillString(face font.Face, at vg.Point, text string) {
	const units = 1024 // to the em
	scale := face.Font.Size / vg.Length(fixed.I(units))
	point := func(p fixed.Point26_6) vg.Point {
		return vg.Point{X: at.X + scale*vg.Length(p.X), Y: at.Y - scale*vg.Length(p.Y)}
	}
	for _, r := range text {
		glyph, _ := face.Face.GlyphIndex(nil, r) // the font is built in, and has a box for what it lacks
		segments, _ := face.Face.LoadGlyph(nil, glyph, fixed.I(units), nil)
		var path vg.Path
		for _, s := range segments {
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(point(s.Args[0]))
			case sfnt.SegmentOpLineTo:
				path.Line(point(s.Args[0]))
			default: // TrueType curves are quadratic
				path.QuadTo(point(s.Args[0]), point(s.Args[1]))
			}
		}
		if len(path) > 0 {
			c.Fill(path)
		}
		at.X += face.Width(string(r))
	}
}
