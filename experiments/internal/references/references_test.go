package main

import (
	"math"
	"testing"
)

func TestColeHopfSolvesBurgers(t *testing.T) {
	const h, viscosity = 1e-4, 0.01 / math.Pi
	for _, p := range [][2]float64{{-0.6, 0.1}, {0.3, 0.5}, {0.05, 0.9}} {
		x, time := p[0], p[1]
		u, ahead, behind := coleHopf(x, time), coleHopf(x+h, time), coleHopf(x-h, time)
		rate := (coleHopf(x, time+h) - coleHopf(x, time-h)) / (2 * h)
		if r := rate + u*(ahead-behind)/(2*h) - viscosity*(ahead-2*u+behind)/(h*h); !(math.Abs(r) < 1e-4) || math.Abs(u) < 0.1 {
			t.Errorf("at %v, u is %g and the residual %g", p, u, r)
		}
	}
}
