// Package lists has the functions on slices that package slices lacks. None changes its argument.
package lists

import "slices"

// Map returns f of each item.
func Map[From, To any](items []From, f func(From) To) []To {
	mapped := make([]To, len(items))
	for i, item := range items {
		mapped[i] = f(item)
	}
	return mapped
}

// Filter returns the items to keep.
func Filter[E any](items []E, keep func(E) bool) []E {
	return slices.DeleteFunc(slices.Clone(items), func(item E) bool { return !keep(item) })
}

// GroupBy splits items by key, in the order in which the keys first occur.
func GroupBy[E any, K comparable](items []E, key func(E) K) (groups [][]E) {
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := index[k]; !seen {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// Distinct returns the keys of the items, in the order in which they first occur.
func Distinct[E any, K comparable](items []E, key func(E) K) []K {
	return Map(GroupBy(items, key), func(same []E) K { return key(same[0]) })
}
