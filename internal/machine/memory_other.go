//go:build !linux

package machine

// addressSpaceLeft knows of no limit outside Linux.
func addressSpaceLeft() uint64 { return unlimited }
