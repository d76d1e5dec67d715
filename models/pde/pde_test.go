package pde_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/graphtest"
	"github.com/aas-pinn/aas/graph/tiled"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/network"
	"github.com/aas-pinn/aas/models/pde"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func backend(t *testing.T) graph.Backend { return tiled.Backend(graphtest.Machine(t, 1, "")) }

func read(problem string) *pde.Problem {
	return must(pde.New(must(config.Parse("p.yaml", []byte("problem: {"+problem+"}"))).Problem, pde.Files{}))
}

const (
	line   = "coordinates: {x: [-1, 1]}, "
	square = "coordinates: {x: [-1, 1], y: [-1, 1]}, "
	time   = "time: {t: [0, 1]}, "
	held   = "conditions: {boundary: u = 0}"
	flow   = square + "unknowns: [u, v, p], equations: [p_x = lap(u), p_y = lap(v), u_x + v_y = 0], "
)

func TestSingularitiesAreCornersThatTurnInwardAndValuesThatJump(t *testing.T) {
	const laplace = square + "equations: [lap(u) = 0], "
	for problem, want := range map[string][]float64{
		laplace + "conditions: {boundary: u = tanh(30*x)}":                                         nil,
		laplace + "holes: {disc: {ball: {center: [0, 0], radius: 0.3}}}, " + held:                  nil,
		laplace + "holes: {notch: {box: {min: [0.2, 0.5], max: [1, 1]}}}, " + held:                 {0.2, 0.5},
		laplace + "conditions: {y.max: u = (1 + x)/2, boundary: u = 0}":                            {1, 1},
		laplace + "conditions: {y.min: u = sign(x - 0.3), boundary: dn(u) = 0}":                    {0.3, -1},
		line + time + "equations: [u_t = u_xx], conditions: {initial: u = 1 - x, boundary: u = 0}": {-1, 0},
	} {
		var got []float64
		for _, s := range must(read(problem).Scaling(backend(t))).Singularities {
			got = append(got, s.Point...)
		}
		if !floats.EqualApprox(got, want, 2e-3) {
			t.Errorf("%s: %v", problem, got)
		}
	}
}

func TestCheckRefusesWhatCannotBeSolvedAndNothingElse(t *testing.T) {
	for problem, want := range map[string]string{
		// Conditions, by order and by unknown.
		line + "equations: [u_xxxx = 1], " + held:                                                                  "calls for 4 on x.min and x.max, and it has 2",
		line + "equations: [u_xxxx = 1], conditions: {x.min: [u = 0, u_x = 0, u_xx = 0], x.max: u = 0}":            "",
		square + "equations: [lap(lap(u)) = 1], inside: {rim: {ball: {center: [0, 0], radius: 1}}}, " + held:       "calls for 2 on rim",
		line + "equations: [u_xx = 1], conditions: {x.min: [u = 0, u_x = 0]}":                                      "",
		line + "equations: [u_xx = 1], conditions: {x.min: u = 0}":                                                 "missing on x.max",
		line + "equations: [(1 - x)*u_xx = u_x], conditions: {x.min: u = 0, x.max: []}":                            "",
		line + "unknowns: [u, v], equations: [u_xx = v, v_xx = 1], " + held:                                        "none for v",
		line + "unknowns: [u, v], equations: [u_xx = v, v_xx = 1], conditions: {boundary: [u = 0, u_x = 0]}":       "",
		square + "unknowns: [u, v], equations: [lap(u) = v, lap(v) = 1], " + held:                                  "none for v",
		time + "unknowns: [u, v], equations: [u_t = v, v_t = -u], conditions: {initial: u = 1}":                    "none for v",
		time + "unknowns: [u, v], equations: [u_t = v, v_t = -u], conditions: {initial: [u = 1, u_t = 0]}":         "",
		time + "unknowns: [u, v], equations: [v = u^2, u_t = v], conditions: {initial: u = 1}":                     "",
		time + "define: {g: t^3}, equations: [u_t = g_tt], conditions: {initial: u = 0}":                           "",
		line + time + "equations: [u_t + u_x = 0], conditions: {initial: u = x, x.min: u = 0}":                     "",
		flow + "conditions: {x.max: p = 0, boundary: [u = y, v = 0]}":                                              "",
		time + "parameters: {k: 1}, equations: [u_t = k*u], conditions: {initial: u = 1}":                          "nothing determines the parameter k",
		line + "parameters: {k: 2}, equations: [u_xx = -k*u], conditions: {x.min: [u = 0, u_x = 1], x.max: u = 0}": "",
		line + "parameters: {k: 2}, equations: [(1 - x)*u_xx = k*u_x], conditions: {x.min: u = 0, x.max: []}":      "nothing determines",
		// Jumps.
		line + `equations: ["d((2 + x/abs(x))*u_x, x) = 0"], ` + held:                                                    "across a jump at x = ",
		square + "equations: [div((2 + sign(x + y))*grad(u)) = 1], " + held:                                              "across a jump",
		line + "equations: [u_xx = manufactured], exact: {u: abs(x) - 1}, " + held:                                       "across a jump",
		line + "equations: [lap(max(u, 0.1)) = 1], " + held:                                                              "across a jump",
		square + "equations: [(2 + sign(y))*lap(u) = 1], " + held:                                                        "div(k*grad(u))",
		square + "equations: [lap(u) = sign(x)*u_x + sign(y)], " + held:                                                  "",
		line + `equations: ["d((1 + abs(x))*u_x, x) = d(abs(x)^3, x, x)"], ` + held:                                      "",
		line + `equations: ["d(abs(u_x)*u_x, x) = d(abs(x - 1), x, x)"], ` + held:                                        "",
		line + time + `equations: ["d((2 + sign(x))*u, t) = u_xx"], conditions: {initial: u = 1, boundary: u = 1}`:       "",
		line + time + "equations: [u_tt = (2 + sign(x))*u_xx], conditions: {initial: [u = 0, u_t = 1], boundary: u = 0}": "",
	} {
		err := read(problem).Check(backend(t))
		if want == "" && err != nil || want != "" && (err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "p.yaml:1")) {
			t.Errorf("%s: %v, want %q", problem, err, want)
		}
	}
}

func TestFreedoms(t *testing.T) {
	for problem, want := range map[string]pde.Freedom{
		line + "equations: [u_xx = x], conditions: {boundary: dn(u) = 0}":                        pde.AnyConstant,
		line + "equations: [u_xx = x], conditions: {boundary: dn(u) + u = 0}":                    pde.Determined,
		flow + "conditions: {boundary: [u = y, v = 0]}":                                          pde.AnyConstant,
		time + flow + "conditions: {boundary: [u = y*t, v = 0]}":                                 pde.FunctionOfTime,
		line + time + "equations: [u_t = u_xx], conditions: {initial: u = x, boundary: u_x = 0}": pde.Determined,
	} {
		if p := read(problem); p.Freedom(len(p.Unknowns)-1) != want {
			t.Errorf("%s: not %d", problem, want)
		}
	}
}

func TestTheLinearisationMatchesDifferences(t *testing.T) {
	p := read(square + `unknowns: [u, v], parameters: {k: 2}, transform: {v: x*exp(v)},
		equations: [div(u^2*grad(v)) = k^2*u_xy, sin(u_x)*lap(v) = k], conditions: {boundary: [dn(u)*v = k, v = 0]}`)
	m := must(p.NewModel(network.Options{Width: 5, Depth: 2, Activation: "tanh", InitialScale: 2, InitialBias: 1, OutputScale: 1}, p.PlainFrame(), false))
	executor, weights := backend(t)(m.Graph, graph.Float64), m.InitialWeights(1)
	rng, direction := rand.New(rand.NewPCG(1, 2)), make([]float64, len(weights))
	for i := range direction {
		direction[i] = rng.NormFloat64()
	}
	// slope differentiates a function of the weights along the direction.
	slope := func(f func(weights []float64) []float64) []float64 {
		const h = 1e-6
		ahead := f(floats.AddScaledTo(make([]float64, len(weights)), weights, h, direction))
		floats.Sub(ahead, f(floats.AddScaledTo(make([]float64, len(weights)), weights, -h, direction)))
		return floats.ScaleTo(ahead, 0.5/h, ahead)
	}
	for _, b := range m.Blocks {
		in := b.Draw(0, 20)
		for i, term := range must(m.NewLinearizer(b, executor, backend(t))).At(weights, in) {
			got := floats.ScaleTo(make([]float64, 20), slope(m.Fitted)[0], term.Parameters[0])
			for k, d := range term.Derivatives {
				formula := []string{"(u)", "(log(v/x))"}[d.Unknown]
				for c, order := range d.Orders {
					for range order {
						formula = "d(" + formula + ", " + p.Domain.Names[c] + ")"
					}
				}
				compiled := must(m.Formulas(input.Text{Value: formula}))
				change := slope(func(w []float64) []float64 { return pde.Evaluate(executor, compiled.Program, w, in[:2])[0] })
				floats.Mul(change, term.Coefficients[k])
				floats.Add(got, change)
			}
			residuals := must(m.Residuals(b))
			graphtest.Close(t, b.Terms[i].Value, got, slope(func(w []float64) []float64 { return pde.Evaluate(executor, residuals, w, in)[i] }), 1e-5)
		}
	}
}

func TestOnlyAnInsulatedThinSideIsThin(t *testing.T) {
	const strip = "coordinates: {x: [0, 1], y: [0, 1e-3]}, equations: [lap(u) = 1], "
	for problem, thin := range map[string]bool{
		strip + "conditions: {x.min: u = 1, boundary: dn(u) = 0}":              true,
		strip + "conditions: {x.min: u = 1, boundary: dn(u) + 0.01*u = 0}":     true,
		strip + "conditions: {x.min: u = 1, boundary: dn(u) + 1000*u = 0}":     false,
		strip + "conditions: {x.min: u = 1, boundary: u = 0}":                  false,
		strip + "conditions: {x.min: u = cos(1000*pi*y), boundary: dn(u) = 0}": false,
	} {
		if s := must(read(problem).Scaling(backend(t))); s.Thin(0) || s.Thin(1) != thin {
			t.Errorf("%s: the gains are %g", problem, s.Gain)
		}
	}
}

func TestOnlyARedundantParameterIsHeld(t *testing.T) {
	for equation, want := range map[string]int{"c*u_t = k*u": 1, "u_t = k*c*u": 1, "u_t = k*u + c": -1, "c*u_t = k*u + 1": -1} {
		s := must(read(time + "parameters: {k: 1, c: 0}, conditions: {initial: u = 1}, equations: [" + equation + "]").Scaling(backend(t)))
		if slices.Index(s.Unit, 0) != want {
			t.Errorf("%s: the units are %g", equation, s.Unit)
		}
	}
}

func TestMisfitTellsNoiseFromATrend(t *testing.T) {
	const n, noise = 1000, 0.1
	rng, data := rand.New(rand.NewPCG(1, 2)), graph.Columns(2, n)
	floats.Span(data[0], -1, 1)
	c := must(config.Parse("p.yaml", []byte("problem: {"+line+"equations: [u_x = 0], observations: given}")))
	p := must(pde.New(c.Problem, pde.Files{Observations: func(*pde.Problem) ([][]float64, error) { return data, nil }}))
	b := must(p.NewModel(c.Network, p.PlainFrame(), false)).Blocks[1]
	for _, trend := range []float64{0, 0.3} {
		residuals := make([]float64, n)
		for i, x := range data[0] {
			residuals[i] = trend*math.Sqrt2*math.Sin(2*math.Pi*x) + noise*rng.NormFloat64()
		}
		m := b.Misfit(0, b.Draw(0, n), residuals)
		graphtest.Close(t, "noise and trend", []float64{math.Sqrt(m.Scattered), math.Sqrt(math.Abs(m.Shared))}, []float64{noise, trend}, 0.04)
		if m.Systematic() != (trend > 0) {
			t.Errorf("%+v for a trend of %g", m, trend)
		}
	}
}
