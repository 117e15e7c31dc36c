package terminal

import (
	"io"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Progress shows one phase at a time on a terminal, with the time left where its total is known. In a pipe it is silent.
type Progress struct {
	terminal *os.File // nil in a pipe
	phase    string
	total    int64
	bar      *progressbar.ProgressBar
}

// NewProgress returns a bar that is drawn on f, if that is a terminal.
func NewProgress(f *os.File) *Progress {
	if !term.IsTerminal(int(f.Fd())) {
		f = nil
	}
	return &Progress{terminal: f}
}

// Show reports that done of total is done. A total of 0 is unknown.
func (p *Progress) Show(phase string, done, total int64) {
	if p.terminal == nil {
		return
	}
	if p.bar == nil || phase != p.phase || total != p.total {
		p.Clear()
		p.phase, p.total = phase, total
		if total == 0 {
			total = -1 // a spinner
		}
		p.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(&eraser{Writer: p.terminal}), progressbar.OptionSetDescription(Plain(phase)),
			progressbar.OptionSetWidth(16), progressbar.OptionSetPredictTime(true), progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set64(done) // a failure to draw must not stop the work
}

// Clear erases the bar.
func (p *Progress) Clear() {
	if p.bar != nil {
		_ = p.bar.Finish()
		p.bar = nil
	}
}

// eraser blanks the line where the bar only returns to its start, which is all that it does on Windows.
type eraser struct {
	io.Writer
	width int // of the last line that was drawn
}

func (e *eraser) Write(text []byte) (int, error) {
	if string(text) != "\r" {
		e.width = utf8.RuneCountInString(strings.Trim(string(text), "\r"))
		return e.Writer.Write(text)
	}
	_, err := io.WriteString(e.Writer, "\r"+strings.Repeat(" ", e.width)+"\r")
	return len(text), err
}
