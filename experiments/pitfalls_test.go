package experiments

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/aas-pinn/aas/experiments/config"
)

func TestPitfallsAreSolved(t *testing.T) {
	skipShort(t)
	for _, name := range []string{"root", "root-positive", "root-square", "corner", "hole", "front", "stale", "seed", "periodic", "velocity", "thin-box"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if !strings.HasPrefix(name, "root") && name != "periodic" {
				onlyLong(t)
			}
			sets := brief
			if name == "velocity" || name == "thin-box" {
				sets = []string{"optimizers.0.steps=1500", "optimizers.1.steps=20"}
			}
			if r, _ := run(t, pitfall(name), sets...); r.Status != Done || !(r.Errors.RelL2 <= 1e-3) {
				t.Errorf("%s with an error of %g: %v", r.Status, r.Errors.RelL2, r.Reasons)
			}
		})
	}
}

func TestUnitsDoNotMatter(t *testing.T) {
	for name, factor := range map[string]float64{"stale": 40, "seed": 1e-6} {
		var errors [2]float64
		for i, file := range []string{name, name + "-units"} {
			// Few steps in float64, so that rounding cannot yet take the two runs apart.
			r, _ := run(t, pitfall(file), "precision=float64", "sampler.method=sobol", "optimizers=[{method: adam, steps: 200}]")
			errors[i] = math.Sqrt(r.Errors.MSE)
		}
		if ratio := errors[1] / factor / errors[0]; !within(math.Log(ratio), 0, 0.2) {
			t.Errorf("%s: other units change the error by a factor of %g", name, ratio)
		}
	}
	if r, _ := run(t, pitfall("seed-units"), "optimizers=[{method: soap, steps: 600}]"); !(r.Errors.RelL2 < 0.01) {
		t.Errorf("units beyond the range of float32 give an error of %g", r.Errors.RelL2)
	}
}

func TestAWrongAnswerIsNeverSilent(t *testing.T) {
	onlyLong(t)
	for name, sets := range map[string][]string{
		pitfall("long-growth"): brief, pitfall("long-swing"): brief, pitfall("long-convection"): brief,
		"nonlinear-10d": {"sampler.method=sobol", "optimizers=[{method: soap, steps: 500}]"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if r, _ := run(t, name, sets...); !(r.Errors.RelL2 <= 0.01) && !(r.Status == Unreliable && *r.Estimate > 0.01) {
				t.Errorf("%s with an error of %g", r.Status, r.Errors.RelL2)
			}
		})
	}
}

func TestAnEigenproblemIsUnreliable(t *testing.T) {
	r, _ := run(t, pitfall("seed"), "problem.equations=[-lap(u) = 5*pi^2*u]", "optimizers=[{method: adam, steps: 10}]")
	if r.Status != Unreliable || !strings.Contains(strings.Join(r.Reasons, " "), "resonance") {
		t.Errorf("%s: %v", r.Status, r.Reasons)
	}
}

func TestANaNNamesTheTermAndThePointAndKeepsTheWeights(t *testing.T) {
	dir := t.TempDir()
	c := must(config.Load(pitfall("root"), "problem.equations=[u_xx + log(u - 2.4) = 0]", "optimizers=[{method: adam, steps: 2000}]"))
	r, err := Run(t.Context(), c, dir, Options{})
	if err == nil || r.Status != Failed || r.Steps == 0 || !strings.Contains(err.Error(), `"u_xx + log(u - 2.4) = 0"`) || !strings.Contains(err.Error(), "NaN at x = ") {
		t.Fatalf("%s after %d steps: %v", r.Status, r.Steps, err)
	}
	s := must(Load(dir, Options{}))
	defer s.Close()
	if u := must(s.PredictGrid(9)).Column("u"); !(slices.Min(u) > 2.3) {
		t.Errorf("the stored solution is %v", u)
	}
}

func TestFacesAreSampledByArea(t *testing.T) {
	model := newSolver(t, must(config.Load(pitfall("thin-box"), "sampler.method=sobol")), 1, nil).Trainer.Model
	boundary, ends := model.Blocks[1], 0
	for _, a := range boundary.Draw(1, 1900)[0] {
		if a == 0 || a == 0.1 {
			ends++
		}
	}
	if ends < 990 || ends > 1010 {
		t.Errorf("the two large faces have %d of 1900 points, not 1000", ends)
	}
}

func TestPeriodicDerivativesMatch(t *testing.T) {
	_, dir := run(t, pitfall("periodic"), "optimizers=[{method: adam, steps: 50}]", "network.fourier=3")
	s := must(Load(dir, Options{}))
	defer s.Close()
	for _, ends := range must(s.PredictGrid(2, "u_x", "u_xx")).Columns[1:] {
		if ends[0] == 0 || !within(ends[0], ends[1], 1e-9) {
			t.Errorf("the ends are %v", ends)
		}
	}
}

func TestAnInverseProblemFindsItsCoefficient(t *testing.T) {
	onlyLong(t)
	if r, _ := run(t, "inverse", brief...); !within(r.Parameters["k"], 0.25, 1e-4) {
		t.Errorf("k = %g", r.Parameters["k"])
	}
}

func TestScalesComeFromTheDataAndTheCoupling(t *testing.T) {
	for name, want := range map[string][]float64{
		"peak": {1}, "nonlinear-20d": {1}, "plate": {1.0 / 64}, "sharp/lorentz-8d": {1e-3}, pitfall("stale-units"): {15}, pitfall("soliton"): {1, 1},
	} {
		// The true sizes are compared with estimates that never saw them.
		got := must(Check(must(config.Load(name, "sampler.method=sobol")), Options{})).Scaling.Amplitude
		for j := range want {
			if ratio := got[j] / want[j]; !within(math.Log10(ratio), 0, 1) {
				t.Errorf("%s: the amplitudes are %v, not about %v", name, got, want)
			}
		}
	}
}
