package train_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	. "github.com/aas-pinn/aas/experiments/internal/problemtest" //nolint:staticcheck // a test's vocabulary
	"github.com/aas-pinn/aas/experiments/train"
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/graphtest"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/graph/optim"
	"github.com/aas-pinn/aas/models/pde"
)

const decay = "time: {t: [0, 1]}, parameters: {k: 1}, equations: [u_t = -k*u], conditions: {initial: u = 1}, observations: given"

// readings returns exp(-2t) with noise.
func readings(noise float64) [][]float64 {
	rng, data := rand.New(rand.NewPCG(1, 2)), graph.Columns(2, 200)
	for i := range data[0] {
		data[0][i] = rng.Float64()
		data[1][i] = math.Exp(-2*data[0][i]) + noise*rng.NormFloat64()
	}
	return data
}

func values(t *train.Trainer) []float64 {
	program := Must(t.Model.Residuals(t.Model.Values))
	return append(pde.Evaluate(t.Executor(graph.Float64), program, t.Weights, t.Model.Domain.Grid(9))[0], t.Model.Fitted(t.Weights)...)
}

// inspector is Gauss–Newton's stage, with a step that only looks at the objective.
type inspector struct {
	optim.Options
	optim.Optimizer
	look func(weights []float64, f optim.LeastSquares)
}

func (i inspector) New(*machine.Machine, *graph.Graph) optim.Optimizer { return i }

func (i inspector) Step(weights []float64, f optim.Objective, _ bool) (float64, string) {
	i.look(weights, f.(optim.LeastSquares))
	return 0, ""
}

func TestTheObjectiveAgreesWithItselfAndWithDifferences(t *testing.T) {
	trainer, looked := Trainer(t, decay, readings(0), "weights={initial: 3}", "network.output_scale=1"), false
	look := func(weights []float64, f optim.LeastSquares) {
		looked = true
		vectors := graph.Columns(4, len(weights))
		gradient, pulled, summed, differences := vectors[0], vectors[1], vectors[2], vectors[3]
		loss, residuals := f.Gradient(weights, gradient), f.Residuals(weights, nil)
		graphtest.Close(t, "loss", []float64{floats.Dot(residuals, residuals)}, []float64{loss}, 1e-12)
		twice := floats.ScaleTo(make([]float64, len(residuals)), 2, residuals)
		f.Pullback(weights, twice, pulled)
		f.Jacobian(weights, graph.Columns(100, len(weights)), func(rows [][]float64) {
			for _, row := range rows {
				floats.AddScaled(summed, twice[0], row)
				twice = twice[1:]
			}
		})
		for i, w := range weights {
			for _, h := range []float64{1e-6, -1e-6} {
				weights[i] = w + h
				differences[i] += f.Gradient(weights, nil) / (2 * h)
			}
			weights[i] = w
		}
		graphtest.Close(t, "Jᵀr", pulled, gradient, 1e-12)
		graphtest.Close(t, "rows of J", summed, gradient, 1e-12)
		graphtest.Close(t, "gradient", gradient, differences, 1e-6)
	}
	if err := trainer.Begin(inspector{Options: trainer.Stage, look: look}); err != nil {
		t.Fatal(err)
	}
	Train(t, trainer, 1)
	if !looked {
		t.Error("the optimizer was not called")
	}
}

func TestGrowingAndRescalingKeepTheFunction(t *testing.T) {
	for _, scaling := range []string{"auto", "none"} {
		trainer := Trainer(t, decay, readings(0), "network.fourier=2", "scaling="+scaling)
		Train(t, trainer, 3)
		before, wider := values(trainer), trainer.Model.Network.Options
		wider.Width = 13
		if err := trainer.Adopt(trainer.Model.Tensors(trainer.Weights), wider); err != nil {
			t.Fatal(err)
		}
		graphtest.Close(t, "wider", values(trainer), before, 1e-13)
		trainer.Rescale(0, -3, 40)
		trainer.Recentre(0, 0.01)
		graphtest.Close(t, "rescaled", values(trainer), before, 1e-13)
	}
}

func TestAnOverflowOfFloat32IsNoFailure(t *testing.T) {
	trainer := Trainer(t, "coordinates: {x: [-1, 1]}, equations: [u_xx = d(1/(1 + exp(-100*x)), x, x)], conditions: {boundary: u = (1 + x)/2}", nil, "optimizers=[{method: adam}]")
	Train(t, trainer, 3)
	if !(trainer.Loss > 0) {
		t.Errorf("the loss is %g", trainer.Loss)
	}
}

// The fit must stay a solution of the equation, exp(-kt), for whatever k it finds.
func TestTheSolutionDoesNotBendToNoise(t *testing.T) {
	bend := func(sets ...string) float64 {
		trainer := Trainer(t, decay, readings(0.05), sets...)
		Train(t, trainer, 60)
		fit := values(trainer)
		graphtest.Close(t, "k", fit[9:], []float64{2}, 0.03)
		return math.Abs(fit[4] - math.Exp(-fit[9]/2))
	}
	if discounted, full := bend(), bend("weights.observations=1"); !(discounted < full/30) {
		t.Errorf("it is off by %g, and with the full weight by %g", discounted, full)
	}
}
