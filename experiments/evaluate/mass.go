package evaluate

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/domain"
)

// massOf returns a function for the square of a solution's distance from its
// background, which is its median on some even points. Unknowns without values are passed over.
func massOf(values func(x [][]float64) [][]float64, even [][]float64) func(x [][]float64) []float64 {
	var backgrounds []float64
	for _, column := range values(even) {
		background := 0.0
		if column != nil {
			background = slices.Sorted(slices.Values(column))[len(column)/2]
		}
		backgrounds = append(backgrounds, background)
	}
	return func(x [][]float64) []float64 {
		squares := make([]float64, len(x[0]))
		for j, column := range values(x) {
			for i, u := range column {
				if square := (u - backgrounds[j]) * (u - backgrounds[j]); numeric.Finite(square) {
					squares[i] += square
				}
			}
		}
		return squares
	}
}

// concentrated tells whether a peak holds a solution's mass, given that mass's mean and its largest value.
// Up to two space dimensions, even points see any peak well enough.
func concentrated(d *domain.Domain, mean, largest float64) bool {
	const share = 0.02
	return d.Space() > 2 && mean < share*largest
}

// swarm is points that follow a power of a mass.
type swarm struct {
	domain *domain.Domain
	mass   func(x [][]float64) []float64
	rng    *rand.Rand
	x      [][]float64
	logs   []float64 // of the mass
}

// followMass moves points until they lie in proportion to a mass, by sequential Monte Carlo.
func followMass(d *domain.Domain, mass func([][]float64) []float64, x [][]float64) *swarm {
	const mostStages, moves = 200, 4
	s := &swarm{domain: d, mass: mass, rng: rand.New(rand.NewPCG(0, 0)), x: x}
	s.logs = s.logMass(s.x)
	for power, stage := 0.0, 0; power < 1 && stage < mostStages; stage++ {
		power += s.resample(1 - power)
		for range moves {
			s.move(power)
		}
	}
	return s
}

// followPeak is followMass for a network's solution, which has some mass of ripples at even points. In tens of dimensions
// those fill so much volume that they outweigh any peak. They are then passed over, unless that cuts off most of the peak too.
func followPeak(d *domain.Domain, mass func([][]float64) []float64, x [][]float64, ripples float64) *swarm {
	const manyDimensions, aboveRipples, aboveCut = 16, 25, 9 // the last two are ratios of squares
	if d.Space() <= manyDimensions {
		return followMass(d, mass, x)
	}
	cut := aboveRipples * ripples
	peak := followMass(d, func(x [][]float64) []float64 {
		squares := mass(x)
		for i, square := range squares {
			squares[i] = max(0, square-cut)
		}
		return squares
	}, graph.Clone(x))
	peak.settle()
	if peak.medianMass() > aboveCut*cut {
		return peak
	}
	return followMass(d, mass, x)
}

// settle lets the points forget where they started.
func (s *swarm) settle() {
	dim := len(s.x)
	for range max(3*dim, dim*dim/4) {
		s.move(1)
	}
}

func (s *swarm) medianMass() float64 {
	return math.Exp(slices.Sorted(slices.Values(s.logs))[len(s.logs)/2])
}

// trail lets the points settle, and then returns them at that many later times.
func (s *swarm) trail(times int) [][]float64 {
	const movesBetween = 4
	s.settle()
	all := make([][]float64, len(s.x))
	for range times {
		for range movesBetween {
			s.move(1)
		}
		for c, column := range s.x {
			all[c] = append(all[c], column...)
		}
	}
	return all
}

func (s *swarm) logMass(x [][]float64) []float64 {
	const floor = -1500 // below that of any float64
	logs := s.mass(x)
	for i, mass := range logs {
		logs[i] = max(math.Log(mass), floor)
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
	columns := append(slices.Clone(s.x), s.logs)
	for c, picked := range graph.Pick(columns, numeric.Resample(weights, n, 0.5)) {
		copy(columns[c], picked)
	}
	return step
}

// move is a Metropolis step along the difference of two other points.
func (s *swarm) move(power float64) {
	n := len(s.logs)
	trial := graph.Columns(len(s.x), n)
	from := make([]float64, n)
	for i := range n {
		a := s.rng.IntN(n)
		b := s.rng.IntN(n)
		reach := math.Pow(0.03, s.rng.Float64())
		for c, column := range s.x {
			trial[c][i] = column[i] + reach*(column[a]-column[b])
		}
		from[i] = float64(i)
	}
	trial = graph.Resize(trial, len(trial), s.domain.Keep(trial, from))
	for k, l := range s.logMass(trial) {
		if i := int(from[k]); s.rng.ExpFloat64() > power*(s.logs[i]-l) {
			s.logs[i] = l
			for c, column := range s.x {
				column[i] = trial[c][k]
			}
		}
	}
}
