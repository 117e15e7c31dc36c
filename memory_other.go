//go:build !linux

package simdsgd

func adviseHugePages([]byte) {}
