package train

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/domain"
)

// swarm is points that follow a power of the squared exact solution.
type swarm struct {
	domain *domain.Domain
	exact  func(x [][]float64) [][]float64
	rng    *rand.Rand
	x      [][]float64
	logs   []float64 // of the squared solution
}

// massPoints draws points in proportion to the square of the exact solution, by
// sequential Monte Carlo. They serve only to measure the error where it matters.
func massPoints(d *domain.Domain, exact func([][]float64) [][]float64, n int) [][]float64 {
	s := swarm{domain: d, exact: exact, rng: rand.New(rand.NewPCG(0, 0)), x: graph.Columns(d.Dim(), n)}
	d.Sample(domain.NewSequence(domain.Sobol, d.Dim(), domain.Seed(0, "mass")), s.x)
	s.logs = s.logSquares(s.x)
	for power, stage := 0.0, 0; power < 1 && stage < 200; stage++ {
		power += s.resample(1 - power)
		for range 4 {
			s.move(power)
		}
	}
	return s.x
}

func (s *swarm) logSquares(x [][]float64) []float64 {
	const floor = -1500 // below that of any float64
	logs := make([]float64, len(x[0]))
	for _, column := range s.exact(x) {
		for i, u := range column {
			logs[i] = math.Hypot(logs[i], u)
		}
	}
	for i, size := range logs {
		if logs[i] = floor; size > 0 && numeric.Finite(size) {
			logs[i] = 2 * math.Log(size)
		}
	}
	return logs
}

// resample raises the power by as much, up to a limit, as leaves half the points in effect.
func (s *swarm) resample(step float64) float64 {
	n, largest := len(s.logs), floats.Max(s.logs)
	weights := make([]float64, n)
	for ; ; step /= 2 {
		for i, l := range s.logs {
			weights[i] = math.Exp(step * (l - largest))
		}
		if sum := floats.Sum(weights); 2*sum*sum >= float64(n)*floats.Dot(weights, weights) {
			break
		}
	}
	total := floats.CumSum(weights, weights)[n-1]
	for _, column := range append(slices.Clone(s.x), s.logs) {
		old := slices.Clone(column)
		for i := range column {
			column[i] = old[sort.SearchFloat64s(weights, total*(float64(i)+0.5)/float64(n))]
		}
	}
	return step
}

// move is a Metropolis step along the difference of two other points.
func (s *swarm) move(power float64) {
	n := len(s.logs)
	trial, from := graph.Columns(len(s.x), n), make([]float64, n)
	for i := range n {
		a, b, reach := s.rng.IntN(n), s.rng.IntN(n), math.Pow(0.03, s.rng.Float64())
		for c, column := range s.x {
			trial[c][i] = column[i] + reach*(column[a]-column[b])
		}
		from[i] = float64(i)
	}
	trial = graph.Resize(trial, len(trial), s.domain.Keep(trial, from))
	for k, l := range s.logSquares(trial) {
		if i := int(from[k]); s.rng.ExpFloat64() > power*(s.logs[i]-l) {
			s.logs[i] = l
			for c, column := range s.x {
				column[i] = trial[c][k]
			}
		}
	}
}
