//go:build !purego

package simdsgd

import "golang.org/x/sys/cpu"

// detect returns the instruction sets beyond Go that can run here, best last.
func detect() []ISA {
	x := &cpu.X86
	switch {
	case !x.HasAVX || !x.HasAVX2 || !x.HasFMA:
		return nil
	case !x.HasAVX512 || !x.HasAVX512F || !x.HasAVX512DQ || !x.HasAVX512VL || !x.HasBMI2:
		return []ISA{AVX2}
	default:
		return []ISA{AVX2, AVX512}
	}
}
