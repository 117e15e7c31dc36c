package generate

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/store"
)

// Spec is a parsed generator, such as sparse:n=1000,d=500,nnz=20.
type Spec struct {
	sparse                  bool
	rows, columns, nonzeros int     // nonzeros is for the mean row
	spread                  float64 // the standard deviation of the logarithm of a row's nonzeros
	zipf, noise, condition  float64
	ones, realLabels        bool
	seed                    uint64
}

// IsSpec reports whether name stands for a generator and not for a file.
func IsSpec(name string) bool {
	return strings.HasPrefix(name, "dense:") || strings.HasPrefix(name, "sparse:")
}

// Parse reads a spec.
func Parse(text string) (Spec, error) {
	if !IsSpec(text) {
		return Spec{}, fmt.Errorf("not a generator such as dense:n=60000,d=784 or sparse:n=677399,d=47236,nnz=73")
	}
	kind, settings, _ := strings.Cut(text, ":")
	s := Spec{sparse: kind == "sparse", zipf: 1, noise: 0.5, condition: 1, seed: 1}
	keys := map[string]func(key, value string) error{
		"n":      numberKey(&s.rows, 1, simdsgd.MaxDimension),
		"d":      numberKey(&s.columns, 1, simdsgd.MaxDimension-1),
		"noise":  numberKey(&s.noise, 0, 1e6),
		"cond":   numberKey(&s.condition, 1, 1e12),
		"labels": switchKey(&s.realLabels, "sign", "real"),
		"seed": func(key, value string) (err error) {
			s.seed, err = strconv.ParseUint(value, 10, 64)
			if err != nil {
				return fmt.Errorf("%s must be a whole number from 0, not %q", key, value)
			}
			return nil
		},
	}
	required := []string{"n", "d"}
	if s.sparse {
		keys["nnz"] = numberKey(&s.nonzeros, 1, simdsgd.MaxDimension)
		keys["zipf"] = numberKey(&s.zipf, 0, 10)
		keys["spread"] = numberKey(&s.spread, 0, 3)
		keys["values"] = switchKey(&s.ones, "real", "ones")
		required = append(required, "nnz")
	}
	given := map[string]bool{}
	for setting := range strings.FieldsFuncSeq(settings, func(r rune) bool { return r == ',' }) {
		key, value, _ := strings.Cut(setting, "=")
		key = strings.TrimSpace(key)
		if keys[key] == nil {
			return s, fmt.Errorf("unknown key %q; the keys are %s", key, strings.Join(slices.Sorted(maps.Keys(keys)), ", "))
		}
		if given[key] {
			return s, fmt.Errorf("%s is given twice", key)
		}
		given[key] = true
		if err := keys[key](key, strings.TrimSpace(value)); err != nil {
			return s, err
		}
	}
	for _, key := range required {
		if !given[key] {
			return s, fmt.Errorf("%s is missing: a %s generator needs %s", key, kind, strings.Join(required, ", "))
		}
	}
	s.nonzeros = cmp.Or(s.nonzeros, s.columns)
	switch {
	case s.nonzeros > s.columns:
		return s, fmt.Errorf("nnz=%d is more than d=%d", s.nonzeros, s.columns)
	case s.ones && s.condition != 1:
		return s, fmt.Errorf("cond scales the values, so it cannot go with values=ones")
	}
	return s, nil
}

func numberKey[N int | float64](to *N, least, most N) func(key, value string) error {
	return func(key, value string) error {
		x, err := strconv.ParseFloat(value, 64)
		if err != nil || math.IsNaN(x) || x < float64(least) || x > float64(most) {
			return fmt.Errorf("%s must be a number from %v to %v, not %q", key, least, most, value)
		}
		*to = N(x)
		if float64(*to) != x {
			return fmt.Errorf("%s must be a whole number, not %q", key, value)
		}
		return nil
	}
}

func switchKey(to *bool, off, on string) func(key, value string) error {
	return func(key, value string) error {
		*to = value == on
		if value != off && value != on && value != "" {
			return fmt.Errorf("%s must be %s or %s, not %q", key, off, on, value)
		}
		return nil
	}
}

// Plan returns how the rows would be stored, without making them, or an error if they will not fit.
func Plan[T simdsgd.Float](s Spec, options store.Options) (store.Plan, error) {
	// What the tables of the generator, the survey and the renumbering take at most.
	const perColumn, perRow = 112, 4
	nonzeros := int64(s.rows) * int64(s.nonzeros)
	spare := perColumn*float64(s.columns) + perRow*float64(s.rows)
	return store.NewPlan[T](options, s.rows, int(min(int64(s.columns), nonzeros)), nonzeros, 0, spare)
}
