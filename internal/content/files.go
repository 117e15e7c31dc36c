package content

import (
	"fmt"
	"path/filepath"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/internal/document"
	"github.com/simdsgd/simdsgd/internal/lists"
)

// NameFiles names result files by their paths, without the directories, which are private. It tells apart two files
// of one name by their positions, and two machines of one name by their files.
func NameFiles(paths []string, files []*bench.File) (named []bench.Named) {
	fileUses, machineUses := map[string]int{}, map[string]int{}
	for i, f := range files {
		fileUses[filepath.Base(paths[i])]++
		machineUses[f.Machine.Name]++
	}
	for i, f := range files {
		name := filepath.Base(paths[i])
		if fileUses[name] > 1 {
			name += fmt.Sprint(" #", i+1)
		}
		if f.Machine.Name != "" && machineUses[f.Machine.Name] > 1 {
			f.Machine.Name += " (" + name + ")"
		}
		named = append(named, bench.Named{Name: name, File: f})
	}
	return named
}

func filesOf(comparisons []bench.Comparison) []bench.Named {
	files := []bench.Named{comparisons[0].Base}
	for _, c := range comparisons {
		files = append(files, c.Other)
	}
	return files
}

// filesSection says what each file's machine is, and what to know before trusting its figures.
func filesSection(comparisons []bench.Comparison, full bool) document.Section {
	var f document.Facts
	for i, file := range filesOf(comparisons) {
		m, warnings := file.Machine, cautions(file.File)
		texts := []string{join(", ", machineLine(m), m.Go, when(m.Commit != "", fmt.Sprintf("commit %.12s", m.Commit)))}
		if !full && len(warnings) > mostCautions {
			warnings = append(warnings[:mostCautions-1], document.Fact{Text: fmt.Sprintf("--full shows %d more warnings", len(warnings)-mostCautions+1)})
		}
		for _, c := range warnings {
			texts = append(texts, join(": ", c.Label, c.Text))
		}
		if i > 0 {
			texts = append(texts, remarks(comparisons[i-1], full)...)
		}
		f.Add(file.Name, texts...)
	}
	return document.Section{Title: "Files", Facts: f}
}

// remarks says what the ratios of a comparison leave out.
func remarks(c bench.Comparison, full bool) []string {
	differing := lists.Filter(c.Pairs, func(p bench.Pair) bool { return p.Convergence.Differs })
	texts := []string{when(len(differing) > 0, "convergence differs in "+count(len(differing), "run"))}
	if full || len(c.Unmatched) == 0 {
		return texts
	}
	reasons := lists.Distinct(c.Unmatched, func(u bench.Unmatched) string { return u.Reason })
	more := when(len(reasons) > mostUnmatched, "--full lists all")
	return append(texts, count(len(c.Unmatched), "timing")+" not matched: "+join("; ", append(reasons[:min(len(reasons), mostUnmatched)], more)...))
}
