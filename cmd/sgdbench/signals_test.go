//go:build unix

package main

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
)

func TestSignalWritesWhatIsFinished(t *testing.T) {
	needCommand(t)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(s.String(), func(t *testing.T) { testSignal(t, s) })
	}
}

func testSignal(t *testing.T, s os.Signal) {
	if s == syscall.SIGHUP && signal.Ignored(s) {
		t.Skip("the tests run under nohup")
	}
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
	for start := time.Now(); time.Since(start) < 100*time.Millisecond; { // repeated signals must not cost the results
		if err := cmd.Process.Signal(s); err != nil {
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

func TestNohupIsRespected(t *testing.T) {
	needCommand(t)
	// The rows are more than a pipe holds, so the command is reading when the signal comes.
	const script = `trap '' HUP; mkfifo rows; sgdbench run - --steps 10 --rate-only < rows &
		{ yes '1 1:1' | head -n 100000; kill -HUP $!; sleep 0.1; } > rows; wait $!`
	cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
	cmd.Dir = t.TempDir()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}

func TestPipeWithNoReaderHoldsNothingBack(t *testing.T) {
	needCommand(t)
	for _, readLate := range []bool{true, false} {
		dir := t.TempDir()
		pipe := filepath.Join(dir, "pipe")
		if err := unix.Mkfifo(pipe, 0o600); err != nil {
			t.Skip(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		cmd := exec.CommandContext(ctx, "sgdbench", "run", "dense:n=5,d=2", "--steps", "10", "--json", "pipe", "--html", "r.html")
		var stderr strings.Builder
		cmd.Dir, cmd.Stderr = dir, &stderr
		table, err := cmd.StdoutPipe()
		if err != nil {
			t.Fatal(err)
		}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		_, tableErr := table.Read(make([]byte, 1))
		if _, pageErr := os.Stat(filepath.Join(dir, "r.html")); tableErr != nil || pageErr != nil {
			t.Fatalf("the table: %v; the page: %v", tableErr, pageErr)
		}
		code, message := 0, "waiting for a program to read pipe"
		if !readLate {
			code, message = exitError, "cannot write pipe: no program reads it"
			_ = cmd.Process.Signal(os.Interrupt)
		} else if text, _ := os.ReadFile(pipe); !json.Valid(text) {
			t.Errorf("the pipe gave %.50q", text)
		}
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != code || !strings.Contains(stderr.String(), message) {
			t.Errorf("ended with %v: %s", err, &stderr)
		}
	}
}
