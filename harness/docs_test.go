package harness

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/simdsgd/simdsgd/harness/bound"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheSamplesInTheDocsAreTheExamples(t *testing.T) {
	words := func(text string) string { return strings.Join(strings.Fields(strings.ReplaceAll(text, "//", "")), " ") }
	examples := words(readText(t, "example_test.go"))
	samples := regexp.MustCompile("(?s)```(?:go|text)\n(.*?)```").FindAllStringSubmatch(readText(t, "../docs/library.md"), -1)
	if len(samples) == 0 {
		t.Error("the page has no samples")
	}
	for _, sample := range samples {
		if !strings.Contains(examples, words(sample[1])) {
			t.Errorf("no example has:\n%s", sample[1])
		}
	}
}

func TestTheDocsStateEveryBound(t *testing.T) {
	page := readText(t, "../docs/bounds.md")
	for _, b := range bound.All() {
		if !strings.Contains(page, "| `"+b.Name+"` | `"+b.Formula+"` |") || !strings.Contains(page, b.Source) {
			t.Errorf("the page lacks %s, its formula or its source", b.Name)
		}
	}
}
