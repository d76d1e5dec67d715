package evaluate

import (
	"math"
	"slices"

	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/pde"
)

// unresolvedGrowth returns the mean square error of an unknown that an instability finer than the cells
// could make of the leftovers. At each place it follows, through time,
//
//	e′ = (g - d)·e + |leftover|
//
// where g is the rate at which the reaction makes e grow, and d that at which e leaves
// its cell. What would be there without any growth is part of unresolved already.
func (s *splineSystem) unresolvedGrowth(unknown int, left, weights []float64) (square float64) {
	d := s.Domain
	set := s.sets[0]
	equation := s.Governing()[unknown]
	if !d.HasTime() || d.HasFamily() || s.RunsBackward() || equation >= len(set.terms) {
		return 0
	}
	times, n := set.x[d.Space()], len(weights)
	places := slices.IndexFunc(times, func(t float64) bool { return t != times[0] }) // they repeat at each time
	if places < 0 || n%places != 0 {
		return 0
	}
	limit := s.amplitude(unknown)
	scale := s.outputScales()[unknown]
	for place := range places {
		var grown, calm, lineWeight float64
		for i := place; i < n; i += places {
			lineWeight += set.weights[i]
		}
		for i := place; i < n; i += places {
			duration := d.Width(d.Space()) * set.weights[i] / lineWeight
			rate, inertia := s.growthRate(set.terms[equation], unknown, set.x, i)
			push := duration * math.Abs(left[equation*n+i]/set.factor(equation, i)/inertia)
			if !numeric.Finite(rate) || !numeric.Finite(push) {
				continue
			}
			grown = min(limit, (grown+push)*math.Exp(rate*duration))
			calm = min(limit, (calm+push)*math.Exp(min(rate, 0)*duration))
			square += weights[i] * (grown - calm) * (grown - calm) * scale * scale
		}
	}
	return square
}

// growthRate returns g - d at a point, and the coefficient of the unknown's rate of change, which may be zero.
func (s *splineSystem) growthRate(term pde.Linearized, unknown int, x [][]float64, i int) (rate, inertia float64) {
	space := s.Domain.Space()
	var reaction, transport float64
	for k, d := range term.Derivatives {
		coefficient := term.Coefficients[k][i]
		switch {
		case d.Unknown != unknown:
		case d.IsValue():
			reaction = coefficient
		case d.Orders[space] == 1 && d.Order(space) == 0:
			inertia = coefficient
		case d.Orders[space] > 0: // not of the first order in time
			return math.NaN(), 0
		default:
			for c, order := range d.Orders[:space] {
				for range order {
					coefficient /= s.mesh.widthAt(c, x[c][i])
				}
			}
			transport += math.Abs(coefficient)
		}
	}
	return -reaction/inertia - transport/math.Abs(inertia), inertia
}
