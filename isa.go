package simdsgd

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// ISA is an instruction set for which the kernels exist.
type ISA uint8

// The instruction sets. Each architecture's are in order of preference, best last.
const (
	Go     = ISA(abi.Go)     // portable Go
	AVX2   = ISA(abi.AVX2)   // AVX2 with FMA
	AVX512 = ISA(abi.AVX512) // AVX-512 F, DQ and VL
	NEON   = ISA(abi.NEON)   // Arm Advanced SIMD
)

var isaNames = []string{Go: "go", AVX2: "avx2", AVX512: "avx512", NEON: "neon"}

var (
	supported = append([]ISA{Go}, detect()...)
	selected  = supported[len(supported)-1]

	selectedKind = kindOf(selected)
)

// detect returns the instruction sets beyond Go that can run here, best last.
func detect() []ISA {
	switch x := &cpu.X86; {
	case !hasAssembly:
		return nil
	case runtime.GOARCH == "arm64": // Go's own runtime needs NEON, which x/sys/cpu does not report on every operating system
		return []ISA{NEON}
	case !x.HasAVX || !x.HasAVX2 || !x.HasFMA:
		return nil
	case !x.HasAVX512 || !x.HasAVX512F || !x.HasAVX512DQ || !x.HasAVX512VL || !x.HasBMI2:
		return []ISA{AVX2}
	default:
		return []ISA{AVX2, AVX512}
	}
}

// Selected returns the instruction set chosen at start-up: the best that the
// CPU and the operating system support and that GODEBUG has not turned off.
func Selected() ISA { return selected }

// Supported returns the instruction sets that can run here, from [Go] to [Selected].
func Supported() []ISA { return slices.Clone(supported) }

// String returns go, avx2, avx512 or neon.
func (isa ISA) String() string {
	if int(isa) < len(isaNames) {
		return isaNames[isa]
	}
	return fmt.Sprintf("ISA(%d)", uint8(isa))
}

// ParseISA returns the instruction set that prints as name, or [Selected] for "auto".
func ParseISA(name string) (ISA, error) {
	if name == "auto" {
		return selected, nil
	}
	if i := slices.Index(isaNames, name); i >= 0 {
		return ISA(i), nil
	}
	return Go, fmt.Errorf("unknown kernel %q: choose from auto, %s", name, strings.Join(isaNames, ", "))
}

// Float is the element type of a kernel.
type Float interface{ float32 | float64 }

// Kernels is the kernels of one instruction set. The zero value is pure Go.
type Kernels[T Float] struct{ kind int }

// For returns the kernels of isa, or an error if it cannot run here.
func For[T Float](isa ISA) (Kernels[T], error) {
	if !slices.Contains(supported, isa) {
		return Kernels[T]{}, fmt.Errorf("kernel %v cannot run on this CPU and build, which support %v", isa, supported)
	}
	return Kernels[T]{kindOf(isa)}, nil
}

// Best returns the kernels of the [Selected] instruction set.
func Best[T Float]() Kernels[T] { return Kernels[T]{selectedKind} }

// ISA returns the instruction set of k.
func (k Kernels[T]) ISA() ISA { return isaOf(k.kind) }

func (k Kernels[T]) isa() abi.ISA { return abi.ISA(k.ISA()) }

// The kind of a call on vectors is ISA<<abi.ISAShift plus the size of its floats. In
// a build with the race detector it has this bit too, until the call has been reported.
const unreported = 1 << 8

func kindOf(isa ISA) int {
	if mem.RaceEnabled {
		return int(isa)<<abi.ISAShift | unreported
	}
	return int(isa) << abi.ISAShift
}

func isaOf(kind int) ISA { return ISA(kind &^ unreported >> abi.ISAShift) }

func isFloat32(kind int) bool { return kind&4 != 0 }
