package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/simdsgd/simdsgd/bench/report"
)

// progress shows one phase at a time on a terminal, with the time left where its total is known. In a pipe it is silent.
type progress struct {
	terminal *os.File // nil in a pipe
	phase    string
	total    int64
	bar      *progressbar.ProgressBar
}

func newProgress(f *os.File) *progress {
	if !term.IsTerminal(int(f.Fd())) {
		f = nil
	}
	return &progress{terminal: f}
}

// show reports that done of total is done. A total of 0 is unknown.
func (p *progress) show(phase string, done, total int64) {
	if p.terminal == nil {
		return
	}
	if p.bar == nil || phase != p.phase || total != p.total {
		p.clear()
		p.phase, p.total = phase, total
		if total == 0 {
			total = -1 // a spinner
		}
		p.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetDescription(report.Plain(phase)),
			progressbar.OptionSetWidth(16), progressbar.OptionSetPredictTime(true), progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set64(done) // a failure to draw must not stop the work
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Finish()
		p.bar = nil
	}
}
