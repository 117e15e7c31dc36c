// Command kernels writes the assembly of package simdsgd, and the Go that
// declares it, into the directory above. Run it with go generate.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/simdsgd/simdsgd/kernels/amd64"
	"github.com/simdsgd/simdsgd/kernels/arm64"
	"github.com/simdsgd/simdsgd/kernels/describe"
)

func main() {
	x86, arm := amd64.NewFile(), arm64.NewFile()
	err := errors.Join(
		architecture("amd64", x86.Text,
			describe.Target{Name: "AVX512", Value: 2, Machine: x86.AVX512()},
			describe.Target{Name: "AVX2", Value: 1, Machine: x86.AVX2()}),
		architecture("arm64", arm.Text,
			describe.Target{Name: "NEON", Value: 3, Machine: arm}),
	)
	if err != nil {
		log.Fatal(err)
	}
}

func architecture(name string, assembly func() ([]byte, error), targets ...describe.Target) error {
	d := declarations{
		Targets: targets, Vectors: describe.Vectors(targets), Rows: describe.Rows(targets),
		Fields: describe.Fields, Terms: describe.Terms, PieceLength: describe.PieceLength, ISAShift: describe.ISAShift,
	}
	return errors.Join(write("kernels_"+name+".s", assembly), write("kernels_"+name+".go", d.text))
}

func write(name string, contents func() ([]byte, error)) error {
	text, err := contents()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join("..", name), text, 0o644)
}
