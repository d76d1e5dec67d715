package evaluate

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/models/domain"
)

// projection is points in their order along a direction.
type projection struct {
	order     []int
	positions []float64
}

// project takes fixed directions in the box scaled to the unit cube.
func project(d *domain.Domain, x [][]float64) []projection {
	all := make([]projection, 16)
	rng := rand.New(rand.NewPCG(0, 0))
	for k := range all {
		p := projection{make([]int, len(x[0])), make([]float64, len(x[0]))}
		length := 0.0
		for c, column := range x {
			component := rng.NormFloat64()
			floats.AddScaled(p.positions, component/(d.Max[c]-d.Min[c]), column)
			length = math.Hypot(length, component)
		}
		floats.Scale(1/length, p.positions)
		floats.Argsort(p.positions, p.order)
		all[k] = p
	}
	return all
}

// wasserstein returns the sliced 1-Wasserstein distance from the points with these masses to the same points with equal ones.
func wasserstein(projections []projection, masses []float64) (distance float64) {
	total := floats.Sum(masses)
	equal := 1 / float64(len(masses))
	for _, p := range projections {
		excess := 0.0
		for k, i := range p.order[:len(masses)-1] {
			excess += masses[i]/total - equal
			distance += math.Abs(excess) * (p.positions[k+1] - p.positions[k])
		}
	}
	return distance / float64(len(projections))
}
