package domain

import (
	"fmt"
	"strings"
)

// Describe writes out the i'th of some points, for a message.
func (d *Domain) Describe(x [][]float64, i int) string {
	parts := make([]string, d.Dim())
	for c, name := range d.Names {
		parts[c] = fmt.Sprintf("%s = %.6g", name, x[c][i])
	}
	return strings.Join(parts, ", ")
}
