//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A block is run unless a comment above it says why not. In a console block the commands follow "$ ".
var (
	shellBlock  = regexp.MustCompile("(?ms)^(<!-- not run: [^\n]+ -->\n+)?```(sh|console)\n(.*?)^```$")
	commandLine = regexp.MustCompile(`(?m)(?:^|\| |&& )(?:\w+=\S+ |go run )*(?:\S*/)?sgdbench( [a-z-][^|<>#&;\n]*)`)
)

// prelude makes go run start the binary under test, and other go commands do nothing.
const prelude = `go() { if [ "$1 $2" = "run ./cmd/sgdbench" ]; then shift 2; sgdbench "$@"; fi; }
`

// TestDocumentedCommands runs the blocks of each page that use sgdbench, in order, in an empty directory.
func TestDocumentedCommands(t *testing.T) {
	if testing.Short() {
		t.Skip("runs whole experiments")
	}
	needCommand(t)
	pages, _ := filepath.Glob("../../docs/*.md")
	if len(pages) == 0 {
		t.Fatal("found no pages")
	}
	readme, _ := filepath.Glob("../../README.md")
	for _, page := range append(pages, readme...) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			for _, block := range shellBlock.FindAllStringSubmatch(string(text), -1) {
				notRun, console, body := block[1] != "", block[2] == "console", strings.ReplaceAll(block[3], "\\\n", "")
				if !strings.Contains(body, "sgdbench") {
					continue
				}
				scripts := []string{body}
				if console {
					scripts = strings.Split("\n"+body, "\n$ ")[1:]
				}
				for _, script := range scripts {
					shown := ""
					if console {
						script, shown, _ = strings.Cut(script, "\n")
					}
					if notRun {
						checkFlags(t, script)
					} else {
						runScript(t, dir, script, shown)
					}
				}
			}
		})
	}
}

// runScript lets a script fail only with a message that the page shows.
func runScript(t *testing.T, dir, script, shown string) {
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", prelude+script)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	err := cmd.Run()
	for line := range strings.Lines(shown) {
		if strings.HasPrefix(line, "sgdbench: ") {
			err = nil
			if !strings.Contains(stderr.String(), strings.TrimSpace(line)) {
				t.Errorf("%s\nprinted %q, not %q", script, &stderr, line)
			}
		}
	}
	if err != nil {
		t.Errorf("%s\n%v: %s", script, err, &stderr)
	}
}

func checkFlags(t *testing.T, script string) {
	for _, match := range commandLine.FindAllStringSubmatch(script, -1) {
		if strings.Contains(match[1], "--help") || strings.Contains(match[1], "--version") {
			continue // these end the process
		}
		if _, err := newParser().Parse(strings.Fields(strings.NewReplacer("'", "", `"`, "").Replace(match[1]))); err != nil {
			t.Errorf("sgdbench%s: %v", match[1], err)
		}
	}
}

func TestProfilingPageNamesRealAssembly(t *testing.T) {
	page, _ := os.ReadFile("../../docs/profiling.md")
	assembly, _ := os.ReadFile("../../internal/rows/kernels_amd64.s")
	names := regexp.MustCompile(`(?:-list |-disasm |%  rows\.)(\w+)`).FindAllSubmatch(page, -1)
	if len(names) == 0 {
		t.Fatal("the page names no function")
	}
	for _, name := range names {
		if !regexp.MustCompile(`TEXT ·\w*` + string(name[1])).Match(assembly) {
			t.Errorf("no assembly function matches %s", name[1])
		}
	}
}
