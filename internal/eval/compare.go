package eval

import (
	"fmt"
	"slices"
)

// table is a result, held by column because columns are matched by content and not by name or place.
type table struct {
	rows    int
	columns [][]cell
}

// reference is the rows that an answer must have.
type reference struct {
	table
	keys []int // columns whose order must be kept
}

const (
	// maxPairings bounds the search for which column is which. Only columns with the same values use more than one.
	maxPairings = 2000
	// maxStrays bounds the rows that are matched one by one after rounding has sorted them differently.
	maxStrays = 1000
)

// difference says how got falls short, or is empty if it has the reference's rows.
func (want reference) difference(got table, extraColumns bool) string {
	extra := len(got.columns) - len(want.columns)
	switch {
	case got.rows != want.rows:
		return fmt.Sprintf("rows: %d, expected %d", got.rows, want.rows)
	case extra < 0:
		return fmt.Sprintf("columns: %d, expected %d", len(got.columns), len(want.columns))
	case !want.within(got):
		if (reference{table: want.table}).within(got) {
			return "the right rows in another order"
		}
		return "different values"
	case extra > 0 && !extraColumns:
		return "the right rows with more columns, which --extra-columns accepts"
	}
	return ""
}

// within reports whether some of got's columns, in some order, make the reference's rows.
func (want reference) within(got table) bool {
	choices := make([][]int, len(want.columns))
	for i, column := range want.columns {
		for j, other := range got.columns {
			inOrder := slices.EqualFunc(other, column, cell.equal)
			if inOrder || !slices.Contains(want.keys, i) && sameRows([][]cell{other}, [][]cell{column}) {
				choices[i] = append(choices[i], j)
			}
		}
	}
	budget := maxPairings
	var extend func(taken []int, picked [][]cell) bool
	extend = func(taken []int, picked [][]cell) bool {
		n := len(taken)
		if n == len(choices) {
			return true
		}
		for _, j := range choices[n] {
			if budget == 0 || slices.Contains(taken, j) {
				continue
			}
			budget--
			if next := append(picked, got.columns[j]); sameRows(next, want.columns[:n+1]) && extend(append(taken, j), next) {
				return true
			}
		}
		return false
	}
	return extend(nil, nil)
}

// sameRows compares two equally shaped sets of columns as multisets of rows.
func sameRows(a, b [][]cell) bool {
	equal := func(i, j int) bool {
		for c := range a {
			if !a[c][i].equal(b[c][j]) {
				return false
			}
		}
		return true
	}
	var strayA, strayB []int
	by := fractionsLast(a, b)
	orderB := sortedRows(b, by)
	for k, i := range sortedRows(a, by) {
		if !equal(i, orderB[k]) {
			strayA, strayB = append(strayA, i), append(strayB, orderB[k])
		}
	}
	if len(strayA) > maxStrays {
		return false
	}
	for _, i := range strayA {
		k := slices.IndexFunc(strayB, func(j int) bool { return equal(i, j) })
		if k < 0 {
			return false
		}
		strayB = slices.Delete(strayB, k, k+1)
	}
	return true
}

// fractionsLast orders the columns for sorting, since rounding can change the order of those with fractions.
func fractionsLast(a, b [][]cell) []int {
	var exact, inexact []int
	fraction := func(c cell) bool { return c.places > 0 }
	for c := range a {
		if slices.ContainsFunc(a[c], fraction) || slices.ContainsFunc(b[c], fraction) {
			inexact = append(inexact, c)
		} else {
			exact = append(exact, c)
		}
	}
	return append(exact, inexact...)
}

func sortedRows(columns [][]cell, by []int) []int {
	order := indexes(len(columns[0]))
	slices.SortFunc(order, func(i, j int) int {
		for _, c := range by {
			if sign := columns[c][i].compare(columns[c][j]); sign != 0 {
				return sign
			}
		}
		return 0
	})
	return order
}

func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
