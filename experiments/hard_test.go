package experiments

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func TestAReentrantCornerIsResolved(t *testing.T) {
	skipShort(t)
	t.Parallel()
	if r, _ := run(t, "l-shape", "tolerance=1e-4", "effort=0.01"); !r.Converged || !(r.Errors.RelVariation < 1e-4) {
		t.Errorf("%+v, %+v", r, r.Errors)
	}
}

// The network is far too small for these waves, so the correction starts from far off.
func TestPseudoTimeReachesAFarSteadyState(t *testing.T) {
	onlyLong(t)
	t.Parallel()
	r, _ := run(t, write(t, `coordinates: {x: [0, 1]}, equations: [1e-3*u_xx + u - u^3 = manufactured], conditions: {boundary: u = manufactured},
		exact: {u: 1.5 + 0.8*sin(40*x)}`), smallWith("network={width: 2, depth: 1, activation: tanh}", "tolerance=1e-4", "effort=0.005")...)
	if !r.Converged || !(r.Errors.RelVariation < 2e-4) || !(r.Correction > 0.1) {
		t.Errorf("%+v, %+v", r, r.Errors)
	}
}

func TestTheDataChooseHowSmoothAFieldIs(t *testing.T) {
	skipShort(t)
	t.Parallel()
	const noise = 0.02
	rng, rows := rand.New(rand.NewPCG(7, 8)), "x,u\n"
	for i := range 400 {
		x := (float64(i) + 0.5) / 400
		rows += fmt.Sprintf("%g,%g\n", x, math.Exp(x+x*x/2)+noise*rng.NormFloat64())
	}
	path := write(t, `coordinates: {x: [0, 1]}, unknowns: [u, rate], equations: [u_x = rate*u], conditions: {x.min: u = 1},
		observations: readings.csv, exact: {u: exp(x + x^2/2), rate: 1 + x}`)
	if err := os.WriteFile(filepath.Join(filepath.Dir(path), "readings.csv"), []byte(rows), 0o644); err != nil {
		t.Fatal(err)
	}
	if r, _ := run(t, path, smallWith("effort=0.005")...); !(r.Errors.RelL2 < 0.015) || !(*r.Estimate > r.Errors.RelVariation/5) {
		t.Errorf("an estimate of %g for %+v", *r.Estimate, r.Errors)
	}
}
