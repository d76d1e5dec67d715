// Package sequence spreads numbers over the unit interval: at random, as Latin
// hypercubes, or by the scrambled sequences of Sobol and Halton.
package sequence

import (
	"math"
	"math/bits"
)

// Kind is a way to spread points over the unit cube.
type Kind int

// The kinds.
const (
	Uniform Kind = iota
	Sobol
	Halton
	LHS
)

// Axis is one coordinate of a sequence. It has no state.
type Axis interface {
	// Fill writes the coordinate of the points from a position on.
	Fill(u []float64, position uint64)
}

// Axes returns the coordinates of the sequence of a kind that seed selects.
func Axes(kind Kind, dim int, seed uint64) []Axis {
	axes := make([]Axis, dim)
	prime := uint64(1)
	for k := range axes {
		key := Hash(Hash(seed, 0), uint64(k))
		switch {
		case kind == Sobol && k < len(sobolDirections()):
			axes[k] = newSobol(k, key)
		case kind == Halton:
			prime = nextPrime(prime)
			axes[k] = newHalton(prime, key)
		case kind == LHS:
			axes[k] = latin(key)
		default:
			axes[k] = uniform(key)
		}
	}
	return axes
}

// Hash returns output n of the SplitMix64 generator that starts at key.
func Hash(key, n uint64) uint64 {
	z := key + (n+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

const belowOne = 1 - 0x1p-53

// Unit maps the top 52 bits to the middle of their cell of the unit interval.
func Unit(z uint64) float64 { return math.Float64frombits(0x3ff<<52|z>>12) - belowOne }

type uniform uint64

func (key uniform) Fill(u []float64, position uint64) {
	for i := range u {
		u[i] = Unit(Hash(uint64(key), position+uint64(i)))
	}
}

type latin uint64

// Fill puts one number in each of len(u) cells and shuffles them as it goes.
func (key latin) Fill(u []float64, position uint64) {
	cell := 1 / float64(len(u))
	for i := range u {
		j, offset := bits.Mul64(Hash(uint64(key), position+uint64(i)), uint64(i+1))
		u[i] = u[j]
		u[j] = min((float64(i)+Unit(offset))*cell, belowOne)
	}
}
