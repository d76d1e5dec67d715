package experiments

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aas-pinn/aas/graph/graphtest"
)

// write stores a problem, given on one line, and returns its path.
func write(t *testing.T, problem string) string {
	path := filepath.Join(t.TempDir(), "p.yaml")
	if err := os.WriteFile(path, []byte("problem: {"+problem+"}"), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAwkwardProblemsAreSolvedToTheTolerance(t *testing.T) {
	onlyLong(t)
	const tolerance = 3e-4
	for name, problem := range map[string]string{
		"foil": `coordinates: {x: [0, 2], y: [0, 1e-5]}, time: {t: [0, 0.5]}, equations: [u_t = lap(u)],
			conditions: {initial: u = cos(pi*x/4), x.max: u = 0, boundary: dn(u) = 0}, exact: {u: exp(-pi^2*t/16)*cos(pi*x/4)}`,
		"fin": `coordinates: {y: [-5e-4, 5e-4], x: [0, 1]}, equations: [lap(u) = 0],
			conditions: {x.min: u = 1, x.max: dn(u) = 0, boundary: dn(u) + 0.0045*u = 0}, exact: {u: cosh(3*(1 - x))/cosh(3)}`,
		"axis":     `coordinates: {r: [0, 2]}, equations: [r*u_rr + 2*u_r = -r], conditions: {r.min: [], r.max: u = 0}, exact: {u: (4 - r^2)/6}`,
		"overflow": `coordinates: {x: [-1, 1]}, equations: [u_xx = manufactured], conditions: {boundary: u = manufactured}, exact: {u: 1/(1 + exp(90*(x - 0.1)))}`,
		"growth":   `time: {t: [0, 7]}, equations: [u_t = u], conditions: {initial: u = 1}, exact: {u: exp(t)}`,
		"a zero unknown": `coordinates: {x: [0, 1], y: [-1, 1]}, unknowns: [u, v, p], equations: [p_x = lap(u), p_y = lap(v), u_x + v_y = 0],
			conditions: {boundary: [u = 1 - y^2, v = 0]}, exact: {u: 1 - y^2, p: 5 - 2*x}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, _ := run(t, write(t, problem), fmt.Sprint("tolerance=", tolerance), "effort=0.02")
			if r.Status != Done || !r.Converged || !(r.Errors.RelVariation < 2*tolerance) {
				t.Errorf("%s with an error of %g and an estimate of %g: %q %q", r.Status, r.Errors.RelVariation, *r.Estimate, r.Reasons, r.Stops)
			}
		})
	}
}

func TestStiffKineticsAreRightAndDone(t *testing.T) {
	skipShort(t)
	t.Parallel()
	r, dir := run(t, write(t, `time: {t: [0, 40]}, unknowns: [a, b, c], conditions: {initial: [a = 1, b = 0, c = 0]},
		equations: [a_t = 1e4*b*c - 0.04*a, b_t = 0.04*a - 1e4*b*c - 3e7*b^2, c_t = 3e7*b^2]`), "tolerance=5e-3", "effort=0.02")
	graphtest.Close(t, "a(40)", predict(dir, "a", []float64{40}), []float64{0.7158}, 2e-3)
	if r.Status != Done {
		t.Errorf("%s: %q", r.Status, r.Reasons)
	}
}

func TestAFreeConstantHasAMeanOfZero(t *testing.T) {
	r, dir := run(t, write(t, `coordinates: {x: [0, 1]}, equations: [u_xx = 2], conditions: {x.min: u_x = 0, x.max: u_x = 2}, exact: {u: x^2 + 7}`), small...)
	graphtest.Close(t, "u", predict(dir, "u", []float64{0, 1}), []float64{-1.0 / 3, 2.0 / 3}, 1e-4)
	if r.Status != Done || !(r.Errors.RelVariation < 1e-4) || !strings.Contains(strings.Join(r.Notes, " "), "up to a constant") {
		t.Errorf("%+v", r)
	}
}

func TestAFluxAsAnUnknownCrossesAJump(t *testing.T) {
	skipShort(t)
	t.Parallel()
	r, dir := run(t, write(t, `coordinates: {x: [-1, 1]}, unknowns: [u, q], equations: [q = (2 + sign(x))*u_x, q_x = 0], conditions: {x.min: u = 0, x.max: u = 1}`), "tolerance=1e-3", "effort=0.02")
	graphtest.Close(t, "u(0)", predict(dir, "u", []float64{0}), []float64{0.75}, 2e-3)
	if r.Status != Done {
		t.Errorf("%s: %q", r.Status, r.Reasons)
	}
}

func TestANoisyFitStopsAtItsNoiseFromAFarGuess(t *testing.T) {
	skipShort(t)
	t.Parallel()
	const k, noise = 0.003, 0.01
	rng, rows := rand.New(rand.NewPCG(3, 4)), "x,t,u\n"
	for range 300 {
		x, time := rng.Float64(), 100*rng.Float64()
		rows += fmt.Sprintf("%g,%g,%g\n", x, time, math.Exp(-k*math.Pi*math.Pi*time)*math.Sin(math.Pi*x)+noise*rng.NormFloat64())
	}
	path := write(t, `coordinates: {x: [0, 1]}, time: {t: [0, 100]}, parameters: {k: 0.1}, equations: [u_t = k*u_xx],
		conditions: {initial: u = sin(pi*x), boundary: u = 0}, observations: readings.csv`)
	if err := os.WriteFile(filepath.Join(filepath.Dir(path), "readings.csv"), []byte(rows), 0o644); err != nil {
		t.Fatal(err)
	}
	r, _ := run(t, path, "effort=0.03")
	if r.Status != Done || r.Converged || !within(r.Parameters["k"], k, 3*r.Uncertainties["k"]) || !within(r.Noise["u"], noise, noise/8) || !(r.Work < 0.3) {
		t.Errorf("%+v", r)
	}
}

func TestAWrongBranchIsNeverCertified(t *testing.T) {
	onlyLong(t)
	t.Parallel()
	r, _ := run(t, write(t, `time: {t: [0, 40]}, equations: [u_t = u*(1 - u)], conditions: {initial: u = 1e-7}, exact: {u: 1/(1 + (1e7 - 1)*exp(-t))}`), "effort=0.005")
	if !(r.Errors.RelL2 < 0.01) && !(r.Status == Unreliable && *r.Estimate > 0.1) {
		t.Errorf("%+v", r)
	}
}
