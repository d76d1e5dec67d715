// Package table reads and writes named columns of numbers.
package table

import "slices"

// Table is named columns of equal length.
type Table struct {
	Names   []string
	Columns [][]float64
}

// Rows returns the length of the columns.
func (t Table) Rows() int {
	if len(t.Columns) == 0 {
		return 0
	}
	return len(t.Columns[0])
}

// Column returns the column with that name, or nil.
func (t Table) Column(name string) []float64 {
	if i := slices.Index(t.Names, name); i >= 0 {
		return t.Columns[i]
	}
	return nil
}
