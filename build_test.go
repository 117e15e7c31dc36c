package simdsgd

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func goCommand(t *testing.T, args ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("runs the go command")
	}
	out, err := exec.Command("go", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func TestImportsOnlySys(t *testing.T) {
	for path := range strings.FieldsSeq(goCommand(t, "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", ".")) {
		if path != "golang.org/x/sys" && path != "github.com/simdsgd/simdsgd" {
			t.Errorf("the package depends on %s", path)
		}
	}
}

// A second call would slow every short kernel.
func TestInlining(t *testing.T) {
	out := goCommand(t, "test", "-c", "-o", os.DevNull, "-gcflags=-m", ".")
	for _, name := range strings.Fields("Dot SquaredNorm Axpy AxpyDot Scale Dots IndexedDot IndexedAxpy SparseDot SparseAxpy") {
		for _, function := range []string{name + "[go.shape.float32]", "Kernels[go.shape.float32]." + name} {
			if !strings.Contains(out, "can inline "+function+"\n") {
				t.Errorf("%s cannot be inlined", function)
			}
		}
	}
}

// Either of these would slow the SSE code that Go runs after a kernel.
func TestNoLegacySSEOrDirtyExit(t *testing.T) {
	text := string(must(os.ReadFile("kernels_amd64.s"))) + string(must(os.ReadFile("internal/rows/kernels_amd64.s")))
	if line := regexp.MustCompile(`(?m)^\t[^V].*\b[XYZ]\d+\b`).FindString(text); line != "" {
		t.Errorf("legacy encoding: %s", line)
	}
	if exits, clean := strings.Count(text, "\tRET"), len(regexp.MustCompile(`VZEROUPPER\s+RET`).FindAllString(text, -1)); exits == 0 || clean != exits {
		t.Errorf("%d of %d exits have VZEROUPPER", clean, exits)
	}
}

func TestTheSampleInTheDocsIsTheExample(t *testing.T) {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	_, sample, _ := strings.Cut(string(must(os.ReadFile("docs/kernels.md"))), "```go\n")
	sample, _, found := strings.Cut(sample, "```")
	if !found || !strings.Contains(words(string(must(os.ReadFile("example_test.go")))), words(sample)) {
		t.Errorf("no example has:\n%s", sample)
	}
}
