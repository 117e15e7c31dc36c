package report

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// probe replaces a page of frames with what it finds in each.
const probe = `<script>onload = () => {
	document.body.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(frame => {
		const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
		const outside = text => {
			const a = text.getBoundingClientRect(), b = text.closest("svg").getBoundingClientRect();
			return a.left < b.left - 1 || a.right > b.right + 1 || a.top < b.top - 2 || a.bottom > b.bottom + 2;
		};
		return {
			Frame: frame.name,
			Overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
			Charts: all("figure > svg").length,
			SmallestText: Math.min(...all("svg text").map(text => parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b))),
			Clipped: all("svg text").filter(outside).map(text => text.textContent),
			Active: all("script, [src], [href]").length,
			LongestBar: Math.max(...all(".bars i").map(bar => bar.getBoundingClientRect().width)),
			Text: page.body.innerText,
		};
	}));
};</script>`

// wideText stands for a font that is wider than any which the machine has.
const wideText = `<style>svg text { letter-spacing: 3px; font-weight: 900 !important; }</style>`

// TestPagesInChromium lays both kinds of page out at the widths of a phone and a laptop, in the machine's own fonts.
func TestPagesInChromium(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil || testing.Short() {
		t.Skip("needs chromium, and is not short")
	}
	f, dir := awkwardFile(t), t.TempDir()
	frames := `<!doctype html><meta charset="utf-8">` + probe
	for name, write := range map[string]func(io.Writer) error{
		"report":  func(w io.Writer) error { return HTML(w, f) },
		"compare": func(w io.Writer) error { return CompareHTML(w, withItself(f)) },
	} {
		for width, style := range map[int]string{360: "", 800: wideText, 1366: ""} {
			frames += fmt.Sprintf(`<iframe name="%s at %d" width="%[2]d" srcdoc="%s"></iframe>`, name, width, html.EscapeString(written(t, write)+style))
		}
	}
	path := filepath.Join(dir, "frames.html")
	if err := os.WriteFile(path, []byte(frames), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--hide-scrollbars", "--user-data-dir=" + filepath.Join(dir, "profile"), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root otherwise
	}
	dom, err := exec.CommandContext(t.Context(), chromium, append(args, "file://"+path)...).Output()
	body := regexp.MustCompile(`(?s)<body>(.*)</body>`).FindSubmatch(dom)
	if err != nil || body == nil {
		t.Fatalf("chromium: %v: %.200s", err, dom)
	}
	var found []struct {
		Frame, Text              string
		Overflow, Charts, Active int
		SmallestText, LongestBar float64
		Clipped                  []string
	}
	if err := json.Unmarshal([]byte(html.UnescapeString(string(body[1]))), &found); err != nil || len(found) != 6 {
		t.Fatalf("%v: %.200s", err, body[1])
	}
	for _, page := range found {
		for _, want := range []string{"<script>document.title='ran'</script>", "to repeat", "read floor", "value bound", "exact", "gap against time", "fitted slope", "Kernel throughput", "holds"} {
			if !strings.Contains(page.Text, want) {
				t.Errorf("%s does not show %q", page.Frame, want)
			}
		}
		page.Text = "" // too long to print
		if page.Overflow > 0 || page.Charts < 10 || page.Active > 0 || page.SmallestText < 10 || page.LongestBar < 60 || len(page.Clipped) > 0 {
			t.Errorf("%+v", page)
		}
	}
}
