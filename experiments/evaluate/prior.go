package evaluate

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/models/pde"
)

// Where observations stand in for conditions, many solutions fit them. The error
// is then that of a Gaussian process: the solution's third derivatives are taken
// for white noise, of the strength that gives a few waves across the domain.

// rowNoise is the noise of a row of the observations or of the prior, beside rows of
// the equations whose squares add up to about 1. So the equations are nearly exact.
const rowNoise = 3e-4

// observedRows returns the rows of the observations, or nil if there are none. They count by one
// over the variance of their noise, and if they are to join the equations, have at most rowNoise.
func (e *estimator) observedRows() *rowSet {
	b, in := e.observations()
	if b == nil {
		return nil
	}
	residuals := e.run(e.residuals[b], in)
	noises, sizes := make([]float64, len(b.Terms)), slices.Clone(e.sizes[b])
	for t := range noises {
		m := b.Misfit(t, in, residuals[t])
		noises[t] = math.Sqrt(max(0, m.Scattered-m.Shared)) / sizes[t]
	}
	const exact, widest = 1e-4, 1e-2 // a noise that is none; the least ratio of two noises
	noisiest := floats.Max(noises)
	for t, noise := range noises {
		sizes[t] *= max(noise, exact, widest*noisiest) / max(noisiest, exact)
	}
	points := evenly(in)
	noise, weight := noisiest*math.Sqrt(points.weights[0]), 1.0
	if e.NeedsData() && noise > rowNoise {
		noise, weight = rowNoise, rowNoise*rowNoise/(noise*noise)
	}
	set := e.weighted(b, points, weight, sizes)
	set.noise = noise
	return &set
}

// addData adds the observations and the prior.
func (s *splineSystem) addData() {
	const wavenumber = 2 * math.Pi // on the box scaled to [-1, 1]
	s.add(*s.observedRows())
	d, roughness := s.Domain, s.Roughness()
	var sizes []float64
	for j := range s.Unknowns {
		for c := range d.Dim() {
			sizes = append(sizes, s.amplitude(j)*math.Pow(2/d.Width(c), pde.RoughOrder)*math.Pow(wavenumber, pde.RoughOrder-float64(d.Dim())/2))
		}
	}
	prior := s.weighted(roughness, s.interior, rowNoise*rowNoise, sizes)
	prior.noise = rowNoise
	s.add(prior)
}

// posteriorVariance returns the mean square by which each unknown follows random draws of the noise and of the prior.
func (s *splineSystem) posteriorVariance(weights []float64) []float64 {
	const draws = 3
	rng, variances := rand.New(rand.NewPCG(0, 0)), make([]float64, len(s.Unknowns))
	for range draws {
		b := normals(s.Rows, rng)
		for _, set := range s.sets {
			floats.Scale(set.noise, b[set.first:][:set.count()])
		}
		x, _ := s.Solve(b, settled)
		for j, change := range s.split(s.times(s.values, x)) {
			variances[j] += meanSquare(withoutFreedom(s.Problem, j, s.interior, change), weights) / draws
		}
	}
	return variances
}
