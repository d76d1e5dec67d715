package experiments

import (
	"math"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/pde"
)

// readValues reads observations or a reference: a column for each coordinate, then one, or nil, for each unknown.
func readValues(c *config.Config, file input.Text, p *pde.Problem) ([][]float64, error) {
	data, err := c.ReadFile(file)
	if err != nil {
		return nil, err
	}
	d := p.Domain
	t, err := table.Parse(file.Value, data, d.Names, p.Unknowns)
	if err != nil {
		return nil, err
	}
	columns, values := slices.Clone(t.Columns[:d.Dim()]), false
	for _, name := range p.Unknowns {
		column := t.Column(name)
		if !slices.ContainsFunc(column, func(v float64) bool { return !math.IsNaN(v) }) {
			column = nil
		}
		columns, values = append(columns, column), values || column != nil
	}
	if !values {
		return nil, file.Errorf("%s has no values of %s", file.Value, strings.Join(p.Unknowns, " or "))
	}
	for c, name := range d.Names {
		margin := 0.01 * (d.Max[c] - d.Min[c]) // for rounding in the file
		if i := slices.IndexFunc(columns[c], func(x float64) bool { return x < d.Min[c]-margin || x > d.Max[c]+margin }); i >= 0 {
			return nil, file.Errorf("data row %d of %s has %s = %g, outside [%g, %g]; are its units those of the problem?",
				i+1, file.Value, name, columns[c][i], d.Min[c], d.Max[c])
		}
	}
	return columns, nil
}
