package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/user"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// The fixture joins real results of run and bench in format 1. Never regenerate it: add one for each new format.
func TestFormat1OpensWhole(t *testing.T) {
	text, err := os.ReadFile("testdata/format1.json")
	if err != nil {
		t.Fatal(err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	for _, saved := range [][]byte{text, append([]byte("\ufeff"), text...), utf16} {
		f, err := ReadFile(bytes.NewReader(saved))
		if err != nil {
			t.Fatal(err)
		}
		again, err := json.Marshal(f)
		if err != nil {
			t.Fatal(err)
		}
		var before, after any
		if json.Unmarshal(text, &before) != nil || json.Unmarshal(again, &after) != nil {
			t.Fatal("not JSON")
		}
		checkKept(t, "", before, after)
	}
}

// checkKept reports each value of before that after lacks. It may have more.
func checkKept(t *testing.T, path string, before, after any) {
	switch before := before.(type) {
	case map[string]any:
		fields, _ := after.(map[string]any)
		for key, value := range before {
			checkKept(t, path+"."+key, value, fields[key])
		}
	case []any:
		items, _ := after.([]any)
		items = append(items, make([]any, len(before))...)
		for i, value := range before {
			checkKept(t, fmt.Sprintf("%s[%d]", path, i), value, items[i])
		}
	default:
		if before != after {
			t.Errorf("%s was %v and is now %v", path, before, after)
		}
	}
}

func TestReadFileRefuses(t *testing.T) {
	const run = `"loss": "hinge", "precision": "f32", "kernel": "go", "status": "ok"`
	const kernel = `"op": "Dot", "precision": "f32", "kernel": "go", "length": 1`
	for text, want := range map[string]string{
		"":                                     "empty",
		"1 1:0.5":                              "not a result file",
		`{"name": "x"}`:                        "lacks",
		`{"format": 1}`:                        "lacks",
		`{"format": 1, "runs": [{"st`:          "cut short",
		`{"format": 1, "runs": 7}`:             "damaged",
		`{"format": 1, "runs": []}{}`:          "more text follows",
		`{"runs": {"new": true}, "format": 2}`: "has format 2",
		`{"format": 1, "runs": [null]}`:        "run 1 lacks",
		`{"format": 1, "runs": [{}]}`:          "run 1 lacks",

		`{"format": 1, "runs": [{` + run + `}, null]}`:                                 "run 2 lacks",
		`{"format": 1, "runs": [{` + run + `, "bounds": [null]}]}`:                     "a bound with no name",
		`{"format": 1, "runs": [{` + run + `, "curve": [null]}]}`:                      "a checkpoint with no errors",
		`{"format": 1, "runs": [], "kernels": [null]}`:                                 "kernel timing 1 lacks",
		`{"format": 1, "runs": [], "kernels": [{` + kernel + `, "nanoseconds": [0]}]}`: "not above 0",
	} {
		if _, err := ReadFile(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestMachineIsDescribedButNotNamed(t *testing.T) {
	m := thisMachine()
	if m.CPU == "" || m.Cores < 1 || m.Kernels[0] != "go" || m.Kernels[len(m.Kernels)-1] != m.Kernel {
		t.Errorf("got %+v", m)
	}
	host, _ := os.Hostname()
	dir, _ := os.Getwd()
	private := []string{host, dir}
	if u, err := user.Current(); err == nil {
		private = append(private, u.Username, u.HomeDir)
	}
	text, _ := json.Marshal(NewFile())
	for _, word := range private {
		if word != "" && bytes.Contains(text, fmt.Appendf(nil, ":%q", word)) {
			t.Errorf("the file has %q", word)
		}
	}
}
