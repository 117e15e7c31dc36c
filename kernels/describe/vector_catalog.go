package describe

import (
	"fmt"
	"strings"

	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

var sizes = []int{4, 8}

var vectorKernels = []struct {
	name, params string // a star marks a pointer
	equal        [][2]vm.Arg
	describe     func(*code)
}{
	{"dot", "*x nx *y ny", [][2]vm.Arg{{argXLength, argYLength}}, dot},
	{"axpy", "*x nx *y ny", [][2]vm.Arg{{argXLength, argYLength}}, axpy},
	{"axpyDot", "*x nx *y ny *z nz", [][2]vm.Arg{{argXLength, argYLength}, {argXLength, argZLength}}, axpyDot},
	{"scale", "*x nx", nil, scale},
	{"sparseDot", "*value count *y ny *index dim", [][2]vm.Arg{{argDim, argYLength}}, sparseDot},
	{"sparseAxpy", "*value count *y ny *index dim", [][2]vm.Arg{{argDim, argYLength}}, sparseAxpy},
}

func params(list string) (params []vm.Param) {
	for word := range strings.FieldsSeq(list) {
		name, pointer := strings.CutPrefix(word, "*")
		params = append(params, vm.Param{Name: name, Pointer: pointer})
	}
	return params
}

// Vectors describes the kernels on vectors for targets, which share a file and
// are listed best first, and returns their functions.
//
// Each kernel has an entry that checks the lengths and jumps to the variant for
// the kind of call. Go can inline one call but not a choice among several, and a
// second call makes a short dot product about 7% slower. What the entry cannot
// take, it passes to a Go function named after it.
func Vectors(targets []vm.Target) (functions []vm.Function) {
	for _, kernel := range vectorKernels {
		begin := func(m vm.Machine, name string, size int) *code {
			f := vm.Function{Name: name, Params: params("kind *scalar " + kernel.params)}
			functions = append(functions, f)
			m.Begin(f)
			return &code{Machine: m, size: size}
		}
		name := func(t vm.Target, size int) string { return fmt.Sprint(kernel.name, t.Name, "F", 8*size) }

		c := begin(targets[0].Machine, kernel.name+"Entry", 0)
		inGo := c.newLabel("inGo")
		for _, pair := range kernel.equal {
			c.Branch(c.Int(pair[0]), vm.NotEqual, pair[1], inGo)
		}
		c.Branch(c.Int(argXLength), vm.Greater, vm.Imm(abi.PieceLength), inGo)
		kind := c.Int(argKind)
		for _, t := range targets {
			for _, size := range sizes {
				c.when(kind, vm.Equal, vm.Imm(int(t.ISA)<<abi.ISAShift+size), func() { c.TailCall(name(t, size)) })
			}
		}
		c.Mark(inGo)
		c.TailCall(kernel.name + "InGo")

		for _, t := range targets {
			for _, size := range sizes {
				kernel.describe(begin(t.Machine, name(t, size), size))
			}
		}
	}
	return functions
}
