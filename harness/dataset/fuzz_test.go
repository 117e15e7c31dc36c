package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
)

// plainLIBSVM reads numbers-only LIBSVM in the plainest way, for the fast parser to be held to.
func plainLIBSVM(text string) (*Set[float32], error) {
	var index [][]int32
	var value [][]float32
	var labels []float32
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		tokens := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\n", r) })
		if len(tokens) == 0 {
			continue
		}
		label, err := strconv.ParseFloat(tokens[0], 32)
		if err != nil {
			return nil, err
		}
		row := len(labels)
		labels, index, value = append(labels, float32(label)), append(index, nil), append(value, nil)
		for _, token := range tokens[1:] {
			key, number, _ := strings.Cut(token, ":")
			j, errIndex := strconv.ParseUint(key, 10, 31)
			v, errValue := strconv.ParseFloat(number, 32)
			if errIndex != nil || errValue != nil {
				return nil, fmt.Errorf("%q is no pair", token)
			}
			index[row], value[row] = append(index[row], int32(j)), append(value[row], float32(v))
		}
	}
	return FromSparse("", index, value, labels, Options{})
}

// checkInput loads anything. What is not refused must be finite, survive being written, and agree with plainLIBSVM.
func checkInput(t *testing.T, text string, choices byte) {
	options := Options{MemoryLimit: 64 << 20, Missing: []Missing{"", MissingDrop, MissingZero, MissingMean}[choices%4]}
	if choices&4 != 0 {
		options.Label = "1"
	}
	if choices&8 != 0 {
		options.Drop = []string{"2"}
	}
	set, err := loadText[float32](t, text, options)
	if plain, failure := plainLIBSVM(text); failure == nil && choices&12 == 0 && !strings.Contains(text, "\r") && !strings.Contains(text, "\x00") {
		// Only the file has the digits that show a loss to rounding.
		if err != nil && !strings.Contains(err.Error(), number.UseFloat64) && !strings.Contains(err.Error(), "line of counts") || err == nil && stored(set) != stored(plain) {
			t.Fatalf("%q is not read as %s: %v", text, shown(plain), err)
		}
	}
	if err != nil {
		if strings.Contains(err.Error(), "\n") {
			t.Fatalf("%q gives an error of several lines: %v", text, err)
		}
		return
	}
	if whole := must(FromMatrix("", set.Matrix)); whole.Nonzeros != set.Nonzeros {
		t.Fatalf("%q has %d nonzeros, not %d", text, whole.Nonzeros, set.Nonzeros)
	}
	var file strings.Builder
	must(0, set.Write(t.Context(), &file, ""))
	if again, err := loadText[float32](t, file.String(), Options{}); err == nil && again.Matrix.Rows() != set.Matrix.Rows() || err != nil && set.SourceColumns <= math.MaxUint32 {
		t.Fatalf("%q does not read back from %q: %v", text, file.String(), err)
	}
}

func seedInputs() (texts []string) {
	for _, r := range slices.Concat(libsvmReadings, tableReadings, guessReadings) {
		texts = append(texts, r.text)
	}
	for _, r := range slices.Concat(libsvmRefusals, tableRefusals, numpyRefusals, guessRefusals, foreignRefusals) {
		texts = append(texts, r.text)
	}
	return texts
}

func FuzzLoad(f *testing.F) {
	for i, text := range seedInputs() {
		f.Add(text, byte(i))
	}
	f.Fuzz(checkInput)
}

func TestMutatedInputs(t *testing.T) {
	const alphabet = "0123456789 \t\n\r,;:.\"#-+e?y"
	random, seeds, rounds := rand.New(rand.NewPCG(5, 6)), seedInputs(), 4000
	if testing.Short() {
		rounds /= 10
	}
	for range rounds {
		text := []byte(seeds[random.IntN(len(seeds))])
		for range 1 + random.IntN(3) {
			at := random.IntN(len(text) + 1)
			text = slices.Replace(text, at, min(len(text), at+random.IntN(3)), alphabet[random.IntN(len(alphabet))])
		}
		checkInput(t, string(text), byte(random.IntN(4)|random.IntN(16)&random.IntN(16)))
	}
}

func FuzzGenerator(f *testing.F) {
	f.Add("dense:n=5,d=3,cond=10,noise=0,labels=real,seed=3")
	f.Add("sparse:n=5,d=30,nnz=4,zipf=2.5,values=ones")
	f.Fuzz(func(t *testing.T, text string) {
		if !IsGenerator(text) {
			return
		}
		if set, err := Load[float32](t.Context(), text, Options{MemoryLimit: 1 << 20}); err == nil && must(FromMatrix("", set.Matrix)).Nonzeros != set.Nonzeros {
			t.Errorf("%s has the wrong count of nonzeros", text)
		}
	})
}
