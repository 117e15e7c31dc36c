package simdsgd

import (
	"os"
	"os/exec"
	"path/filepath"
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

// codeBlock returns the first block of a page in that language.
func codeBlock(t *testing.T, page, language string) string {
	t.Helper()
	_, block, _ := strings.Cut(string(must(os.ReadFile(page))), "```"+language+"\n")
	block, _, found := strings.Cut(block, "```")
	if !found {
		t.Fatalf("%s has no block of %s", page, language)
	}
	return block
}

func TestTheSampleInTheDocsIsTheExample(t *testing.T) {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	if code := codeBlock(t, "docs/kernels.md", "go"); !strings.Contains(words(string(must(os.ReadFile("example_test.go")))), words(code)) {
		t.Errorf("no example has:\n%s", code)
	}
}

// The README's program is built in a new module, by the README's own commands.
func TestEmbeddingAsTheReadmeSays(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	_, section, _ := strings.Cut(string(must(os.ReadFile("README.md"))), "## Embedding")
	_, commands, _ := strings.Cut(section, "```sh\n")
	commands, _, _ = strings.Cut(commands, "```")
	clone, module := must(os.Getwd()), t.TempDir()
	must(0, os.WriteFile(filepath.Join(module, "main.go"), []byte(codeBlock(t, "README.md", "go")), 0o644))
	var out []byte
	var promised string
	for line := range strings.Lines(commands) {
		line, promised, _ = strings.Cut(line, "# prints")
		words := strings.Fields(line)
		for i, word := range words {
			words[i] = strings.ReplaceAll(word, "../simdsgd", clone)
		}
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir, cmd.Env = module, append(os.Environ(), "GOSUMDB=off") // so that modules in the cache need no network
		var err error
		if out, err = cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
	}
	if promised == "" || strings.TrimSpace(string(out)) != strings.TrimSpace(promised) {
		t.Errorf("it prints %q, and the README says %q", out, promised)
	}
}
