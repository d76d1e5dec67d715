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

// set is a sampler that keeps its points, and revises them in rounds. Once it
// has grown beyond a step's budget, each step takes an even spread of it.
type set struct {
	Env
	points [][]float64 // the coordinates, and then the weights
	every  int         // steps in a round
	round  int
	revise func(n int) error // given the budget

	uniform, dice *domain.Sequence
	throw         [][]float64
	candidates    [][]float64
	scores        []float64
}

func newSet(e Env, every int) *set {
	dim := e.Domain.Dim()
	return &set{
		Env: e, points: graph.Columns(dim+1, 0), every: max(1, every), throw: graph.Columns(1, 1),
		uniform: e.sequence(domain.Uniform, dim, "points"), dice: e.sequence(domain.Uniform, 1, "choices"),
	}
}

// inRounds returns a set that is revised that many times, at even intervals.
func inRounds(e Env, revisions int) *set { return newSet(e, (e.Steps+revisions)/(revisions+1)) }

func (s *set) size() int { return len(s.points[0]) }

func (s *set) coordinates() [][]float64 { return s.points[:len(s.points)-1] }

func (s *set) empty() { s.points = graph.Resize(s.points, len(s.points), 0) }

// add appends the i'th of some points.
func (s *set) add(x [][]float64, i int, weight float64) {
	for c := range x {
		s.points[c] = append(s.points[c], x[c][i])
	}
	s.points[len(x)] = append(s.points[len(x)], weight)
}

// fresh draws uniform candidates.
func (s *set) fresh(n int) [][]float64 {
	s.candidates = graph.Resize(s.candidates, s.Domain.Dim(), n)
	s.Domain.Sample(s.uniform, s.candidates)
	return s.candidates
}

func (s *set) score(f Field, x [][]float64) ([]float64, error) {
	s.scores = slices.Grow(s.scores[:0], len(x[0]))[:len(x[0])]
	return s.scores, f(x, s.scores)
}

func (s *set) random() float64 {
	s.dice.Next(s.throw)
	return s.throw[0][0]
}

// addFrom adds n of that many fresh candidates, with probability in proportion to a density.
// They weigh that density to the power of minus importance.
func (s *set) addFrom(density Field, candidates, n int, importance float64) error {
	x := s.fresh(candidates)
	mass, err := s.score(density, x)
	if err != nil {
		return err
	}
	total := floats.Sum(mass)
	for k, i := range numeric.Resample(mass, n, s.random()) {
		if total == 0 { // the density is zero everywhere
			s.add(x, k%candidates, 1)
			continue
		}
		s.add(x, i, math.Pow(mass[i]/total, -importance))
	}
	return nil
}

// residualPower is the density |r|^k / mean(|r|^k) + c.
func (s *set) residualPower(k, c float64) Field {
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

func (s *set) Draw(clock int, x [][]float64, weights []float64) error {
	n := len(weights)
	if round := clock / s.every; round > s.round {
		s.round = round
		if err := s.revise(n); err != nil {
			return err
		}
	}
	if missing := n - s.size(); missing > 0 {
		more := s.fresh(missing)
		for i := range missing {
			s.add(more, i, 1)
		}
	}
	offset := int(s.random() * float64(s.size()))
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

func (s *set) Persist(store state.Store) {
	store.Int("round", &s.round)
	s.uniform.Persist(store.In("uniform"))
	s.dice.Persist(store.In("dice"))
	for c := range s.points {
		store.Growing(fmt.Sprint("column", c), &s.points[c])
	}
}
