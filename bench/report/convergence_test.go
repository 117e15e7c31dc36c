package report

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"
)

func TestRunShowsFormatWideningAndBlame(t *testing.T) {
	f := read(t, []byte(leastFile))
	r := &f.Runs[0]
	r.Data.Layout, r.Data.Format, r.WidenedAt, r.Bounds[0].Blame = "dense", "dense bfloat16", new(int64(4096)), "L is 158× μ"
	checkMatches(t, written(t, forms(f)["Table"]), `stored dense bfloat16 in`, `widened to float64 at step 4,096`, `^ +loose because L is 158× μ$`)
}

func TestNamesStayTextInTheFigureAndTheCurves(t *testing.T) {
	f := awkwardFile(t)
	svg := written(t, func(w io.Writer) error { return Plot(w, f, "svg") })
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		_, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	checkMatches(t, svg, `>&lt;script&gt;`)
	for i := range f.Runs {
		f.Runs[i].Data.Name = "=1+1\x1b"
	}
	checkMatches(t, written(t, func(w io.Writer) error { return CSV(w, f) }), `^0,'=1\+1\\x1b,`)
}
