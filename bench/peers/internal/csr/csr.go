// Package csr hands a matrix to the Python peers, which read it with load in optimum/peers.py.
package csr

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/simdsgd/simdsgd"
)

// RunPeer runs the command that peer returns for a directory holding m. It reads our results, as JSON, from standard input.
func RunPeer(m simdsgd.Matrix[float32], results any, peer func(dir string) *exec.Cmd) error {
	dir, err := os.MkdirTemp("", "csr")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := save(dir, m); err != nil {
		return err
	}
	input, err := json.Marshal(results)
	if err != nil {
		return err
	}
	command := peer(dir)
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(input), os.Stdout, os.Stderr
	return command.Run()
}

// save writes the arrays of m in compressed sparse row form, each to its own file.
func save(dir string, m simdsgd.Matrix[float32]) error {
	starts, index := []int32{0}, []int32(nil)
	var values, labels []float32
	for i := range m.Rows() {
		for j, v := range m.Entries(i) {
			if v != 0 {
				index, values = append(index, int32(j)), append(values, v)
			}
		}
		starts, labels = append(starts, int32(len(index))), append(labels, m.Label(i))
	}
	for name, array := range map[string]any{"starts": starts, "index": index, "values": values, "labels": labels} {
		content, err := binary.Append(nil, binary.NativeEndian, array)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}
