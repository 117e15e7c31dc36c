package dataset_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/simdsgd/simdsgd/harness/dataset"
)

func ExampleLoad() {
	const table = "id;height;weight;class\n7;1,62;55;no\n8;1,80;;yes\n9;1,75;81;yes\n"
	set, err := dataset.Load[float32](context.Background(), "-", dataset.Options{
		Stdin:   strings.NewReader(table),
		Drop:    []string{"id"},
		Missing: dataset.MissingMean,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Join(set.Notes, "\n"))
	fmt.Println(set.Labels.Signs())
	fmt.Println(set.Column(1).Name, set.Matrix.Values(1)[1])
	// Output:
	// line 1 names the columns
	// left out column 1 ("id")
	// read numbers with a decimal comma
	// the label is column 4 ("class"), for its name
	// took the column's mean for 1 missing value
	// +1 is "yes" (2 rows), -1 is "no" (1 row)
	// weight 68
}
