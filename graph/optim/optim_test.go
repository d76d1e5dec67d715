package optim_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/graphtest"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/graph/optim"
	"github.com/aas-pinn/aas/graph/state"
)

// fit has the residuals sinh(A(w - solution)).
type fit struct {
	a        *mat.Dense
	solution []float64
}

func newFit() (*graph.Graph, fit) {
	g, rng := graph.New(), rand.New(rand.NewPCG(1, 2))
	g.Weight("a", 9, 7)
	g.Weight("b", 11, 1)
	f := fit{mat.NewDense(300, g.Size, nil), make([]float64, g.Size)}
	f.a.Apply(func(_, j int, _ float64) float64 { return rng.NormFloat64() / float64(3+j%7) }, f.a)
	for i := range f.solution {
		f.solution[i] = 0.3 * rng.NormFloat64()
	}
	return g, f
}

func (f fit) Residuals(w, _ []float64) []float64 {
	r, offset := make([]float64, 300), floats.SubTo(make([]float64, len(w)), w, f.solution)
	for i := range r {
		r[i] = math.Sinh(floats.Dot(f.a.RawRowView(i), offset))
	}
	return r
}

func (f fit) Pullback(w, v, result []float64) {
	clear(result)
	for i, r := range f.Residuals(w, nil) {
		floats.AddScaled(result, v[i]*math.Hypot(1, r), f.a.RawRowView(i))
	}
}

func (f fit) Gradient(w, gradient []float64) float64 {
	r := f.Residuals(w, nil)
	f.Pullback(w, r, gradient)
	floats.Scale(2, gradient)
	return floats.Dot(r, r)
}

func (f fit) Jacobian(w []float64, panel [][]float64, visit func([][]float64)) {
	for i, r := range f.Residuals(w, nil) {
		if floats.ScaleTo(panel[i%len(panel)], math.Hypot(1, r), f.a.RawRowView(i)); i == 299 || (i+1)%len(panel) == 0 {
			visit(panel[:i%len(panel)+1])
		}
	}
}

func TestEveryMethodFindsTheMinimum(t *testing.T) {
	budget := map[string]int{"adam": 4000, "soap": 2000, "lbfgs": 100, "broyden": 150, "gauss-newton": 7}
	g, f := newFit()
	for _, o := range optim.Methods() {
		for _, kernels := range machine.KernelSets() {
			o.Common().Steps = budget[o.Name()]
			w, optimizer := make([]float64, g.Size), o.New(graphtest.Machine(t, 2, kernels), g)
			for step := range o.Common().Steps {
				optimizer.Step(w, f, step == 0)
			}
			graphtest.Close(t, o.Name()+" on "+kernels, w, f.solution, 1e-4)
		}
	}
}

func TestEveryMethodResumesExactlyOnOtherThreads(t *testing.T) {
	g, f := newFit()
	for _, o := range optim.Methods() {
		var ends [2][]float64
		for i := range ends {
			w, optimizer := make([]float64, g.Size), o.New(graphtest.Machine(t, 2, ""), g)
			for step := range 30 {
				if i == 1 && step%13 == 2 {
					saved := state.Save(optimizer)
					optimizer = o.New(graphtest.Machine(t, 1, ""), g)
					if err := state.Restore(optimizer, saved); err != nil {
						t.Fatal(err)
					}
				}
				optimizer.Step(w, f, step == 0)
			}
			ends[i] = w
		}
		if !slices.Equal(ends[0], ends[1]) {
			t.Errorf("%s ends elsewhere after a resume", o.Name())
		}
	}
}

func TestSecondOrderMethodsSayWhyTheyStop(t *testing.T) {
	g, f := newFit()
	for _, name := range []string{"lbfgs", "broyden", "gauss-newton"} {
		optimizer := optim.Default(name).New(graphtest.Machine(t, 1, ""), g)
		if _, stop := optimizer.Step(slices.Clone(f.solution), f, true); !strings.Contains(stop, "minimum") {
			t.Errorf("%s at the solution says %q", name, stop)
		}
	}
}

func TestDenseMethodsRefuseLargeNetworks(t *testing.T) {
	for name, fits := range map[string]bool{"soap": true, "lbfgs": true, "broyden": false, "gauss-newton": false} {
		if err := optim.Fits(optim.Default(name), optim.Size{Weights: 100_000, Residuals: 10_000}); (err == nil) != fits {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// steep has finite residuals, and a Jacobian that is not.
type steep struct{ fit }

func (s steep) Jacobian(w []float64, panel [][]float64, visit func([][]float64)) {
	s.fit.Jacobian(w, panel, func(rows [][]float64) {
		rows[0][0] = math.NaN()
		visit(rows)
	})
}

func TestANaNJacobianIsNoMinimum(t *testing.T) {
	g, f := newFit()
	loss, stop := optim.Default("gauss-newton").New(graphtest.Machine(t, 1, ""), g).Step(make([]float64, g.Size), steep{f}, true)
	if !math.IsNaN(loss) || stop != "" {
		t.Errorf("the loss is %g, and it says %q", loss, stop)
	}
}

// few has the first 40 residuals of a fit, fewer than its weights, or else those and zeros.
type few struct {
	fit
	padded bool
}

func (f few) Residuals(w, _ []float64) []float64 {
	r := f.fit.Residuals(w, nil)
	clear(r[40:])
	if f.padded {
		return r
	}
	return r[:40]
}

func (f few) Pullback(w, v, result []float64) {
	f.fit.Pullback(w, append(slices.Clone(v[:40]), make([]float64, 260)...), result)
}

func (f few) Jacobian(w []float64, _ [][]float64, visit func([][]float64)) {
	f.fit.Jacobian(w, graph.Columns(300, len(w)), func(rows [][]float64) { visit(rows[:40]) })
}

func TestBothLinearSolversTakeTheSameSteps(t *testing.T) {
	g, f := newFit()
	ends := graph.Columns(2, g.Size)
	for i, w := range ends {
		optimizer := optim.Default("gauss-newton").New(graphtest.Machine(t, 2, ""), g)
		for range 3 {
			optimizer.Step(w, few{f, i == 0}, true)
		}
		graphtest.Close(t, "residuals", few{fit: f}.Residuals(w, nil), make([]float64, 40), 1e-4)
	}
	graphtest.Close(t, "weights", ends[1], ends[0], 1e-8)
}
