package experiments

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/graph/graphtest"
	"github.com/aas-pinn/aas/graph/state"
)

// swing has 8 periods, which are too many for the small network.
const swing = `time: {t: [0, 50]}, equations: [u_tt + u = 0], conditions: {initial: [u = 1, u_t = 0]}, exact: {u: cos(t)}`

func TestWindowsHandOnEveryInitialDerivative(t *testing.T) {
	t.Parallel()
	r, dir := run(t, write(t, swing), small...)
	if r.Status != Done || !r.Converged || r.Windows == nil || r.Windows.Count < 2 || r.Windows.TrustedUntil < 49.99 || !(r.Errors.RelL2 < 1e-5) {
		t.Fatalf("%+v, %+v", r, r.Windows)
	}
	times := []float64{50, 0, 31.5, 7}
	graphtest.Close(t, "u_t", predict(dir, "u_t", times), []float64{-math.Sin(50), 0, -math.Sin(31.5), -math.Sin(7)}, 1e-5)

	// Another run takes the windows as its guesses, and a recipe cannot.
	nearby := write(t, strings.NewReplacer("u = 1", "u = 1.01", "cos", "1.01*cos").Replace(swing))
	again, _ := run(t, nearby, "from="+dir, "sampler={method: sobol, points: 128}")
	if !again.Converged || !(again.Errors.RelL2 < 1e-5) || again.Steps > r.Steps/4 {
		t.Errorf("from the windows: %+v", again)
	}
	if _, err := Check(must(config.Load(nearby, "from="+dir, "optimizers=[{method: adam}]")), Options{}); err == nil || !strings.Contains(err.Error(), "in windows") {
		t.Errorf("a recipe from windows: %v", err)
	}
}

func TestTheSolvedPartIsKeptAndMoreEffortGoesOn(t *testing.T) {
	t.Parallel()
	path := write(t, swing)
	first, dir := run(t, path, smallWith("effort=0.0003")...)
	if first.Status != Unreliable || first.Windows == nil || !(first.Windows.SolvedUntil < 50) || !strings.Contains(first.Reasons[0], "solved only up to") {
		t.Fatalf("%+v, %+v", first, first.Windows)
	}
	u := predict(dir, "u", []float64{1, 50})
	if !within(u[0], math.Cos(1), 1e-5) || !math.IsNaN(u[1]) {
		t.Errorf("u is %v", u)
	}
	if second := runIn(t, dir, path, small...); second.Status != Done || !(second.Errors.RelL2 < 1e-5) {
		t.Errorf("%+v", second)
	}
}

func TestARunInWindowsResumesBitForBit(t *testing.T) {
	t.Parallel()
	c := must(config.Load(write(t, swing), small...))
	unbroken, resumed := finish(t, c), newSolver(t, c, 2, nil)
	for moves := 0; !resumed.Done(); moves++ {
		if moves%700 == 0 || resumed.Progress().Optimizer == "correction" {
			resumed = newSolver(t, c, 1, state.Save(resumed))
		}
		if err := resumed.Step(); err != nil {
			t.Fatal(err)
		}
	}
	want, got := unbroken.Solution().Stored(), resumed.Solution().Stored()
	for i, tensor := range want {
		if !unbroken.Solution().InWindows() || len(got) != len(want) || !slices.Equal(got[i].Values, tensor.Values) {
			t.Fatalf("%s differs", tensor.Name)
		}
	}
}

// Without corrections, the errors are large enough to be measured.
func TestTheEstimateCarriesEarlierErrors(t *testing.T) {
	skipShort(t)
	t.Parallel()
	r, _ := run(t, write(t, `time: {t: [0, 24]}, unknowns: [u, v], equations: [u_t = 2*v, v_t = -2*u], conditions: {initial: [u = 0, v = 1]},
		exact: {u: sin(2*t), v: cos(2*t)}`), smallWith("correction=none", "tolerance=3e-3", "effort=0.02")...)
	if r.Windows == nil || r.Windows.Count < 2 || !within(*r.Estimate, r.Errors.RelVariation, 0.2*r.Errors.RelVariation) {
		t.Errorf("an estimate of %g for an error of %g in %+v", *r.Estimate, r.Errors.RelVariation, r.Windows)
	}
}

func TestParametersAreFittedAcrossWindows(t *testing.T) {
	onlyLong(t)
	t.Parallel()
	const noise = 0.02
	rng, rows := rand.New(rand.NewPCG(5, 6)), "t,u\n"
	for i := range 200 {
		time := float64(i) / 2
		rows += fmt.Sprintf("%g,%g\n", time, math.Cos(1.1*time)+noise*rng.NormFloat64())
	}
	path := write(t, `time: {t: [0, 100]}, parameters: {w: 0.9}, equations: [u_tt + w^2*u = 0], conditions: {initial: [u = 1, u_t = 0]}, observations: readings.csv`)
	if err := os.WriteFile(filepath.Join(filepath.Dir(path), "readings.csv"), []byte(rows), 0o644); err != nil {
		t.Fatal(err)
	}
	r, _ := run(t, path, small...)
	// The standard error of a frequency is noise/√Σ(t·sin wt)².
	standardError := noise / math.Sqrt(200*100*100/6)
	if r.Status != Done || r.Windows == nil || !within(r.Parameters["w"], 1.1, 3*standardError) || !within(r.Uncertainties["w"], standardError, standardError/4) {
		t.Errorf("%+v", r)
	}
}
