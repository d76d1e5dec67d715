package sampler

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/domain"
)

// Set is a sampler that keeps its points, and revises them in rounds. Once it
// has grown beyond a step's budget, each step takes an even spread of it.
type Set struct {
	Env
	points [][]float64 // the coordinates, and then the weights
	every  int         // steps in a round
	round  int

	// Revise changes the points at the start of each round but the first. It is given the points of a step.
	// If it leaves fewer, uniform ones fill up the set.
	Revise func(n int) error

	uniform, dice *domain.Sequence
	throw         [][]float64
	candidates    [][]float64
	scores        []float64
}

// NewSet returns a set of uniform points that is revised at some interval of steps.
func NewSet(e Env, every int) *Set {
	dim := e.Domain.Dim()
	return &Set{
		Env: e, points: graph.Columns(dim+1, 0), every: max(1, every), throw: graph.Columns(1, 1),
		uniform: e.Sequence(domain.Uniform, dim, "points"), dice: e.Sequence(domain.Uniform, 1, "choices"),
	}
}

// InRounds returns a set that is revised that many times, at even intervals.
func InRounds(e Env, revisions int) *Set { return NewSet(e, (e.Steps+revisions)/(revisions+1)) }

// Size returns the number of points.
func (s *Set) Size() int { return len(s.points[0]) }

// Points returns a column for each coordinate. It is good until the set changes.
func (s *Set) Points() [][]float64 { return s.points[:len(s.points)-1] }

// Empty removes all points.
func (s *Set) Empty() { s.points = graph.Resize(s.points, len(s.points), 0) }

// Add appends the i'th of some points, with its weight in the loss relative to the others.
func (s *Set) Add(x [][]float64, i int, weight float64) {
	for c := range x {
		s.points[c] = append(s.points[c], x[c][i])
	}
	s.points[len(x)] = append(s.points[len(x)], weight)
}

// Candidates draws n uniform points. They are good until the next call.
func (s *Set) Candidates(n int) [][]float64 {
	s.candidates = graph.Resize(s.candidates, s.Domain.Dim(), n)
	s.Domain.Sample(s.uniform, s.candidates)
	return s.candidates
}

// Score returns a field at some points. The values are good until the next call.
func (s *Set) Score(f Field, x [][]float64) ([]float64, error) {
	s.scores = slices.Grow(s.scores[:0], len(x[0]))[:len(x[0])]
	return s.scores, f(x, s.scores)
}

// Random returns a number in [0, 1), from a source that is saved with the set.
func (s *Set) Random() float64 {
	s.dice.Next(s.throw)
	return s.throw[0][0]
}

// AddFrom adds n of that many fresh candidates, with probability in proportion to a density.
// They weigh that density to the power of minus importance.
func (s *Set) AddFrom(density Field, candidates, n int, importance float64) error {
	x := s.Candidates(candidates)
	mass, err := s.Score(density, x)
	if err != nil {
		return err
	}
	total := floats.Sum(mass)
	for k, i := range numeric.Resample(mass, n, s.Random()) {
		if total == 0 { // the density is zero everywhere
			s.Add(x, k%candidates, 1)
			continue
		}
		s.Add(x, i, math.Pow(mass[i]/total, -importance))
	}
	return nil
}

// ResidualPower is the density |r|^k / mean(|r|^k) + c.
func (s *Set) ResidualPower(k, c float64) Field {
	return func(x [][]float64, values []float64) error {
		err := s.Squares(x, values)
		if largest := floats.Max(values); err == nil && largest > 0 {
			for i, v := range values {
				values[i] = math.Pow(v/largest, k/2)
			}
			floats.AddConst(c*floats.Sum(values)/float64(len(values)), values)
		}
		return err
	}
}

// Draw implements Sampler.
func (s *Set) Draw(clock int, x [][]float64, weights []float64) error {
	n := len(weights)
	if round := clock / s.every; round > s.round {
		s.round = round
		if err := s.Revise(n); err != nil {
			return err
		}
	}
	if missing := n - s.Size(); missing > 0 {
		more := s.Candidates(missing)
		for i := range missing {
			s.Add(more, i, 1)
		}
	}
	offset := int(s.Random() * float64(s.Size()))
	for c, column := range s.points {
		out := weights
		if c < len(x) {
			out = x[c]
		}
		for i := range out {
			out[i] = column[(i*len(column)+offset)/n]
		}
	}
	floats.Scale(float64(n)/floats.Sum(weights), weights)
	return nil
}

// Persist implements Sampler.
func (s *Set) Persist(store state.Store) {
	store.Int("round", &s.round)
	s.uniform.Persist(store.In("uniform"))
	s.dice.Persist(store.In("dice"))
	for c := range s.points {
		store.Growing(fmt.Sprint("column", c), &s.points[c])
	}
}
