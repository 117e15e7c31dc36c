// Package report presents results: as tables for a terminal, as JSON, in the Go
// benchmark format, and as one self-contained HTML page.
//
// The terminal and the page show the same sections, built once. Whatever text
// came from a user's file stays text in both.
package report
