package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/models/pde"
)

// conditionWeight is the weight of a condition against an equation, once both
// are in units of the solution. An error on the boundary spreads undamped, while
// most of an equation's residual oscillates and barely moves the solution. With
// more dimensions the boundary recedes from where a solution has its features.
func conditionWeight(dim int) float64 { return 40 / math.Pow(float64(max(dim, 2)), 2) }

// weighTerms sets the factor on each residual, from its size, its trust, the config's weight and the weighting's.
func (t *Trainer) weighTerms() {
	for k, b := range t.loss.blocks {
		for i, size := range t.Scaling.Size[k] {
			switch {
			case t.options.Scaling == "none":
				size = 1
			case b.IsCondition():
				size /= math.Sqrt(conditionWeight(t.Model.Domain.Dim()))
			}
			b.scales[i] = math.Sqrt(b.weight*b.trust[i]) / size
			b.factors[i] = math.Sqrt(b.adapted[i]) * b.scales[i]
		}
	}
}

// discountNoise weighs observations by one over the variance of their noise:
//
//	trust = min(1, level/variance),  level = max(physics, largest variance/1000)
//
// where physics is the loss of the equations and conditions. Bending to the noise
// costs the physics less than the variance, so the trust falls until the bending
// is gone, however long the run trains. A weight in the config stands.
func (t *Trainer) discountNoise(observed *block) {
	const leastTrust = 1e-3 // any less, and the parameters are slow to follow the observations
	if _, set := t.options.Weights.Get(observed.Key); set || t.options.Scaling == "none" {
		return
	}
	t.loss.run(t.Weights, nil, (*block).valuesBatch)
	variances := make([]float64, len(observed.Terms))
	for i, residuals := range observed.residuals {
		// A misfit that neighbours share is a sign that what they do not share is no noise either.
		m := observed.Misfit(i, observed.points, residuals)
		size := t.Scaling.Size[slices.Index(t.loss.blocks, observed)][i]
		variances[i] = max(0, m.Scattered-m.Shared) / (size * size)
	}
	physics := 0.0
	for _, b := range t.loss.blocks {
		if b != observed {
			physics += b.total()
		}
	}
	level := max(physics, leastTrust*floats.Max(variances))
	for i, variance := range variances {
		observed.trust[i] = 1
		if variance > level {
			observed.trust[i] = level / variance
		}
	}
	t.weighTerms()
}

// fade lowers the weights of points near a singularity, where no network can make the residual small:
// those of the equations with the square of the distance, and those of the conditions with the distance.
func (t *Trainer) fade(b *pde.Block, x [][]float64, weights []float64) {
	const reach = 0.2
	if !t.horizon.Aided || b.Kind == pde.Observed {
		return
	}
	for _, s := range t.Scaling.Singularities {
		for i := range weights {
			nearness := s.Nearness(t.Model.Domain, x, i, reach)
			weights[i] *= nearness
			if b.Kind == pde.Interior {
				weights[i] *= nearness
			}
		}
	}
}
