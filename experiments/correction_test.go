package experiments

import (
	"math"
	"slices"
	"testing"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/graph/graphtest"
	"github.com/aas-pinn/aas/graph/state"
)

func TestACorrectedSolutionKnowsItsError(t *testing.T) {
	skipShort(t)
	for name, problem := range map[string]string{
		"a disc": `coordinates: {x: [-1, 1], y: [-1, 1]}, inside: {disc: {ball: {center: [0, 0], radius: 1}}},
			equations: [lap(u) = manufactured], conditions: {boundary: u = manufactured}, exact: {u: sin(2*x + y^2)}`,
		"nonlinear and periodic": `coordinates: {x: [0, 2*pi]}, time: {t: [0, 1]}, periodic: [x],
			equations: [u_t + u*u_x - 0.1*u_xx = manufactured], conditions: {initial: u = manufactured}, exact: {u: exp(sin(x - t))}`,
		"a transform": `coordinates: {x: [0, 1]}, equations: [u_xx - u^2 = manufactured], transform: {u: x*(1 - x)*u}, exact: {u: sin(pi*x)*exp(x)}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, _ := run(t, write(t, problem), "tolerance=1e-8", "effort=0.02")
			if !r.Converged || !(r.Correction > 0 && r.Correction < 0.1) || !(r.Errors.RelVariation < max(3**r.Estimate, 1e-12)) {
				t.Errorf("an error of %g, an estimate of %g and a correction of %g: %q", r.Errors.RelVariation, *r.Estimate, r.Correction, r.Stops)
			}
		})
	}
}

func TestACorrectionIsStoredWithItsDerivatives(t *testing.T) {
	r, dir := run(t, write(t, `coordinates: {x: [0, 1]}, equations: [u_xx = -9*u], conditions: {x.min: u = 0, x.max: u = sin(3)}`), smallWith("tolerance=1e-9")...)
	x := []float64{0, 0.37, 1}
	graphtest.Close(t, "u", predict(dir, "u", x), []float64{0, math.Sin(1.11), math.Sin(3)}, 1e-8)
	graphtest.Close(t, "u_x", predict(dir, "u_x", x), []float64{3, 3 * math.Cos(1.11), 3 * math.Cos(3)}, 1e-7)
	if r.Correction == 0 {
		t.Errorf("%+v", r)
	}
}

func TestARunResumesBitForBitWhileItCorrects(t *testing.T) {
	c := must(config.Load("inverse", smallWith("tolerance=1e-9")...))
	unbroken, resumed := finish(t, c), newSolver(t, c, 2, nil)
	for !resumed.Done() {
		if resumed.Progress().Optimizer == "correction" {
			resumed = newSolver(t, c, 1, state.Save(resumed))
		}
		if err := resumed.Step(); err != nil {
			t.Fatal(err)
		}
	}
	want, got := unbroken.Trainer, resumed.Trainer
	if !slices.Equal(want.Weights, got.Weights) || !slices.Equal(want.Model.Correction[0].Coefficients, got.Model.Correction[0].Coefficients) {
		t.Error("the resumed run differs")
	}
	graphtest.Close(t, "k", got.Model.Fitted(got.Weights), []float64{0.25}, 1e-8)
}
