package rows

import (
	"fmt"

	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

var kernels = [abi.KernelCount]struct {
	name     string
	describe func(*kernel)
}{
	abi.Batch:      {"batch", batchSteps},
	abi.Lookahead:  {"lookahead", lookaheadSteps},
	abi.Fused:      {"fused", fusedSteps},
	abi.Paired:     {"paired", pairedSteps},
	abi.Gather:     {"gather", gatherSteps},
	abi.Read:       {"read", readRows},
	abi.OneExample: {"example", oneExample},
}

// Function is one function on rows, and the key by which Go asks for it.
type Function struct {
	vm.Function
	Key int
}

// Describe describes every variant that exists of the kernels on rows, for targets.
// It returns their functions, by the name of the Go function that chooses among them.
func Describe(targets []vm.Target) map[string][]Function {
	functions := map[string][]Function{}
	for _, t := range targets {
		for _, v := range variants(t.ISA) {
			f := vm.Function{Name: functionName(v, t), Params: []vm.Param{{Name: "c", Pointer: true}}}
			chooser, key := "run", v.Key()
			if v.Kernel == abi.OneExample {
				chooser, key = "runExample", abi.ExampleKey(v.ISA, v.Format.Sparse(), v.Format.Values, v.Weights)
			}
			functions[chooser] = append(functions[chooser], Function{f, key})
			t.Machine.Begin(f)
			kernels[v.Kernel].describe(newKernel(t.Machine, v))
			t.Machine.Return()
		}
	}
	return functions
}

func variants(isa abi.ISA) (all []abi.Variant) {
	for kernel := range abi.KernelCount {
		for _, format := range abi.Formats {
			for _, weights := range []abi.Number{abi.Float32, abi.Float64} {
				for _, lanes := range []abi.Lanes{abi.OneModel, abi.ModelAndSum, abi.FourModels} {
					v := abi.Variant{Kernel: kernel, ISA: isa, Format: format, Weights: weights, Lanes: lanes}
					if v.Exists() {
						all = append(all, v)
					}
				}
			}
		}
	}
	return all
}

// functionName returns a name such as gatherSparse16F32AVX512, followed by Wide
// if the weights are wider than the values, and by x2 or x4 for that many lanes.
func functionName(v abi.Variant, t vm.Target) string {
	layout := "Dense"
	if v.Format.Sparse() {
		layout = fmt.Sprint("Sparse", 8*v.Format.IndexBytes)
	}
	name := kernels[v.Kernel].name + layout + v.Format.Values.String() + t.Name
	if v.Kernel != abi.Read && v.Weights.FloatBytes() > v.Format.Values.FloatBytes() {
		name += "Wide"
	}
	if v.Lanes != abi.OneModel {
		name += fmt.Sprint("x", v.Lanes.Count())
	}
	return name
}
