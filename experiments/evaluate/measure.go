package evaluate

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/pde"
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
		name = "grid"
		m = Measure{Grid: 4096 >> (4 * (d.Dim() - 1))}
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
			column[i] = low + u*(high-low)
			if m.Normal > 0 {
				column[i] = distuv.Normal{Mu: (low + high) / 2, Sigma: m.Normal}.Quantile(u)
			}
		}
	}
	x = graph.Resize(x, len(x), d.Keep(x))
	if len(x[0]) == 0 {
		return nil, name.Errorf("no point of the measure %s lies in the domain", name.Value)
	}
	return x, nil
}

// Errors compare the solution with the truth on one set of points. Of several
// unknowns they give the mean MSE, the worst relative errors and the largest error.
type Errors struct {
	MSE   float64 `json:"mse"`
	RelL2 float64 `json:"rel_l2"`
	// RelVariation is relative to the truth's variation about its mean, as an estimate is.
	RelVariation float64 `json:"rel_variation,omitempty"`
	Max          float64 `json:"max"`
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
	even      [][]float64 // the values on even points of the domain, if the points are not such
}

// exactTruths returns the exact solution on the measures. Without any, it is taken on
// even points and, beyond two dimensions, where its mass lies: first, if a peak holds that.
func exactTruths(p *pde.Problem, exact func([][]float64) [][]float64, measures input.Map[Measure]) (truths []truth, err error) {
	const massPoints = 4096
	d, chosen := p.Domain, len(measures) > 0
	known := false
	for j := range p.Shown {
		known = known || p.HasExact(j)
	}
	switch {
	case !known && chosen:
		return nil, measures[0].Key.Errorf("measures need the solution under exact")
	case !known:
		return nil, nil
	case !chosen:
		measures = defaultMeasure(d)
	}
	x := graph.Columns(d.Dim(), massPoints)
	d.Sample(domain.NewSequence(domain.Sobol, d.Dim(), domain.Seed(0, "mass")), x)
	even := exact(x)
	for _, e := range measures {
		x, err := e.Value.points(e.Key, d)
		if err != nil {
			return nil, err
		}
		truths = append(truths, truth{e.Key.Value, x, exact(x), even})
	}
	if chosen || d.Dim() <= 2 {
		return truths, nil
	}
	mass := massOf(exact, x)
	mean := stat.Mean(mass(x), nil)
	x = followMass(d, mass, x).x
	truths = append(truths, truth{"mass of u²", x, exact(x), even})
	if concentrated(d, mean, floats.Max(mass(x))) {
		slices.Reverse(truths)
	}
	return truths, nil
}

// during returns the truth on a range of the last coordinate.
func (t truth) during(start, end float64) truth {
	var points []int
	for i, time := range t.x[len(t.x)-1] {
		if time >= start && time <= end {
			points = append(points, i)
		}
	}
	part := truth{name: t.name, x: graph.Pick(t.x, points), values: make([][]float64, len(t.values))}
	for j, known := range t.values {
		if known != nil {
			part.values[j] = graph.Pick([][]float64{known}, points)[0]
		}
	}
	return part
}

// compare passes over the points where the truth is not finite. An unknown that is zero
// everywhere takes the size of the others for its relative error, and a constant its own.
func (t truth) compare(p *pde.Problem, pieces pde.Pieces, computed [][]float64) (e Errors) {
	const rounding = 1e-24 // of a square
	var misses, norms, variations []float64
	count := 0
	for j, known := range t.values {
		if known == nil {
			continue
		}
		differences := WithoutFreedom(p, pieces, j, t.x, floats.SubTo(make([]float64, len(known)), computed[j], known))
		mean := finiteMean(known)
		if t.even != nil {
			mean = finiteMean(t.even[j])
		}
		var miss, norm, variation float64
		for i, want := range known {
			if numeric.Finite(want) {
				miss += differences[i] * differences[i]
				norm += want * want
				variation += (want - mean) * (want - mean)
				e.Max = max(e.Max, math.Abs(differences[i]))
				count++
			}
		}
		misses = append(misses, miss)
		norms = append(norms, norm)
		variations = append(variations, variation)
	}
	e.MSE = floats.Sum(misses) / float64(count)
	for j, miss := range misses {
		norm := cmp.Or(norms[j], slices.Max(norms), float64(count))
		variation := variations[j]
		if variation <= rounding*norm {
			variation = norm
		}
		e.RelL2 = max(e.RelL2, math.Sqrt(miss/norm))
		e.RelVariation = max(e.RelVariation, math.Sqrt(miss/variation))
	}
	return e
}

func finiteMean(values []float64) float64 {
	return stat.Mean(slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !numeric.Finite(v) }), nil)
}
