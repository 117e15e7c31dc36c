//go:build !purego

package simdsgd

// detect returns NEON, which Go's own runtime needs on arm64. x/sys/cpu does not
// report it on every operating system.
func detect() []ISA { return []ISA{NEON} }
