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
// for white noise, of the strength that gives a few waves across the domain. It
// is as much weaker as noisy observations allow.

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
	noises := make([]float64, len(b.Terms))
	sizes := slices.Clone(e.sizes[b])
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
	noise := noisiest * math.Sqrt(points.weights[0])
	weight := 1.0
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
			derivative := s.amplitude(j) / s.smoothingOf(j) * math.Pow(2/d.Width(c), pde.RoughOrder)
			sizes = append(sizes, derivative*math.Pow(wavenumber, pde.RoughOrder-float64(d.Dim())/2))
		}
	}
	prior := s.weighted(roughness, s.interior, rowNoise*rowNoise, sizes)
	prior.noise = rowNoise
	s.add(prior)
}

// smoothing is the factors by which the prior is stronger than usual.
type smoothing struct{ fields, observed float64 }

func (e *estimator) smoothingOf(unknown int) float64 {
	b, _ := e.observations()
	if slices.ContainsFunc(b.Terms, func(t pde.Term) bool { return t.Observes == unknown }) {
		return max(1, e.smoothing.observed)
	}
	return max(1, e.smoothing.fields)
}

// smoothestSystem returns the system whose prior best predicts noisy observations.
func (e *estimator) smoothestSystem(on *space, replaced pde.Correction) *splineSystem {
	const growth, strongest, clearly = 6, 2000, 1
	e.smoothing = smoothing{1, 1}
	best := e.newSplineSystem(on)
	if best == nil {
		return best
	}
	least := best.risk(replaced)
	for _, factor := range []*float64{&e.smoothing.fields, &e.smoothing.observed} {
		for *factor*growth < strongest {
			*factor *= growth
			next, risk := e.newSplineSystem(on), math.Inf(1)
			if next != nil {
				risk = next.risk(replaced)
				best.Operations += next.Operations + next.operationsToMake()
				next.Operations = best.Operations
			}
			if !(risk < least-clearly) {
				*factor /= growth
				break
			}
			best, least = next, risk
		}
	}
	return best
}

// observedSet returns the rows of the observations, or nil if they are no part of the system.
func (s *splineSystem) observedSet() *rowSet {
	for i, set := range s.sets {
		if set.block != nil && set.block.Kind == pde.Observed {
			return &s.sets[i]
		}
	}
	return nil
}

// risk returns Schwarz's criterion: the squared misfit over the variance of the noise, plus ln n for each
// degree of freedom. Their number is the trace of the map from observations to fit, found with random vectors.
func (s *splineSystem) risk(replaced pde.Correction) float64 {
	const draws = 4
	observed := s.observedSet()
	rng := rand.New(rand.NewPCG(0, 0))
	own := func(rows []float64) []float64 { return rows[observed.first:][:observed.count()] }
	_, left := s.solveAnew(s.rightSide(s.sources()[0]), replaced)
	misfit := floats.Dot(own(left), own(left)) / (observed.noise * observed.noise)
	freedoms := 0.0
	for range draws {
		b := make([]float64, s.Rows)
		copy(own(b), normals(observed.count(), rng))
		_, left := s.Solve(b, settled)
		freedoms += (floats.Dot(own(b), own(b)) - floats.Dot(own(b), own(left))) / draws
	}
	return misfit + math.Log(float64(observed.count()))*freedoms
}

// posteriorVariance returns the mean square by which each unknown follows random draws of the noise and of the prior.
func (s *splineSystem) posteriorVariance(weights []float64) []float64 {
	const draws = 3
	rng := rand.New(rand.NewPCG(0, 0))
	variances := make([]float64, len(s.Unknowns))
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
