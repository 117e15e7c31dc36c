//go:build !linux && !windows

package machine

// affinityMask knows of no CPU here.
func affinityMask() (allows func(cpu int) bool, limit int) { return nil, 0 }

// pin reports that a thread cannot be kept on one CPU here.
func pin(int) bool { return false }
