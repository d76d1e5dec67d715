package domain

import (
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/internal/sequence"
)

// Kind is a way to spread points over the unit cube.
type Kind = sequence.Kind

// The kinds of Sequence.
const (
	Uniform = sequence.Uniform // independent points
	Sobol   = sequence.Sobol   // scrambled; dimensions past the 256th are Uniform
	Halton  = sequence.Halton  // scrambled
	LHS     = sequence.LHS     // one Latin hypercube a call
)

// Sequence is an endless stream of points strictly inside the unit cube. It is
// not safe for concurrent use.
type Sequence struct {
	axes     []sequence.Axis
	position int // points drawn so far
	scratch  scratch
}

// NewSequence returns the sequence of a kind that seed selects.
func NewSequence(kind Kind, dim int, seed uint64) *Sequence {
	return &Sequence{axes: sequence.Axes(kind, dim, seed)}
}

// Next fills u, a column for each dimension, with the next points.
func (s *Sequence) Next(u [][]float64) {
	for k, column := range u {
		s.fill(k, column)
	}
	if len(u) > 0 {
		s.position += len(u[0])
	}
}

// fill writes coordinate k of the next points without moving on.
func (s *Sequence) fill(k int, u []float64) { s.axes[k].Fill(u, uint64(s.position)) }

// Persist implements state.Persister.
func (s *Sequence) Persist(store state.Store) { store.Int("position", &s.position) }

// Seed derives from seed an independent one for each purpose.
func Seed(seed uint64, purpose string) uint64 {
	seed = sequence.Hash(seed, 0)
	for _, b := range []byte(purpose) {
		seed = sequence.Hash(seed, uint64(b))
	}
	return seed
}
