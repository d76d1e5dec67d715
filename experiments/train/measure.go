package train

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
)

// maxMeasured limits the points of a measure.
const maxMeasured = 1 << 22

// Measure is a set of points on which the error is measured.
type Measure struct {
	Grid   int       `yaml:"grid,omitempty" min:"2" max:"4096" doc:"Points along each coordinate of a grid that includes the edges."`
	Points int       `yaml:"points,omitempty" min:"1" max:"4194304" doc:"Number of quasi-random points, in place of a grid."`
	Range  []float64 `yaml:"range,omitempty" doc:"Lower and upper bound of every coordinate. By default, the whole domain."`
	Normal float64   `yaml:"normal,omitempty" above:"0" doc:"Standard deviation of normally distributed points about the centre of the range."`
}

// Validate refuses settings that do not go together.
func (m Measure) Validate() error {
	switch {
	case (m.Grid > 0) == (m.Points > 0):
		return errors.New("a measure needs either grid or points")
	case m.Grid > 0 && m.Normal > 0:
		return errors.New("normal goes with points, not with grid")
	case m.Range != nil && (len(m.Range) != 2 || m.Range[0] >= m.Range[1]):
		return errors.New("range must be a lower and then an upper bound")
	}
	return nil
}

func defaultMeasure(d *domain.Domain) input.Map[Measure] {
	name, m := "uniform", Measure{Points: 1 << 15}
	if d.Dim() <= 2 {
		name, m = "grid", Measure{Grid: 4096 >> (4 * (d.Dim() - 1))}
	}
	return input.Map[Measure]{{Key: input.Text{Value: name}, Value: m}}
}

// points returns those of the measure that lie in the domain.
func (m Measure) points(name input.Text, d *domain.Domain) ([][]float64, error) {
	if math.Pow(float64(m.Grid), float64(d.Dim())) > maxMeasured {
		return nil, name.Errorf("a grid of %d^%d points is over the limit of %d; use points", m.Grid, d.Dim(), maxMeasured)
	}
	x := graph.Columns(d.Dim(), m.Points)
	if m.Grid > 0 {
		x = d.Grid(m.Grid)
	} else {
		domain.NewSequence(domain.Sobol, d.Dim(), domain.Seed(0, "measure")).Next(x)
	}
	for c, column := range x {
		low, high := d.Min[c], d.Max[c]
		if m.Range != nil {
			low, high = m.Range[0], m.Range[1]
		}
		for i, u := range column {
			if m.Grid > 0 {
				u = (u - d.Min[c]) / (d.Max[c] - d.Min[c])
			}
			if column[i] = low + u*(high-low); m.Normal > 0 {
				column[i] = distuv.Normal{Mu: (low + high) / 2, Sigma: m.Normal}.Quantile(u)
			}
		}
	}
	if x = graph.Resize(x, len(x), d.Keep(x)); len(x[0]) == 0 {
		return nil, name.Errorf("no point of the measure %s lies in the domain", name.Value)
	}
	return x, nil
}

// Errors compare the solution with the truth on one set of points. Of several
// unknowns they give the mean MSE, the worst relative error and the largest error.
type Errors struct {
	MSE   float64 `json:"mse"`
	RelL2 float64 `json:"rel_l2"`
	Max   float64 `json:"max"`
}

// Measured is the errors on a named set of points.
type Measured struct {
	Name string `json:"name"`
	Errors
}

// truth is known values at some points: a column, or nil, for each unknown.
type truth struct {
	name      string
	x, values [][]float64
}

// compare passes over the points where the truth is not finite. An unknown
// that is zero everywhere takes the size of the others for its relative error.
func compare(computed, known [][]float64) (e Errors) {
	var misses, norms []float64
	count := 0
	for j, column := range known {
		var miss, norm float64
		for i, want := range column {
			if d := computed[j][i] - want; numeric.Finite(want) {
				miss, norm, count, e.Max = miss+d*d, norm+want*want, count+1, max(e.Max, math.Abs(d))
			}
		}
		misses, norms = append(misses, miss), append(norms, norm)
	}
	e.MSE = floats.Sum(misses) / float64(count)
	for j, norm := range norms {
		if norm == 0 {
			norm = slices.Max(norms)
		}
		e.RelL2 = max(e.RelL2, math.Sqrt(misses[j]/norm))
	}
	return e
}
