//go:build !linux

package machine

// addressSpaceLeft knows of no limit outside Linux.
func addressSpaceLeft() (left uint64, limited bool) { return 0, false }
