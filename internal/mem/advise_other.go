//go:build !linux

package mem

func adviseHugePages([]byte) {}
func discard([]byte)         {}
