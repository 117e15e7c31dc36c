package dataset

import "bytes"

// isMissing reports whether a cell is one of the ways to write that there is no value.
func isMissing(cell []byte) bool {
	const longest = len("#n/a n/a")
	if len(cell) > longest {
		return false
	}
	switch string(bytes.ToLower(cell)) {
	case "", "?", "na", "n/a", "nan", "-nan", "<na>", "null", "#n/a", "#n/a n/a", "#na", `\n`:
		return true
	}
	return false
}
