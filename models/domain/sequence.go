package domain

import (
	"math"
	"math/bits"

	"github.com/aas-pinn/aas/graph/state"
)

// Kind is a way to spread points over the unit cube.
type Kind int

// The kinds of Sequence.
const (
	Uniform Kind = iota // independent points
	Sobol               // scrambled; dimensions past the 256th are Uniform
	Halton              // scrambled
	LHS                 // one Latin hypercube a call
)

// Sequence is an endless stream of points strictly inside the unit cube. It is
// not safe for concurrent use.
type Sequence struct {
	axes     []axis
	position int // points drawn so far
	scratch  scratch
}

// axis is one coordinate of a sequence, as a function of the position.
type axis interface {
	fill(u []float64, position uint64)
}

// NewSequence returns the sequence of a kind that seed selects.
func NewSequence(kind Kind, dim int, seed uint64) *Sequence {
	s := &Sequence{axes: make([]axis, dim)}
	prime := uint64(1)
	for k := range s.axes {
		switch key := hash(hash(seed, 0), uint64(k)); {
		case kind == Sobol && k < len(sobolDirections()):
			s.axes[k] = newSobol(k, key)
		case kind == Halton:
			prime = nextPrime(prime)
			s.axes[k] = newHalton(prime, key)
		case kind == LHS:
			s.axes[k] = latin(key)
		default:
			s.axes[k] = uniform(key)
		}
	}
	return s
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
func (s *Sequence) fill(k int, u []float64) { s.axes[k].fill(u, uint64(s.position)) }

// Persist implements state.Persister.
func (s *Sequence) Persist(store state.Store) { store.Int("position", &s.position) }

// Seed derives from seed an independent one for each purpose.
func Seed(seed uint64, purpose string) uint64 {
	seed = hash(seed, 0)
	for _, b := range []byte(purpose) {
		seed = hash(seed, uint64(b))
	}
	return seed
}

// hash returns output n of the SplitMix64 generator that starts at key.
func hash(key, n uint64) uint64 {
	z := key + (n+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

const belowOne = 1 - 0x1p-53

// unit maps the top 52 bits to the middle of their cell of the unit interval.
func unit(z uint64) float64 { return math.Float64frombits(0x3ff<<52|z>>12) - belowOne }

type uniform uint64

func (key uniform) fill(u []float64, position uint64) {
	for i := range u {
		u[i] = unit(hash(uint64(key), position+uint64(i)))
	}
}

type latin uint64

// fill puts one number in each of len(u) cells and shuffles them as it goes.
func (key latin) fill(u []float64, position uint64) {
	cell := 1 / float64(len(u))
	for i := range u {
		j, offset := bits.Mul64(hash(uint64(key), position+uint64(i)), uint64(i+1))
		u[i] = u[j]
		u[j] = min((float64(i)+unit(offset))*cell, belowOne)
	}
}
