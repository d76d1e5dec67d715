package train

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/network"
	"github.com/aas-pinn/aas/models/pde"
	"github.com/aas-pinn/aas/models/sampler"
)

// Env is what a training runs on.
type Env struct {
	Machine *machine.Machine
	Backend graph.Backend
	Count   func(operations int) // told of the work that is done outside the backend
}

// Horizon is what is known of the training to come.
type Horizon struct {
	Ticks       int  // on the sampler's clock, at the end
	Points      int  // the most that a step will ask for
	Correctable bool // the model will be given a correction
	Aided       bool // the loss fades toward singularities, and boundary points follow their residual
}

// New checks the options against the problem and compiles every graph. The
// trainer keeps the scaling, and changes it. Begin a stage before the first step.
func New(problem *pde.Problem, scaling *pde.Scaling, o Options, horizon Horizon, env Env) (*Trainer, error) {
	t := &Trainer{Scaling: scaling, Model: &pde.Model{Problem: problem}, options: o, horizon: horizon, env: env, loss: &loss{}}
	if err := t.build(o.Network, t.frame()); err != nil {
		return nil, err
	}
	if err := t.readWeights(); err != nil {
		return nil, err
	}
	t.weighTerms()
	if err := t.startWeighting(); err != nil {
		return nil, t.blame("weighting", err)
	}
	return t, t.blame("sampler", t.startSampler(horizon))
}

// blame makes a method's refusal of the problem a fault of the input.
func (t *Trainer) blame(section string, err error) error {
	if _, located := errors.AsType[*input.Error](err); err == nil || located {
		return err
	}
	return input.Errorf(t.Model.Spec.At, "%s: %v", section, err)
}

// frame returns the scaling's frame, but with the unknowns as written if the options say so.
func (t *Trainer) frame() pde.Frame {
	frame := t.Scaling.Frame
	if t.options.Scaling == "none" {
		plain := t.Model.PlainFrame()
		frame.Offset, frame.Amplitude = plain.Offset, plain.Amplitude
	}
	return frame
}

// build makes a new model with initial weights.
func (t *Trainer) build(o network.Options, frame pde.Frame) error {
	model, err := t.Model.NewModel(o, frame, t.horizon.Correctable)
	if err != nil {
		return err
	}
	seed := uint64(t.options.Seed)
	t.Model, t.executors = model, map[graph.Precision]graph.Executor{}
	t.Weights = model.InitialWeights(domain.Seed(seed, "weights"))
	t.good = slices.Clone(t.Weights)
	return t.loss.compile(model, seed)
}

func (t *Trainer) startSampler(horizon Horizon) (err error) {
	o := t.options
	view := sampler.Env{
		Domain: t.Model.Domain, Seed: uint64(o.Seed), Steps: horizon.Ticks, Most: max(horizon.Points, o.Sampler.Common().Points),
		Machine: t.env.Machine, Backend: t.env.Backend, Formula: t.formula, Residuals: t.residuals,
		Squares: func(x [][]float64, values []float64) error { return t.sample(t.loss.executor, t.Weights, x, values) },
		Sources: t.sources,
	}
	// The loss keeps a step's points, and a flow several copies; the boundary's grow in proportion.
	if err := view.CheckMemory(4 + float64(len(t.Model.Blocks)*o.BoundaryPoints)/float64(o.Sampler.Common().Points)); err != nil {
		return err
	}
	t.Sampler, err = o.Sampler.New(view)
	return err
}

// Executor returns the model's executor in a precision.
func (t *Trainer) Executor(p graph.Precision) graph.Executor {
	if t.executors[p] == nil {
		t.executors[p] = t.env.Backend(t.Model.Graph, p)
	}
	return t.executors[p]
}

// sample is Squares for the sampler, whose evaluations count.
func (t *Trainer) sample(executor graph.Executor, weights []float64, x [][]float64, values []float64) error {
	t.scratch = graph.Resize(t.scratch, len(t.loss.interior.Terms), len(values))
	t.loss.evaluations += len(values)
	err := t.loss.squares(executor, weights, x, t.scratch, values)
	t.fade(t.loss.interior.Block, x, values)
	return err
}

// sources is sample for a network that is zero. In many dimensions the tails of a peak are too small for float32.
func (t *Trainer) sources(x [][]float64, values []float64) error {
	const tiny = 1e-40
	zero := make([]float64, len(t.Weights))
	err := t.sample(t.loss.executor, zero, x, values)
	if err != nil || floats.Max(values) > tiny {
		return err
	}
	return t.sample(t.Executor(graph.Float64), zero, x, values)
}

// Residual returns the program of the interior's loss and its gradient.
func (t *Trainer) Residual() *graph.Program { return t.loss.interior.descent }

// Squares writes the squared residual at interior points, in the units of the first equation.
func (t *Trainer) Squares(executor graph.Executor, x [][]float64, values []float64) error {
	return t.loss.squares(executor, t.Weights, x, graph.Columns(len(t.loss.interior.Terms), len(values)), values)
}

func (t *Trainer) residuals(x [][]float64) ([][]float64, error) {
	b := t.loss.interior
	residuals := pde.Evaluate(t.loss.executor, b.values, t.Weights, x)
	t.loss.count(b, len(x[0]))
	return residuals, t.loss.firstNotFinite(b, x, residuals)
}

// formula compiles that of a sampler or a weight, and again whenever the model has been replaced.
func (t *Trainer) formula(text input.Text) (sampler.Field, error) {
	var program *graph.Program
	var compiledFor *pde.Model
	compile := func() error {
		if compiledFor == t.Model {
			return nil
		}
		c, err := t.Model.Formulas(text)
		switch {
		case err != nil:
		case len(c.Names) != 1:
			err = text.Errorf("%q is a vector, and one number is needed", text.Value)
		case c.Normal || c.Nonlocals != nil:
			err = text.Errorf("%q has dn, an integral or at, which a sampler or a weight cannot use", text.Value)
		}
		program, compiledFor = c.Program, t.Model
		return err
	}
	return func(x [][]float64, values []float64) error {
		if err := compile(); err != nil {
			return err
		}
		if program.Outputs[0].Trained() {
			t.loss.evaluations += len(values)
		}
		t.loss.executor.Run(t.Weights, nil, graph.Batch{Program: program, Points: len(values), In: x, Out: [][]float64{values}})
		return nil
	}, compile()
}
