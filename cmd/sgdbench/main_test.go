package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/simdsgd/simdsgd"
)

// TestMain puts this binary on the PATH as sgdbench.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"sgdbench": main}) }

// needCommand skips a test where the system cannot start this binary, as under an emulator.
func needCommand(t *testing.T) {
	t.Helper()
	err := exec.Command("sgdbench", "--version").Run()
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
		t.Skipf("cannot start a %s program here: %v", runtime.GOARCH, err)
	}
}

func TestScripts(t *testing.T) {
	needCommand(t)
	fixture, err := filepath.Abs("../../bench/testdata/format1.json")
	if err != nil {
		t.Fatal(err)
	}
	absent := simdsgd.NEON
	if runtime.GOARCH == "arm64" {
		absent = simdsgd.AVX2
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "refuses": refuses},
		Setup: func(env *testscript.Env) error {
			env.Setenv("FIXTURE", fixture)
			env.Setenv("SELECTED", simdsgd.Selected().String())
			env.Setenv("ABSENT", absent.String())
			env.Setenv("GODEBUG", os.Getenv("GODEBUG"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
	})
}

// exits is the script command "exits CODE ARGS...", which runs sgdbench.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec("sgdbench", args[1:]...)
	if e, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = e.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// refuses is "refuses CODE TEXT ARGS...": sgdbench must print nothing but one line with TEXT, on standard error.
func refuses(ts *testscript.TestScript, _ bool, args []string) {
	exits(ts, false, append([]string{args[0]}, args[2:]...))
	stderr := ts.ReadFile("stderr")
	if ts.ReadFile("stdout") != "" || strings.Count(stderr, "\n") != 1 || !strings.HasPrefix(stderr, "sgdbench: ") || !strings.Contains(stderr, args[1]) {
		ts.Fatalf("want only one line, with %q", args[1])
	}
}
