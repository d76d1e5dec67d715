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
		if gain > 0 && gain < thin {
			s.Gain[c] = gain
		}
	}
}

// gainAlong returns the largest share of a term's response that is left when the waves do not vary along c.
func (s *Scaling) gainAlong(c int) float64 {
	free, flat := s.wave(s.Amplitude), s.wave(s.Amplitude)
	flat.gains = slices.Clone(s.Gain)
	flat.gains[c] = 0
	gain, faces := 0.0, false
	for _, b := range s.probes {
		onFaces := b.Kind == Boundary && b.liesOnFaces(c)
		faces = faces || onFaces
		for t := range b.Terms {
			switch {
			case b.Kind == Interior || onFaces:
				gain = max(gain, b.response(t, flat)/b.response(t, free))
			case b.IsCondition() && b.variesAlong(c, t, free):
				return 1
			}
		}
	}
	if !faces {
		return 1
	}
	return gain
}

func (b *blockProbe) liesOnFaces(c int) bool {
	onFace := func(x float64) bool { return x == b.domain.Min[c] || x == b.domain.Max[c] }
	return floats.Count(onFace, b.points[c]) > probePoints/4
}

// variesAlong tells whether a term's forcing depends much on a coordinate.
func (b *blockProbe) variesAlong(c, term int, w wave) bool {
	const noticeable = 0.05
	shuffled := slices.Clone(b.points)
	shuffled[c] = slices.Clone(b.points[c])
	column := shuffled[c]
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(column), func(i, k int) { column[i], column[k] = column[k], column[i] })
	own, other := b.forcing(b.points, w)[term], b.forcing(shuffled, w)[term]
	return numeric.RMS(floats.SubTo(other, other, own)) > noticeable*numeric.RMS(own)
}
