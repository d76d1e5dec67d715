package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/pde"
)

// MatchFrequencies raises the frequencies of the first layer's neurons from one on, along each coordinate
// in which the residual oscillates faster than they do. Those neurons must not yet bear on the solution much.
func (t *Trainer) MatchFrequencies(first int) {
	const share = 0.6 // of the wavenumber, as the most that a neuron gets
	for c, wavenumber := range t.wavenumbers() {
		t.Model.Quicken(t.Weights, c, first, share*wavenumber)
	}
	copy(t.good, t.Weights)
}

// wavenumbers returns, for each coordinate scaled to [-1, 1], the largest |∂r|/|r| among the equations and
// initial conditions. A residual that is small, or that lies in a small part of the domain, does not count.
func (t *Trainer) wavenumbers() []float64 {
	const points, step, leastSize, leastFill = 1024, 1e-4, 0.1, 0.1
	d := t.Model.Domain
	executor := t.Executor(graph.Float64)
	wavenumbers := make([]float64, d.Dim())
	for _, b := range t.loss.blocks {
		if b.Kind != pde.Interior && b.Kind != pde.Initial {
			continue
		}
		in := b.Draw(0, points)
		residuals := pde.Evaluate(executor, b.values, t.Weights, in)
		for c := range wavenumbers {
			if b.Kind == pde.Initial && c == d.Space() {
				continue
			}
			moved := make([][]float64, len(in))
			for k := range moved {
				moved[k] = slices.Clone(in[k])
			}
			floats.AddConst(step*d.Width(c)/2, moved[c])
			b.TakeOver(moved)
			for term, changes := range pde.Evaluate(executor, b.values, t.Weights, moved) {
				r := residuals[term]
				size := numeric.RMS(r)
				fill := math.Pow(size*size/numeric.RMS(floats.MulTo(make([]float64, points), r, r)), 2)
				floats.Sub(changes, r)
				if b.factors[term]*size > leastSize && fill > leastFill {
					// The mean size, since one pair of points across a jump would rule the mean square.
					wavenumbers[c] = max(wavenumbers[c], orZero(floats.Norm(changes, 1)/floats.Norm(r, 1)/step))
				}
			}
		}
	}
	return wavenumbers
}

func orZero(x float64) float64 {
	if !numeric.Finite(x) {
		return 0
	}
	return x
}
