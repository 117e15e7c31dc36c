// Package amd64 implements the kernels' machine for AVX2 and AVX-512, on avo.
package amd64

import (
	"bytes"
	"fmt"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"

	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

// file is an assembly file being written. It implements [vm.Integers].
type file struct {
	ctx     *build.Context
	pool    vm.Pool
	params  []vm.Param
	ints    []reg.GPVirtual
	vectors []reg.VecVirtual
}

// New returns the architecture, with an empty file. AVX2 needs FMA, and
// AVX-512 needs F, DQ and VL, and BMI2.
func New() vm.Architecture {
	f := &file{ctx: build.NewContext()}
	f.ctx.ConstraintExpr("!purego")
	return vm.Architecture{Name: "amd64", Text: f.text, Targets: []vm.Target{
		{Name: "AVX512", ISA: abi.AVX512, Machine: &avx512{avx: avx{f, 64}}},
		{Name: "AVX2", ISA: abi.AVX2, Machine: avx2{avx{f, 32}}},
	}}
}

// beyondAVX2 matches the registers that only AVX-512 has. avo hands them out
// once the first sixteen are taken.
var beyondAVX2 = regexp.MustCompile(`\b([XY](1[6-9]|[23]\d)|[ZK]\d+)\b`)

// framePointer matches the register that avo hands out last. Go and perf walk stacks by it.
var framePointer = regexp.MustCompile(`\bBP\b`)

// text allocates registers and returns the file.
func (f *file) text() ([]byte, error) {
	f.ctx.StaticGlobal("constants")
	f.ctx.DataAttributes(attr.RODATA | attr.NOPTR)
	for _, word := range f.pool.Words {
		f.ctx.AppendDatum(operand.U64(word))
	}
	program, err := f.ctx.Result()
	if err != nil {
		return nil, err
	}
	if err := pass.Compile.Execute(program); err != nil {
		return nil, err
	}
	dropIdleMoves(program)
	text, err := printer.NewGoAsm(printer.Config{Name: "the kernels module"}).Print(program)
	if err != nil {
		return nil, err
	}
	for function := range bytes.SplitSeq(text, []byte("\nTEXT ")) {
		name, _, _ := bytes.Cut(function, []byte("("))
		if framePointer.Match(function) {
			return nil, fmt.Errorf("%s needs so many registers that it takes the frame pointer", name)
		}
		if !bytes.Contains(name, []byte("AVX512")) && beyondAVX2.Match(function) {
			return nil, fmt.Errorf("%s needs more registers than AVX2 has", name)
		}
	}
	return text, nil
}

// dropIdleMoves removes the copies of a vector to itself that the allocation of registers leaves.
func dropIdleMoves(program *ir.File) {
	for _, fn := range program.Functions() {
		fn.Nodes = slices.DeleteFunc(fn.Nodes, func(n ir.Node) bool {
			in, ok := n.(*ir.Instruction)
			return ok && in.Opcode == "VMOVAPS" && len(in.Operands) == 2 && in.Operands[0] == in.Operands[1]
		})
	}
}

// emit appends the instruction of that name, which avo checks against its forms.
func (f *file) emit(name string, operands ...operand.Op) {
	args := make([]reflect.Value, len(operands))
	for i, op := range operands {
		args[i] = reflect.ValueOf(op)
	}
	reflect.ValueOf(f.ctx).MethodByName(name).Call(args)
}

func (f *file) constant(offset int) operand.Mem {
	return operand.NewDataAddr(operand.NewStaticSymbol("constants"), offset)
}

func (f *file) newInt() vm.Reg {
	f.ints = append(f.ints, f.ctx.GP64())
	return vm.Reg(len(f.ints) - 1)
}

func (f *file) address(m vm.Mem) operand.Mem {
	address := operand.Mem{Base: f.ints[m.Base], Disp: m.Offset}
	if m.Scale != 0 {
		address = address.Idx(f.ints[m.Index], uint8(m.Scale))
	}
	return address
}

func (f *file) integer(o vm.Operand) operand.Op {
	switch o := o.(type) {
	case vm.Reg:
		return f.ints[o]
	case vm.Imm:
		return operand.I32(o)
	case vm.Arg:
		return operand.NewParamAddr(f.params[o].Name, 8*int(o))
	default:
		return f.address(o.(vm.Mem))
	}
}

func (f *file) Begin(fn vm.Function) {
	var params []*types.Var
	for _, p := range fn.Params {
		kind := types.Int
		if p.Pointer {
			kind = types.UnsafePointer
		}
		params = append(params, types.NewParam(0, nil, p.Name, types.Typ[kind]))
	}
	f.params = fn.Params
	f.ctx.Function(fn.Name)
	f.ctx.Attributes(attr.NOSPLIT)
	f.ctx.Signature(gotypes.NewSignature(nil, types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), nil, false)))
}

func (f *file) Return() {
	f.ctx.VZEROUPPER()
	f.ctx.RET()
}

func (f *file) TailCall(name string) {
	f.ctx.Instruction(&ir.Instruction{Opcode: "JMP", Operands: []operand.Op{operand.LabelRef("·" + name + "(SB)")}, IsTerminal: true})
}

func (f *file) Mark(l vm.Label) { f.ctx.Label(string(l)) }
func (f *file) Jump(l vm.Label) { f.ctx.JMP(operand.LabelRef(l)) }

// Align goes to a multiple of 32 bytes, the unit in which Intel's cores cache decoded instructions.
func (f *file) Align() {
	f.ctx.Instruction(&ir.Instruction{Opcode: "PCALIGN", Operands: []operand.Op{operand.I32(32)}})
}

func (f *file) Branch(a vm.Operand, c vm.Cond, b vm.Operand, l vm.Label) {
	if c >= vm.NoBits {
		f.ctx.TESTQ(f.integer(b), f.integer(a))
	} else {
		f.ctx.CMPQ(f.integer(a), f.integer(b))
	}
	f.emit(strings.Fields("JEQ JNE JLT JGE JGT JLE JEQ JNE")[c], operand.LabelRef(l))
}

func (f *file) Int(src vm.Operand) vm.Reg {
	dst := f.newInt()
	f.SetInt(dst, src)
	return dst
}

func (f *file) SetInt(dst vm.Reg, src vm.Operand) { f.ctx.MOVQ(f.integer(src), f.ints[dst]) }

func (f *file) StoreInt(dst vm.Mem, src vm.Reg) { f.ctx.MOVQ(f.ints[src], f.address(dst)) }

func (f *file) Address(m vm.Mem) vm.Reg {
	dst := f.newInt()
	f.ctx.LEAQ(f.address(m), f.ints[dst])
	return dst
}

func (f *file) Uint(bytes int, src vm.Operand) vm.Reg {
	from := f.integer(src)
	if r, ok := from.(reg.GPVirtual); ok {
		from = map[int]reg.Register{1: r.As8(), 2: r.As16(), 4: r.As32()}[bytes]
	}
	dst := f.newInt()
	f.emit(map[int]string{1: "MOVBLZX", 2: "MOVWLZX", 4: "MOVL"}[bytes], from, f.ints[dst].As32())
	return dst
}

func (f *file) Do(op vm.IntOp, dst vm.Reg, src vm.Operand) {
	d, s := f.ints[dst], f.integer(src)
	_, constant := src.(vm.Imm)
	switch {
	case op == vm.Min:
		f.ctx.CMPQ(d, s)
		f.ctx.CMOVQGT(s, d)
	case op == vm.Mul && constant:
		f.ctx.IMUL3Q(s, d, d)
	case op == vm.ShiftLeft:
		f.ctx.SHLQ(operand.U8(src.(vm.Imm)), d)
	case op == vm.ShiftRight:
		f.ctx.SHRQ(operand.U8(src.(vm.Imm)), d)
	default:
		f.emit(strings.Fields("ADDQ SUBQ IMULQ ANDQ")[op], s, d)
	}
}

func (f *file) Prefetch(at vm.Mem) { f.ctx.PREFETCHT0(f.address(at)) }
