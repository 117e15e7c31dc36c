// Command kernels writes the assembly of package simdsgd and of internal/rows, and the
// Go that declares it. Run it with go generate, from the directory above.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/simdsgd/simdsgd/kernels/amd64"
	"github.com/simdsgd/simdsgd/kernels/arm64"
	"github.com/simdsgd/simdsgd/kernels/describe/rows"
	"github.com/simdsgd/simdsgd/kernels/describe/vector"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

func main() {
	for _, newFile := range []func() vm.Architecture{amd64.New, arm64.New} {
		forVectors, forRows := newFile(), newFile()
		err := errors.Join(
			write("..", forVectors, declarations{Package: "simdsgd", Vectors: vector.Describe(forVectors.Targets)}),
			write("../internal/rows", forRows, declarations{Package: "rows", Rows: rows.Describe(forRows.Targets)}),
		)
		if err != nil {
			log.Fatal(err)
		}
	}
}

// write writes an assembly file and its declarations.
func write(directory string, a vm.Architecture, d declarations) error {
	for extension, contents := range map[string]func() ([]byte, error){".s": a.Text, ".go": d.text} {
		text, err := contents()
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(directory, "kernels_"+a.Name+extension), text, 0o644); err != nil {
			return err
		}
	}
	return nil
}
