package sampler

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/aas-pinn/aas/graph"
)

// survey is points drawn to train the flow on.
type survey struct {
	shares    []float64 // of each point in a mean; their sum is 1
	rewards   []float64
	mean      float64 // of the rewards
	flattened bool
}

// survey draws n points, and finds the reward at them: some squares, tempered, over the
// points' density to the power coverage. A share of it comes from the sources instead.
// Means are over the flow's own density, or else over its mixture with uniform points.
func (l *learned) survey(n int, squares Field, coverage, anchored float64, own bool) (survey, error) {
	if err := l.draw(n, l.UniformShare); err != nil {
		return survey{}, err
	}
	l.z = graph.Resize(l.z, len(l.x), n)
	l.toCube(l.z, l.x)
	l.surveyed = graph.Resize(l.surveyed, 3, n)
	s := survey{shares: l.surveyed[0], rewards: l.surveyed[1]}
	sources := l.surveyed[2]
	for i := range s.shares {
		s.shares[i] = 1
		if own {
			s.shares[i] = l.restricted(l.logFlow[i]) / l.mixed[i]
		}
	}
	floats.Scale(1/floats.Sum(s.shares), s.shares)
	shape := func(values []float64) (mean float64, flattened bool) {
		for i, p := range l.mixed {
			values[i] *= math.Pow(p, -coverage)
		}
		return temper(values, s.shares, l.Tempering*float64(n))
	}
	if err := squares(l.x, s.rewards); err != nil {
		return s, err
	}
	s.mean, s.flattened = shape(s.rewards)
	if anchored > 0 && l.Sources(l.x, sources) == nil {
		if mean, _ := shape(sources); mean > 0 {
			floats.Scale(1-anchored, s.rewards)
			floats.AddScaled(s.rewards, anchored*s.mean/mean, sources)
		}
	}
	return s, nil
}

// findSources takes steps toward concentrated sources. In many dimensions their far tails
// are the only sign of a peak, and the network's own errors, spread over the whole
// volume, would drown them. It gives up if an equation is singular at a zero network.
func (l *learned) findSources(step func(squares Field, anchored float64) (flattened bool, err error)) {
	const mostSteps, concentrated = 300, 1e3 // a typical density above which uniform points see too little
	for range mostSteps {
		if flattened, err := step(l.Sources, 0); !flattened || err != nil {
			break
		}
	}
	if typical := stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(l.mixed)), nil); typical > concentrated {
		l.anchored = 1 - math.Log(concentrated)/math.Log(typical)
	}
}
