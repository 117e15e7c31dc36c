// Package message words what the readers tell the user.
//
// A message names an option as a Go program would, such as Options.Label, or
// Options.Missing=drop with a value. The command rewords these as its flags.
package message

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/dustin/go-humanize/english"
)

// ErrNoRows is the refusal of a source without data.
var ErrNoRows = errors.New("there are no rows of data")

// Log collects what was decided in reading and the trouble that lies ahead, and passes on the progress.
type Log struct {
	Notes, Warnings []string

	mutex       sync.Mutex // guards the fields below
	report      func(phase string, done, total int64)
	phase       string
	done, total int64
}

// ReportTo sends progress to report, or nowhere if that is nil. It waits for a report that has begun.
func (l *Log) ReportTo(report func(phase string, done, total int64)) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.report = report
}

// Begin starts a phase with so much work, or 0 if that is unknown.
func (l *Log) Begin(phase string, total int64) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.phase, l.done, l.total = phase, 0, total
}

// Advance adds to the work that is done.
func (l *Log) Advance(more int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.done += int64(more)
	if l.total > 0 {
		l.done = min(l.done, l.total) // the start of a file may be read twice
	}
	if l.report != nil {
		l.report(l.phase, l.done, l.total)
	}
}

// Share returns how much of the work is done, or 1 if its total is unknown.
func (l *Log) Share() float64 {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.total == 0 {
		return 1
	}
	return float64(l.done) / float64(l.total)
}

// Note adds a note.
func (l *Log) Note(format string, args ...any) {
	l.Notes = append(l.Notes, fmt.Sprintf(format, args...))
}

// Warn adds a warning.
func (l *Log) Warn(format string, args ...any) {
	l.Warnings = append(l.Warnings, fmt.Sprintf(format, args...))
}

// Quote returns the start of a piece of the user's text, safe to print.
func Quote[S string | []byte](text S) string {
	const most = 40
	if len(text) > most {
		return strconv.Quote(strings.ToValidUTF8(string(text[:most]), "") + "…")
	}
	return strconv.Quote(string(text))
}

// List joins the descriptions of items, leaving out the middle of a long list.
func List[E any](items []E, describe func(E) string) string {
	const most = 30
	var parts []string
	for _, item := range items[:min(len(items), most)] {
		parts = append(parts, describe(item))
	}
	if len(items) > most {
		parts = append(parts[:most-1], "…", describe(items[len(items)-1]))
	}
	return strings.Join(parts, ", ")
}

// Count returns a number with its noun, such as "1,200 rows".
func Count(n int, noun string) string { return english.Plural(n, noun, "") }

// AtLine puts a line number on an error.
func AtLine(line int, err error) error { return fmt.Errorf("line %d: %w", line, err) }
