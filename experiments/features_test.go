package experiments

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aas-pinn/aas/configs"
	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/graph/graphtest"
)

func TestTheExamplesMeetTheirClosedForms(t *testing.T) {
	skipShort(t)
	for _, name := range []string{"layers", "contact", "cantilever", "disc-family", "pinned-pressure", "black-scholes", "hot-rod", "packet", "outgoing"} {
		t.Run(name, func(t *testing.T) {
			if slices.Contains([]string{"layers", "disc-family", "pinned-pressure", "outgoing", "cantilever"}, name) {
				onlyLong(t)
			}
			t.Parallel()
			if r, _ := run(t, "examples/"+name, "tolerance=1e-4", "effort=0.02"); r.Status != Done || !r.Converged || !(r.Errors.RelVariation < 2e-4) {
				t.Errorf("%+v, %+v", r, r.Errors)
			}
		})
	}
}

func TestThePageOfExamplesShowsTheBuiltInOnes(t *testing.T) {
	page := string(must(os.ReadFile("../docs/examples.md")))
	for _, name := range configs.Names() {
		if strings.HasPrefix(name, "examples/") && !strings.Contains(page, "`"+name+"`") {
			t.Errorf("the page does not mention %s", name)
		}
	}
	for _, shown := range regexp.MustCompile("(?s)`(examples/[a-z-]+)`:\r?\n\r?\n```yaml\r?\n(.*?)```").FindAllStringSubmatch(page, -1) {
		if !strings.Contains(string(must(configs.Read(shown[1]))), strings.ReplaceAll(shown[2], "examples/", "")) {
			t.Errorf("the page differs from %s", shown[1])
		}
	}
}

func TestAGuessChoosesTheEigenvalue(t *testing.T) {
	onlyLong(t)
	t.Parallel()
	for guess, mode := range map[string]float64{"3": 1, "17": 2, "50": 3} {
		r, _ := run(t, "examples/particle", "problem.parameters.E="+guess)
		if want := mode * mode * math.Pi * math.Pi / 2; r.Status != Done || len(r.Parameters) != 1 || len(r.Estimates) != 1 || !within(r.Parameters["E"], want, 1e-4*want) {
			t.Errorf("from %s: %+v", guess, r)
		}
	}
}

func TestIntegralsStandInEquationsAndConditions(t *testing.T) {
	skipShort(t)
	for name, problem := range map[string]string{
		"steady": `coordinates: {x: [0, 1]}, equations: [-(1 + 3*integral(u_x^2))*u_xx = 4], conditions: {boundary: u = 0}, exact: {u: x*(1 - x)}`,
		"in time": `coordinates: {x: [0, 1]}, time: {t: [0, 1]}, equations: [u_t = u_xx - integral(u)],
			conditions: {initial: u = 1 + cos(pi*x), boundary: dn(u) = 0}, exact: {u: exp(-t) + exp(-pi^2*t)*cos(pi*x)}`,
		"over a face": `coordinates: {x: [0, 1], y: [0, 1]}, equations: [lap(u) = 0],
			conditions: {x.min: ["u = integral(u, x.max)/2"], x.max: dn(u) = 1, boundary: dn(u) = 0}, exact: {u: 1 + x}`,
		"at a point": `coordinates: {x: [0, 1]}, points: {middle: {x: 0.5}}, equations: ["-u_xx = 1 + 4*at(u, middle)"], conditions: {boundary: u = 0}, exact: {u: x*(1 - x)}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if r, _ := run(t, write(t, problem), "tolerance=1e-4", "effort=0.02"); r.Status != Done || !(r.Errors.RelVariation < 3e-4) {
				t.Errorf("%+v, %+v", r, r.Errors)
			}
		})
	}
}

func TestQuantitiesAndPredictionsOnABoundary(t *testing.T) {
	t.Parallel()
	r, dir := run(t, write(t, `coordinates: {x: [0, 1], y: [0, 2]}, parts: {low: {box: {min: [1, 0], max: [1, 0.5]}}}, points: {top: {x: 0.5, y: 2}},
		equations: [lap(u) = 0], conditions: {boundary: u = x*y}, quantities: {all: integral(u), flux: "integral(dn(u), low)", top: "2*at(u, top)"}`), small...)
	for name, want := range map[string]float64{"all": 1, "flux": 0.125, "top": 2} {
		if miss := math.Abs(r.Quantities[name] - want); !(miss < 1e-4) || !(miss < 10*r.QuantityErrors[name]+1e-12) {
			t.Errorf("%s is %g ± %g", name, r.Quantities[name], r.QuantityErrors[name])
		}
	}
	s := must(Load(dir, Options{Threads: 1}))
	defer s.Close()
	on := must(s.PredictOn("x.max", 4, "dn(u)", "u/integral(u, x.max)"))
	graphtest.Close(t, "the normal", on.Column("normal.x"), []float64{1, 1, 1, 1}, 0)
	graphtest.Close(t, "dn(u)", on.Column("dn(u)"), []float64{0.25, 0.75, 1.25, 1.75}, 1e-4)
	graphtest.Close(t, "a share", on.Column("u/integral(u, x.max)"), []float64{0.125, 0.375, 0.625, 0.875}, 1e-4)
}

func TestAMapOnAGridIsAFunction(t *testing.T) {
	t.Parallel()
	path := write(t, `coordinates: {x: [0, 1], y: [0, 1]}, tables: {k: map.csv}, equations: ["div(k(x, y)*grad(u)) = 2*x + y"], conditions: {boundary: u = x}, exact: {u: x}`)
	rows := "y;x;k\r\n" // the arguments go by position, and the rows come in any order
	for _, row := range []string{"0;0;1", "1;1;3", "0,5;0;1,25", "1;0;2", "0;1;1", "0,5;1;1,75"} {
		rows += row + "\r\n"
	}
	if err := os.WriteFile(filepath.Join(filepath.Dir(path), "map.csv"), []byte(rows), 0o644); err != nil {
		t.Fatal(err)
	}
	r, dir := run(t, path, small...)
	if r.Status != Done || !(r.Errors.RelL2 < 1e-4) {
		t.Errorf("%+v", r)
	}
	graphtest.Close(t, "k", predict(dir, "k(x, y)", []float64{0.3}, []float64{0.5}), []float64{1.24}, 1e-12)
}

func TestASolutionThatLeavesItsTableIsUnreliable(t *testing.T) {
	r, _ := run(t, "examples/hot-rod", smallWith("problem.equations=[div(k(T)*grad(T)) = -30000]", "problem.exact={}", "tolerance=1e-3")...)
	if r.Status != Unreliable || !strings.Contains(strings.Join(r.Reasons, " "), "the table k has T from 300 to 700") {
		t.Errorf("%+v", r)
	}
}

func TestMisusesAreExplained(t *testing.T) {
	for _, c := range []struct{ base, set, want string }{
		{"layers", "problem.equations=[k*lap(T) = 0]", "div(k*grad(u))"},
		{"layers", "problem.define.k={coper: 1, elsewhere: 2}", `did you mean "copper"`},
		{"layers", "problem.define.k={copper: 1}", "no value for elsewhere"},
		{"layers", "problem.conditions.boundary=jump(T) = 0", "conditions of a region"},
		{"layers", "problem.regions.copper={box: {min: [2, 2], max: [3, 3]}}", "holds none of the domain"},
		{"slot", "problem.parts.slot={box: {min: [0.3, 0.3], max: [0.4, 0.4]}}", "none of the boundary"},
		{"slot", "problem.quantities.mean=u", "varies in space"},
		{"slot", "problem.quantities.mean=integral(u, slit)", `did you mean "slot"`},
		{"slot", "problem.quantities.mean=at(u, slot)", "not a point"},
		{"slot", "problem.conditions.final=u = 0", "no time coordinate"},
		{"pinned-pressure", "problem.points.corner={x: 0}", "needs a value of y"},
		{"pinned-pressure", "problem.points.corner={x: 0, y: 5}", "outside the domain"},
		{"soil", "problem.time.t=[0, 50]", "the table surface has hour from 0 to 48"},
		{"soil", "problem.conditions.z.min=T = surface(z, t)", "of 1 columns, not of 2"},
		{"soil", "problem.equations=[T_t = T_zz - T(t - 1)]", "for a delay"},
		{"particle", "problem.constraints=[u = 1]", "varies in space"},
		{"packet", "problem.conditions.boundary=max(psi, 0) = 0", "no complex argument"},
		{"packet", "problem.complex=[phi]", "not an unknown"},
		{"wave-speed", "problem.fields.c.of=[z]", "not a coordinate"},
	} {
		_, err := Check(must(config.Load("examples/"+c.base, c.set)), Options{Threads: 1})
		if err == nil || !strings.Contains(err.Error(), c.want) || !regexp.MustCompile(`yaml:\d+: |^--set `).MatchString(err.Error()) {
			t.Errorf("%s: %v", c.set, err)
		}
	}
}

func TestALongFlatSumIsNoNesting(t *testing.T) {
	source := strings.Repeat("sin(x) + ", 250) + "where(x < 0.3 or x >= 0.9, 1, erf(x))"
	if _, err := Check(must(config.Load("heat", "problem.exact={}", "problem.equations=[\"u_t = u_xx + "+source+"\"]")), Options{Threads: 1}); err != nil {
		t.Error(err)
	}
}
