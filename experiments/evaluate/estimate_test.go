package evaluate_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/aas-pinn/aas/experiments/evaluate"
	. "github.com/aas-pinn/aas/experiments/internal/problemtest" //nolint:staticcheck // a test's vocabulary
	"github.com/aas-pinn/aas/experiments/train"
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/pde"
)

func estimate(t *testing.T, trainer *train.Trainer) *evaluate.Estimate {
	return Must(evaluate.NewEstimator(trainer.Model, Env(t))).Estimate(evaluate.SolutionOf(trainer))
}

func trueError(t *testing.T, trainer *train.Trainer) float64 {
	m, backend := trainer.Model, Env(t).Backend
	monitor := Must(evaluate.NewMonitor(m.Problem, nil, nil, backend))
	return Must(monitor.Measure(m.NewEvaluator(m.Network.Options, backend), pde.Whole(m.Tensors(trainer.Weights))))[0].RelVariation
}

func near(ratio, factor float64) bool { return ratio > 1/factor && ratio < factor }

// Each solution is a known one plus a chosen error, through a transform on a network that is zero.
func TestAChosenErrorIsFound(t *testing.T) {
	const square, cube = "coordinates: {x: [0, 1], y: [0, 2]}, ", "coordinates: {x: {size: %d, range: [-1, 1]}}, "
	const fixed = "conditions: {boundary: u = manufactured}"
	for name, c := range map[string]struct {
		problem, exact, wrong string
		factor                float64
	}{
		"smooth":       {square + "equations: [lap(u) = manufactured], " + fixed, "x*y", "1e-4*cos(x + y)", 1.02},
		"fine":         {square + "equations: [lap(u) = manufactured], " + fixed, "x*y", "1e-7*sin(31*x)*sin(23*y)", 1.1},
		"nonlinear":    {square + "equations: [lap(u) + u*u_x = manufactured], " + fixed, "sin(x + y)", "1e-3*x*y", 1.02},
		"fourth order": {square + "equations: [lap(lap(u)) = manufactured], conditions: {boundary: [u = manufactured, dn(u) = manufactured]}", "x*y", "1e-4*sin(3*x + y)", 1.02},
		"hole":         {square + "holes: {h: {ball: {center: [0.5, 1], radius: 0.2}}}, equations: [lap(u) = manufactured], conditions: {h: dn(u) = manufactured, boundary: u = manufactured}", "x*y", "1e-4*cos(3*x)", 1.05},
		"periodic":     {"coordinates: {x: [0, 2*pi]}, time: {t: [0, 1]}, periodic: [x], equations: [u_t + 9*u_x = 0], conditions: {initial: u = sin(x)}", "sin(x - 9*t)", "1e-5*t*cos(2*x)", 1.05},
		"long swing":   {"time: {t: [0, 300]}, equations: [u_tt + u = 0], conditions: {initial: [u = 1, u_t = 0]}", "cos(t)", "1e-5*t*sin(t)", 1.05},
		"wave in 2-D":  {square + "time: {t: [0, 1]}, equations: [u_tt = lap(u)], conditions: {initial: [u = manufactured, u_t = manufactured], boundary: u = manufactured}", "sin(x - t)", "1e-4*t*sin(2*x + y)", 1.05},
		"6-D":          {fmt.Sprintf(cube, 6) + "equations: [lap(u) = manufactured], " + fixed, "x1*x2", "1e-4*cos(sum(x))", 1.5},
		"6-D, a flux":  {fmt.Sprintf(cube, 6) + "equations: [u - lap(u) = manufactured], conditions: {boundary: dn(u) = manufactured}", "x1*x2", "1e-4*(1 + x1^2)", 3},
		"5-D and time": {fmt.Sprintf(cube, 5) + "time: {t: [0, 1]}, equations: [u_t + u_x1 = 0.1*lap(u)], conditions: {initial: u = manufactured, boundary: u = manufactured}", "x1 - t", "1e-4*cos(x2 + t)", 1.5},
		"20-D peak":    {fmt.Sprintf(cube, 20) + "equations: [lap(u) = manufactured], " + fixed, "exp(-10*sum(x^2))", "1e-3*x1*exp(-10*sum(x^2))", 2},
		"missed peak":  {fmt.Sprintf(cube, 12) + "equations: [lap(u) = manufactured], " + fixed, "exp(-10*sum(x^2))", "-exp(-10*sum(x^2))", 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			problem := fmt.Sprintf("%s, exact: {u: %q}, transform: {u: %q}", c.problem, c.exact, "u + "+c.exact+" + "+c.wrong)
			trainer := Trainer(t, problem, nil, "scaling=none", "sampler={method: aas, flow: {layers: 2}}", "optimizers=[{method: adam}]")
			Train(t, trainer, 1)
			clear(trainer.Weights)
			got, want := estimate(t, trainer), trueError(t, trainer)
			if !near(got.Largest()/want, c.factor) || len(got.Faults) > 0 {
				t.Errorf("the estimate is %g and the error %g; %q", got.Largest(), want, got.Faults)
			}
		})
	}
}

func TestEachUnknownOfASystemHasItsOwnError(t *testing.T) {
	trainer := Trainer(t, `time: {t: [0, 2*pi]}, unknowns: [u, v, w], equations: [u_t = v/1000, v_t = -1000*u, w_t = 0], conditions: {initial: [u = 0, v = 1000, w = 0]},
		transform: {u: u + sin(t)*1.0001, v: v + 1000*cos(t)*1.003, w: w + 1e-7*t}`, nil, "scaling=none")
	Train(t, trainer, 1)
	clear(trainer.Weights)
	trainer.Scaling.Amplitude[2] = 1
	got := estimate(t, trainer)
	if !near(got.Errors[0]/1e-4, 1.02) || !near(got.Errors[1]/3e-3, 1.02) || !got.Constant[2] || !(got.Errors[2] < 1e-3) {
		t.Errorf("the errors are %g, and constant are %v", got.Errors, got.Constant)
	}
}

// The flux passes through the wall, and makes u vary a millionth as much as a flux that stayed in it would.
func TestAnUnknownFarBelowItsExpectedSizeIsNoConstant(t *testing.T) {
	trainer := Trainer(t, `coordinates: {x: [0, 1], y: [0, 0.001]}, equations: [lap(u) = 0], exact: {u: 1000*y},
		conditions: {y.max: dn(u) = 1000, y.min: dn(u) = -1000, boundary: dn(u) = 0}`, nil)
	Train(t, trainer, 15)
	if got, want := estimate(t, trainer), trueError(t, trainer); got.Constant[0] || !near(got.Largest()/want, 2) {
		t.Errorf("the estimate is %g and the error %g", got.Largest(), want)
	}
}

func TestAProblemWithoutAUniqueSolutionIsNamed(t *testing.T) {
	const square = "coordinates: {x: [0, 1], y: [0, 1]}, "
	for problem, want := range map[string]string{
		square + "equations: [-lap(u) = 1], conditions: {boundary: dn(u) = -0.25}":                                     "",
		square + "equations: [-lap(u) = 1], conditions: {boundary: dn(u) = -0.24}":                                     "do not balance",
		square + "equations: [-lap(u) = 1], conditions: {x.max: [], boundary: u = 0}":                                  "does not determine u",
		square + "equations: [-lap(u) = 19*u + 1], conditions: {boundary: u = 0}":                                      "",
		square + "equations: [-lap(u) = 2*pi^2*u + sin(2*pi*x)*sin(pi*y)], conditions: {boundary: u = 0}":              "resonance",
		"coordinates: {x: [0, 1]}, equations: [u_xx + 20*sin(u) = 0], conditions: {boundary: u = 0}":                   "trivial",
		"time: {t: [0, 1]}, unknowns: [u, v], equations: [u_t = v, v_t = -u], conditions: {initial: [u = 1, 2*u = 2]}": "does not determine",
	} {
		trainer := Trainer(t, problem, nil)
		Train(t, trainer, 40)
		if faults := strings.Join(estimate(t, trainer).Faults, " "); !strings.Contains(faults, want) || (faults == "") != (want == "") {
			t.Errorf("%s: %q, want %q", problem, faults, want)
		}
	}
}

// readings returns that many values of a function of t, with noise.
func readings(n int, seed uint64, noise float64, f func(t float64) float64) [][]float64 {
	rng, data := rand.New(rand.NewPCG(seed, 0)), graph.Columns(2, n)
	for i := range n {
		data[0][i] = rng.Float64()
		data[1][i] = f(data[0][i]) + noise*rng.NormFloat64()
	}
	return data
}

func decayed(t float64) float64 { return math.Exp(-2 * t) }

func TestStandardErrorsCoverTheTruth(t *testing.T) {
	const draws, noise = 20, 0.02
	covered := 0
	for seed := range uint64(draws) {
		trainer := Trainer(t, "time: {t: [0, 1]}, parameters: {k: 1}, equations: [u_t = -k*u], conditions: {initial: u = 1}, observations: given", readings(100, seed, noise, decayed))
		Train(t, trainer, 40)
		got := estimate(t, trainer)
		// For exp(-kt), the variance of k is noise²/Σ(t·exp(-kt))², and that mean square is 0.0238.
		if !near(got.Uncertainties[0]/(noise/math.Sqrt(100*0.0238)), 1.3) || !near(got.Noise[0]/noise, 1.3) {
			t.Errorf("the standard error is %g, and the noise %g", got.Uncertainties[0], got.Noise[0])
		}
		if math.Abs(trainer.Model.Fitted(trainer.Weights)[0]-2) < 2*got.Uncertainties[0] {
			covered++
		}
	}
	if covered < 17 {
		t.Errorf("the truth is within two standard errors in %d of %d", covered, draws)
	}
}

func TestWhatTheDataLeaveOpenIsNamed(t *testing.T) {
	const start = "time: {t: [0, 1]}, conditions: {initial: u = 1}, observations: given, "
	for problem, want := range map[string]string{
		"parameters: {k: 1, c: 1}, equations: [c*u_t = -k*u]":                 "only k/c = 2",
		"parameters: {k: 1, c: 3}, equations: [u_t = -k*c*u]":                 "only k*c = 2",
		"parameters: {k: 1, c: 3}, equations: [u_t = -k*u + c*max(t - 2, 0)]": "nothing determines the parameter c",
	} {
		trainer := Trainer(t, start+problem, readings(30, 0, 0, decayed))
		Train(t, trainer, 40)
		got := estimate(t, trainer)
		if !strings.Contains(strings.Join(got.Faults, " "), want) || !math.IsInf(got.Uncertainties[1], 1) || !(got.Largest() < 1e-3) {
			t.Errorf("%s: %q with an estimate of %g, want %q", problem, got.Faults, got.Largest(), want)
		}
	}
}

func TestDataMayStandInForConditionsIfThereAreEnough(t *testing.T) {
	for count, enough := range map[int]bool{1: false, 20: true} {
		trainer := Trainer(t, "time: {t: [0, 1]}, equations: [u_tt = 4*u], observations: given", readings(count, 0, 0, decayed), "scaling=none")
		Train(t, trainer, 40)
		if got := estimate(t, trainer).Largest(); (got < 1e-3) != enough || (got > 0.01) == enough {
			t.Errorf("with %d observations the estimate is %g", count, got)
		}
	}
}

func TestAMisfitThatIsNoNoiseCountsAsError(t *testing.T) {
	trainer := Trainer(t, "time: {t: [0, 1]}, parameters: {k: 1}, equations: [u_t = -k*u], conditions: {initial: u = 1}, observations: given",
		readings(2000, 0, 0.001, func(t float64) float64 { return decayed(t) + 0.02*math.Sin(12*t) }))
	Train(t, trainer, 40)
	if got := estimate(t, trainer); !(got.Open > 0.03) {
		t.Errorf("the observations leave %g open", got.Open)
	}
}

func TestARelativeResidualIsOverTheLargestTerm(t *testing.T) {
	trainer := Trainer(t, "coordinates: {x: [0, 1]}, equations: [u_xx + u - u = 8], conditions: {boundary: u = 0}, transform: {u: u + 5*x^2}", nil, "scaling=none")
	Train(t, trainer, 1)
	clear(trainer.Weights)
	residuals := Must(Must(evaluate.NewEstimator(trainer.Model, Env(t))).Residuals(evaluate.SolutionOf(trainer)))
	if r := residuals[0]; !near(r.RMS/2, 1.0001) || !near(r.Relative/0.2, 1.0001) {
		t.Errorf("%+v", r)
	}
}
