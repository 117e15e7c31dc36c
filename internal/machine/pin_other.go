//go:build !linux && !windows

package machine

// pin reports that a thread cannot be kept on one CPU here.
func pin() bool { return false }
