package evaluate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/pde"
)

// Relax is Relinearize for a steady problem that is too far off for Newton's method. It takes an implicit
// step in pseudo-time instead, which leads to a stable solution from afar:
//
//	(𝓛′ + inertia)·e = -r
//
// An inertia of 1 is as strong as the equation's response to a smooth change.
func (e *Estimator) Relax(s Solution, inertia float64) *Estimate {
	at := e.begin(s)
	at.inertia = inertia
	if s.Correction.Axes() == nil {
		return at.summarize(at.bySplines(at.spaceOn(at.firstSpace().mesh(), highDegree), nil))
	}
	return at.summarize(at.bySplines(newSpace(s.Correction.Axes(), s.Problem), slices.Clone(s.Correction)))
}

// addInertia adds it to each equation that diffuses an unknown, with the sign that makes that diffusion run forward.
func (e *estimator) addInertia(equations rows) {
	dim, terms := e.Domain.Dim(), equations.terms
	for j, t := range e.Governing() {
		if t >= len(terms) {
			continue
		}
		term, sign := &terms[t], 0.0
		for k, d := range term.Derivatives {
			if order := d.Order(dim); d.Unknown == j && order > 0 && order%2 == 0 && slices.Max(d.Orders) == order {
				sign += math.Pow(-1, float64(order/2)) * floats.Sum(term.Coefficients[k])
			}
		}
		coefficient := float64(cmp.Compare(sign, 0)) * e.inertia * e.sizes[e.Interior()][t] / e.amplitude(j)
		byRegion := graph.Columns(len(e.Domain.Regions), len(term.Residual))
		for i := range term.Residual {
			byRegion[e.Domain.RegionAt(equations.x, i)][i] = coefficient
		}
		for r := range byRegion {
			term.Derivatives = append(slices.Clip(term.Derivatives), pde.Derivative{Unknown: j, Region: r, Orders: make([]int, dim)})
		}
		term.Coefficients = slices.Concat(term.Coefficients, byRegion)
	}
}
