package lists

import (
	"fmt"
	"testing"
)

func TestOrderIsKept(t *testing.T) {
	items := []int{5, 2, 3, 4}
	isOdd := func(n int) bool { return n%2 == 1 }
	got := fmt.Sprint(Map(items, isOdd), Filter(items, isOdd), GroupBy(items, isOdd), Distinct(items, isOdd), items)
	if want := "[true false true false] [5 3] [[5 3] [2 4]] [true false] [5 2 3 4]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
