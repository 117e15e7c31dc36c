//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
)

func TestInterruptWritesWhatIsFinished(t *testing.T) {
	needCommand(t)
	path := filepath.Join(t.TempDir(), "r.json")
	cmd := exec.CommandContext(t.Context(), "sgdbench", "run", "dense:n=50,d=4", "-", "--steps", "1000", "--json", path)
	var table strings.Builder
	cmd.Stdout = &table
	stdin, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	// This is more than a pipe holds, so it returns only once the first run is done and the second is loading.
	if _, err := io.WriteString(stdin, strings.Repeat("1 1:1\n", 1<<18)); err != nil {
		t.Fatal(err)
	}
	for start := time.Now(); time.Since(start) < 100*time.Millisecond; { // echoes must not cost the results
		if err := cmd.Process.Signal(os.Interrupt); err != nil {
			break // it has ended
		}
		time.Sleep(50 * time.Microsecond)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted {
		t.Fatalf("ended with %v", err)
	}
	text, _ := os.ReadFile(path)
	f, err := bench.ReadFile(strings.NewReader(string(text)))
	if err != nil {
		t.Fatal(err)
	}
	if f.Status != harness.Interrupted || len(f.Runs) != 1 || f.Runs[0].Status != harness.OK {
		t.Errorf("got the status %q and the runs %+v", f.Status, f.Runs)
	}
	if !strings.Contains(table.String(), "interrupted") {
		t.Errorf("the table does not say so:\n%s", &table)
	}
}
