package pde

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/internal/numeric"
)

// findGains finds the coordinates along which the unknowns can barely vary: an
// equation is far stiffer along one than along the others, its faces hold only
// fluxes, and no other condition varies along it.
func (s *Scaling) findGains() {
	const thin = 0.01
	d := s.probes[0].domain
	for c := range d.Space() {
		if d.Periodic[c] {
			continue
		}
		gain := s.gainAlong(c)
		if !(gain > 0 && gain < thin) {
			continue
		}
		s.Gain[c] = gain
		s.findAmplitudes() // a flux or a source now moves the solution much further
		if slices.ContainsFunc(s.probes, func(b *blockProbe) bool { return b.variesAlong(c, s.wave(s.Amplitude)) }) {
			s.Gain[c] = 1
			s.findAmplitudes()
		}
	}
}

// gainAlong returns the largest share of a response, in the equations and on the
// faces of c, that is left when the waves do not vary along c.
func (s *Scaling) gainAlong(c int) (gain float64) {
	if !slices.ContainsFunc(s.probes, func(b *blockProbe) bool { return b.liesOnFaces(c) }) {
		return 1
	}
	free := s.wave(s.Amplitude)
	flat := s.wave(s.Amplitude)
	flat.gains = slices.Clone(s.Gain)
	flat.gains[c] = 0
	for _, b := range s.probes {
		for t := range b.Terms {
			if b.Kind == Interior || b.liesOnFaces(c) {
				gain = max(gain, b.response(t, flat)/b.response(t, free))
			}
		}
	}
	return gain
}

func (b *blockProbe) liesOnFaces(c int) bool {
	onFace := func(x float64) bool { return x == b.domain.Min[c] || x == b.domain.Max[c] }
	return b.Kind == Boundary && floats.Count(onFace, b.points[c]) > probePoints/4
}

// variesAlong tells whether a condition off the faces of a coordinate asks the solution to vary along it.
func (b *blockProbe) variesAlong(c int, w wave) bool {
	const noticeable = 0.05
	if !b.IsCondition() || b.liesOnFaces(c) {
		return false
	}
	shuffled := slices.Clone(b.points)
	shuffled[c] = slices.Clone(b.points[c])
	column := shuffled[c]
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(column), func(i, k int) { column[i], column[k] = column[k], column[i] })
	own := b.forcing(b.points, w)
	for t, other := range b.forcing(shuffled, w) {
		floats.Sub(other, own[t])
		if numeric.RMS(other) > noticeable*b.response(t, w) {
			return true
		}
	}
	return false
}
