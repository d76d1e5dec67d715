package pde

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/internal/numeric"
)

// holdRedundant holds at its guess each parameter whose change the ones before it
// can undo, up to a factor on each term. Left free, c and k in c*u_t = k*u_xx
// would both go to zero, which erases the equation.
func (s *Scaling) holdRedundant() {
	const dependent = 1e-6
	var basis [][]float64
	for i := range s.Guess {
		effect, size := s.effectOf(i)
		for _, b := range basis {
			floats.AddScaled(effect, -floats.Dot(effect, b), b)
		}
		left := floats.Norm(effect, 2)
		switch {
		case left < dependent*size:
			s.Unit[i] = 0
		case left > 0:
			floats.Scale(1/left, effect)
			basis = append(basis, effect)
		}
	}
}

// effectOf returns how a parameter changes the terms, less what only rescales them, and the size of the whole change.
func (s *Scaling) effectOf(parameter int) (effect []float64, size float64) {
	const step = 1e-4
	// Near the guesses, since at zero a product of parameters would hide both.
	base := slices.Clone(s.Guess)
	floats.AddScaled(base, 0.1, s.probes[0].probe.PlainFrame().Unit)
	var whole []float64
	for _, b := range s.probes {
		at := func(shift float64) [][]float64 {
			w := s.wave(s.Amplitude)
			w.parameters = slices.Clone(base)
			w.parameters[parameter] += shift * s.Unit[parameter]
			return zeroUnlessFinite(b.residuals(b.points, w))
		}
		above, below := at(step), at(-step)
		for t, residual := range at(0) {
			norm := floats.Norm(residual, 2)
			if norm == 0 || !numeric.Finite(norm) {
				clear(above[t])
			} else {
				floats.Scale(1/norm, residual)
				floats.Scale(1/norm, floats.SubTo(above[t], above[t], below[t]))
			}
			whole = append(whole, above[t]...)
			floats.AddScaled(above[t], -floats.Dot(above[t], residual), residual)
			effect = append(effect, above[t]...)
		}
	}
	return effect, floats.Norm(whole, 2)
}
