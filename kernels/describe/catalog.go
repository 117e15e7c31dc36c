package describe

import (
	"fmt"
	"strings"

	"github.com/simdsgd/simdsgd/kernels/vm"
)

// pieceLength is the longest vector that the assembly takes in one call.
const pieceLength = 1 << 16

// isaShift makes the kind of a call on vectors: ISA<<isaShift + the size of a float.
const isaShift = 4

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
		inGo := c.label("inGo")
		for _, pair := range kernel.equal {
			c.Branch(c.Int(pair[0]), vm.NotEqual, pair[1], inGo)
		}
		c.Branch(c.Int(argXLength), vm.Greater, vm.Imm(pieceLength), inGo)
		kind := c.Int(argKind)
		for _, t := range targets {
			for _, size := range sizes {
				c.when(kind, vm.Equal, vm.Imm(t.Value<<isaShift+size), func() { c.TailCall(name(t, size)) })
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

// Variant is one function on rows.
type Variant struct {
	vm.Function
	Kernel, ISA string
	Size, Lanes int
	Sparse      bool
	wide        bool
}

var everyLength = []int{1, pairLength, bundleLength}

var rowKernels = []struct {
	name          string
	dense, sparse func(*rows)
	lanes         []int
	wide          bool // whether it computes in float64 whatever is stored
}{
	{"steps", fusedSteps, sparseSteps, everyLength, false},
	{"lookaheadSteps", lookaheadSteps, nil, everyLength, false},
	{"batchSteps", batchSteps, batchSteps, everyLength, false},
	{"margins", margins, margins, []int{1, bundleLength}, true},
	{"addRows", addRows, addRows, []int{1}, true},
	{"readRows", readRows, readRows, []int{1}, false},
}

// Rows describes the kernels on rows for targets, and returns their variants.
func Rows(targets []vm.Target) (variants []Variant) {
	for _, kernel := range rowKernels {
		for layout, describe := range []func(*rows){kernel.dense, kernel.sparse} {
			if describe == nil {
				continue
			}
			for _, lanes := range kernel.lanes {
				for _, t := range targets {
					for _, size := range sizes {
						v := Variant{Kernel: kernel.name, ISA: t.Name, Size: size, Lanes: lanes, Sparse: layout == 1, wide: kernel.wide}
						v.write(t.Machine, describe)
						variants = append(variants, v)
					}
				}
			}
		}
	}
	return variants
}

func (v *Variant) write(m vm.Machine, describe func(*rows)) {
	v.Name, v.Params = fmt.Sprint(v.Kernel, map[bool]string{false: "Dense", true: "Sparse"}[v.Sparse], v.ISA, "F", 8*v.Size), params("*c")
	if v.Lanes > 1 {
		v.Name += fmt.Sprint("x", v.Lanes)
	}
	m.Begin(v.Function)
	describe(newRows(&code{Machine: m, size: v.Size}, *v))
	m.Return()
}
