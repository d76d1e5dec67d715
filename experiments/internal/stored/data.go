package stored

import (
	"math"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/pde"
)

// ReadValues reads observations or a reference: a column for each coordinate, then one, or nil, for each unknown.
func ReadValues(c *config.Config, file input.Data, p *pde.Problem) ([][]float64, error) {
	data, err := c.ReadFile(file.Text)
	if err != nil {
		return nil, err
	}
	d := p.Domain
	t, err := table.Query{Required: d.Names, Optional: p.Shown, Headings: file.Columns}.Parse(file.Value, data)
	if err != nil {
		return nil, err
	}
	columns := slices.Clone(t.Columns[:d.Dim()])
	values := false
	for _, name := range p.Shown {
		column := t.Column(name)
		if !slices.ContainsFunc(column, func(v float64) bool { return !math.IsNaN(v) }) {
			column = nil
		}
		columns = append(columns, column)
		values = values || column != nil
	}
	if !values {
		return nil, file.Errorf("%s has no values of %s", file.Value, strings.Join(p.Shown, " or "))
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

// Files returns the readers of a config's data. Without observe, the observations are left out.
func Files(c *config.Config, observe bool) pde.Files {
	f := pde.Files{Table: func(file input.Data) ([]string, [][]float64, error) {
		data, err := c.ReadFile(file.Text)
		if err != nil {
			return nil, nil, err
		}
		t, err := table.Query{Headings: file.Columns}.Parse(file.Value, data)
		return t.Names, t.Columns, err
	}}
	if observe {
		f.Observations = func(p *pde.Problem) ([][]float64, error) { return ReadValues(c, c.Problem.Observations, p) }
	}
	return f
}
