package train

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/graph/optim"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/pde"
	"github.com/aas-pinn/aas/models/sampler"
)

// Env is what a training runs on.
type Env struct {
	Machine *machine.Machine
	Backend graph.Backend
}

// conditionWeight is the weight of a condition against an equation, once both
// are in units of the solution. An error on the boundary spreads undamped, while
// most of an equation's residual oscillates and barely moves the solution. With
// more dimensions the boundary recedes from where a solution has its features.
func conditionWeight(dim int) float64 { return 40 / math.Pow(float64(max(dim, 2)), 2) }

// New checks the options against the problem and compiles every graph. The
// reference, which may be nil, has a column for each coordinate and then one,
// or nil, for each unknown. Training goes on from a saved state, if there is one.
func New(problem *pde.Problem, o Options, reference [][]float64, env Env, saved state.Snapshot) (*Trainer, error) {
	t := &Trainer{options: o, env: env, executors: map[graph.Precision]graph.Executor{}}
	var err error
	if t.Scaling, err = problem.Scaling(env.Backend); err != nil {
		return nil, err
	}
	if saved != nil { // the graphs hold the scaling as constants, and the saved weights fit no other
		if err := state.Restore(t.Scaling, saved); err != nil {
			return nil, err
		}
	}
	if t.Offset, t.Amplitude = t.Scaling.Offset, t.Scaling.Amplitude; o.Scaling == "none" {
		t.Offset, t.Amplitude = make([]float64, len(t.Offset)), slices.Repeat([]float64{1}, len(t.Offset))
	}
	if t.Model, err = problem.NewModel(o.Network, t.Offset, t.Amplitude); err != nil {
		return nil, err
	}
	t.Weights = t.Model.InitialWeights(domain.Seed(uint64(o.Seed), "weights"))
	t.good = slices.Clone(t.Weights)
	if err := t.compileLoss(); err != nil {
		return nil, err
	}
	clock, most := 0, o.Sampler.Common().Points
	for _, stage := range o.Optimizers {
		if err := optim.Fits(stage, t.Model.Graph.Size); err != nil {
			return nil, input.Errorf(problem.Spec.At, "%v", err)
		}
		needs := stage.Needs(t.Model.Graph.Size)
		clock += (stage.Common().Steps + needs.Hold - 1) / needs.Hold * needs.Pace
		most = max(most, stage.Common().Points)
	}
	if t.monitor, err = newMonitor(t, reference); err != nil {
		return nil, err
	}
	view := sampler.Env{
		Domain: problem.Domain, Seed: uint64(o.Seed), Steps: clock, Most: most, Machine: env.Machine, Backend: env.Backend,
		Squares: t.squaresAt(t.Weights), Sources: t.squaresAt(make([]float64, len(t.Weights))), Formula: t.formula,
	}
	// The loss keeps a step's points, and a flow several copies; the boundary's grow in proportion.
	if err = view.Hold(4 + float64(len(t.Model.Blocks)*o.BoundaryPoints)/float64(o.Sampler.Common().Points)); err == nil {
		t.Sampler, err = o.Sampler.New(view)
	}
	if _, located := errors.AsType[*input.Error](err); err != nil && !located {
		return nil, input.Errorf(problem.Spec.At, "sampler: %v", err)
	} else if err != nil {
		return nil, err
	}
	if err = t.enterStage(); err == nil && saved != nil {
		err = state.Restore(t, saved)
	}
	return t, err
}

func (t *Trainer) compileLoss() (err error) {
	t.loss = &loss{model: t.Model}
	var places []string
	for k, pb := range t.Model.Blocks {
		b := &block{Block: pb, source: pb.Sequence(t.Model.Domain, uint64(t.options.Seed))}
		weight, set := t.options.Weights.Get(b.Name)
		if !set {
			weight = 1
		}
		for _, size := range t.Scaling.Size[k] {
			switch {
			case t.options.Scaling == "none":
				size = 1
			case b.Surface != nil:
				size /= math.Sqrt(conditionWeight(t.Model.Domain.Dim()))
			}
			b.factors = append(b.factors, math.Sqrt(weight)/size)
		}
		if b.descent, err = t.Model.Loss(pb, b.factors); err != nil {
			return err
		}
		if b.values, err = t.Model.Residuals(pb); err != nil {
			return err
		}
		t.loss.blocks, places = append(t.loss.blocks, b), append(places, b.Name)
	}
	for _, w := range t.options.Weights {
		if !slices.Contains(places, w.Key.Value) {
			return w.Key.Errorf("there is no loss term %q to weigh%s", w.Key.Value, input.Suggest(w.Key.Value, places))
		}
	}
	return nil
}

// Executor returns the model's executor in a precision.
func (t *Trainer) Executor(p graph.Precision) graph.Executor {
	if t.executors[p] == nil {
		t.executors[p] = t.env.Backend(t.Model.Graph, p)
	}
	return t.executors[p]
}

// enterStage starts the current optimizer, with its precision and its numbers of points.
func (t *Trainer) enterStage() (err error) {
	stage := t.options.Optimizers[t.stage]
	t.needs = stage.Needs(t.Model.Graph.Size)
	t.optimizer = stage.New(t.env.Machine, t.Model.Graph)
	precision := cmp.Or(graph.Precision(stage.Common().Precision), t.needs.Precision, graph.Precision(t.options.Precision))
	if !t.fitsFloat32() {
		precision = graph.Float64
	}
	t.loss.executor = t.Executor(precision)
	usual := t.options.Sampler.Common().Points
	interior := cmp.Or(stage.Common().Points, usual)
	for _, b := range t.loss.blocks {
		b.resize(t.pointsOf(b, interior, float64(t.options.BoundaryPoints)*max(1, float64(interior)/float64(usual))))
		if b.linear == nil && t.needs.Jacobian {
			if b.linear, err = t.Model.Linear(b.Block); err != nil {
				return err
			}
		}
	}
	return nil
}

// fitsFloat32 tells whether the problem's units leave float32 enough range for
// squares and derivatives, and enough digits beside the offsets.
func (t *Trainer) fitsFloat32() bool {
	const decades, offsetRatio = 12, 1e3
	d, sizes := t.Model.Domain, slices.Concat(slices.Concat(t.Scaling.Size...), t.Scaling.Amplitude)
	for c := range d.Min {
		side := d.Max[c] - d.Min[c]
		if sizes = append(sizes, side*side*side); math.Abs(d.Min[c]) > offsetRatio*side {
			return false
		}
	}
	for j, offset := range t.Scaling.Offset {
		if math.Abs(offset) > offsetRatio*t.Scaling.Amplitude[j] {
			return false
		}
	}
	return !slices.ContainsFunc(sizes, func(size float64) bool { return math.Abs(math.Log10(size)) > decades })
}

// pointsOf shares the boundary points among the conditions by area, but leaves none with too few.
func (t *Trainer) pointsOf(b *block, interior int, boundary float64) int {
	d := t.Model.Domain
	switch {
	case b.Name == pde.Interior || b.Data != nil:
		return interior
	case d.Dim() == 1: // the boundary is a few single points
		return int(math.Ceil(min(boundary, 8*b.Surface.Area())))
	case b.Name == domain.Initial:
		return int(math.Ceil(boundary))
	}
	var area, count float64
	for _, other := range t.loss.blocks {
		if other.Surface != nil && other.Name != domain.Initial {
			area, count = area+other.Surface.Area(), count+1
		}
	}
	return int(math.Ceil(boundary * max(b.Surface.Area()/area, 0.25/count)))
}

func (t *Trainer) squaresAt(weights []float64) sampler.Field {
	return func(x [][]float64, values []float64) error {
		t.scratch = graph.Resize(t.scratch, len(t.loss.blocks[0].Terms), len(values))
		t.loss.evaluations += len(values)
		return t.loss.squares(weights, x, t.scratch, values)
	}
}

func (t *Trainer) formula(text input.Text) (sampler.Field, error) {
	p, names, err := t.Model.Formulas(text)
	if err == nil && len(names) != 1 {
		err = text.Errorf("the density %q is a vector", text.Value)
	}
	return func(x [][]float64, values []float64) error {
		if p.Outputs[0].Trained() {
			t.loss.evaluations += len(values)
		}
		t.loss.executor.Run(t.Weights, nil, graph.Batch{Program: p, Points: len(values), In: x, Out: [][]float64{values}})
		return nil
	}, err
}
