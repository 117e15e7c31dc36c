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
	"github.com/simdsgd/simdsgd/kernels/vm"
)

func main() {
	for _, a := range []vm.Architecture{amd64.New(), arm64.New()} {
		d := declarations{
			Targets: a.Targets, Vectors: describe.Vectors(a.Targets), Rows: describe.Rows(a.Targets),
			Fields: describe.Fields, Assumptions: describe.Assumptions(),
		}
		if err := errors.Join(write("kernels_"+a.Name+".s", a.Text), write("kernels_"+a.Name+".go", d.text)); err != nil {
			log.Fatal(err)
		}
	}
}

func write(name string, contents func() ([]byte, error)) error {
	text, err := contents()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join("..", name), text, 0o644)
}
