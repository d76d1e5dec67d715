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

	weighing      Weighing // whose importance the stored weights have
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

// Choice says how candidates are chosen. The zero value takes each at most once, and gives all one weight.
type Choice struct {
	Importance float64 // they weigh their chance to minus this power
	Tempering  float64 // the density is flattened until this share of them count
	Replace    bool    // a candidate may be taken several times
}

// AddFrom adds n of that many fresh candidates, with chances in proportion to a density.
func (s *Set) AddFrom(density Field, candidates, n int, how Choice) error {
	x := s.Candidates(candidates)
	mass, err := s.Score(density, x)
	if err != nil {
		return err
	}
	total, _ := temper(mass, nil, how.Tempering*float64(n))
	if total == 0 { // the density is zero everywhere
		floats.AddConst(1, mass)
		total = float64(candidates)
	}
	floats.Scale(1/total, mass)
	var picks []int
	if how.Replace {
		picks = numeric.Resample(mass, n, s.Random())
	} else {
		picks = s.distinct(mass, n)
	}
	for _, i := range picks {
		s.Add(x, i, math.Pow(mass[i]*float64(candidates), -how.Importance))
	}
	return nil
}

// distinct draws n candidates one after the other, without replacement: those first to arrive, if each comes after
// an exponential time at the rate of its mass. That mass then becomes its chance to be among them, over n.
// If too few have any mass, they are taken again.
func (s *Set) distinct(mass []float64, n int) []int {
	times := graph.Columns(1, len(mass))
	order := make([]int, len(mass))
	s.dice.Next(times)
	arrivals := times[0]
	for i, u := range arrivals {
		arrivals[i] = -math.Log1p(-u) / mass[i]
	}
	floats.Argsort(arrivals, order)
	possible, _ := slices.BinarySearch(arrivals, math.Inf(1))
	cutoff := math.Inf(1)
	if n < possible {
		cutoff = arrivals[n]
	}
	for _, i := range order[:min(n, possible)] {
		mass[i] = -math.Expm1(-mass[i]*cutoff) / float64(n)
	}
	picks := make([]int, n)
	for k := range picks {
		picks[k] = order[k%possible]
	}
	return picks
}

// ResidualPower is the density |r|^k / mean(|r|^k) + c.
func (s *Set) ResidualPower(k, c float64) Field { return powerOf(s.Squares, k, c) }

func powerOf(squares Field, k, c float64) Field {
	return func(x [][]float64, values []float64) error {
		err := squares(x, values)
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
	if s.weighing.Importance == 0 {
		floats.Scale(float64(n)/floats.Sum(weights), weights)
		return nil
	}
	for i, weight := range weights {
		weights[i] = -math.Log(weight) / s.weighing.Importance
	}
	s.weighing.weigh(weights, clock, s.Steps)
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
