package sampler

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/optim"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/flow"
)

// Learning holds the settings of the samplers that train a flow.
type Learning struct {
	Flow         flow.Options `yaml:"flow" doc:"The normalizing flow."`
	Rate         float64      `yaml:"rate" above:"0" doc:"Learning rate of the flow's Adam."`
	UniformShare float64      `yaml:"uniform_share" min:"0" below:"1" doc:"Share of the points that are uniform, whatever the flow does."`
	Sequence     string       `yaml:"sequence" enum:"sobol,uniform" doc:"The points that are pushed through the flow."`
	Seeking      `yaml:",inline"`
}

func defaultLearning() Learning {
	return Learning{
		Flow: flow.Options{Method: flow.Default("spline"), Layers: 4, Width: 16, Cells: 3},
		Rate: 4e-3, UniformShare: 0.25, Sequence: "sobol", Seeking: Seeking{Tempering: 0.1, Anchor: true},
	}
}

// learned is a flow restricted to the domain and mixed with uniform points.
// Its densities are relative to the uniform one on the domain.
type learned struct {
	Env
	Learning
	flow           *flow.Flow
	executor       graph.Executor
	optimizer      optim.Optimizer
	point          *graph.Node // in the unit cube
	prior, uniform *domain.Sequence
	inside         float64 // the flow's mass in the domain, as last estimated
	anchored       float64 // the sources' share of the reward

	sampling, scoring, training graph.Batch
	batches                     []graph.Batch
	rest                        [][]float64

	// The last points drawn: in the domain, in the cube, and what is known at them.
	x, z           [][]float64
	logFlow, mixed []float64
	surveyed       [][]float64
}

// newLearned prepares a flow for that many training steps.
func newLearned(e Env, o Learning, steps int) (*learned, error) {
	dim := e.Domain.Dim()
	kind := map[string]domain.Kind{"sobol": domain.Sobol, "uniform": domain.Uniform}[o.Sequence]
	f := flow.New(o.Flow, dim, domain.Seed(e.Seed, "flow"))
	l := &learned{
		Env:      e,
		Learning: o,
		flow:     f,
		executor: e.Backend(f.Graph, graph.Float32),
		point:    f.Graph.Input("point", dim),
		prior:    e.Sequence(kind, dim, "prior"),
		uniform:  e.Sequence(kind, dim, "share"),
		inside:   e.Domain.Fill(),
		rest:     make([][]float64, dim),
	}
	adam := optim.Default("adam").(*optim.Adam)
	adam.Steps = max(1, steps)
	adam.Rate = o.Rate
	adam.Warmup = 0
	adam.Decay = 0.1
	adam.Beta2 = 0.99
	l.optimizer = adam.New(e.Machine, f.Graph)

	x, logAtX := f.Inverse(l.point)
	_, logDensity := f.Forward(l.point)
	var errs [2]error
	l.sampling.Program, errs[0] = f.Graph.Compile([]*graph.Node{l.point}, []*graph.Node{x, logAtX}, nil)
	l.scoring.Program, errs[1] = f.Graph.Compile([]*graph.Node{l.point}, []*graph.Node{logDensity}, nil)
	return l, errors.Join(errs[:]...)
}

func (l *learned) toDomain(z [][]float64) {
	const margin = 1e-7 // keeps a point that rounding put on a wall inside, where coefficients are finite
	for c, column := range z {
		low, side := l.Domain.Min[c], l.Domain.Max[c]-l.Domain.Min[c]
		floats.Scale(side*(1-2*margin), column)
		floats.AddConst(low+side*margin, column)
	}
}

func (l *learned) toCube(z, x [][]float64) {
	for c, column := range z {
		side := l.Domain.Max[c] - l.Domain.Min[c]
		floats.AddConst(-l.Domain.Min[c]/side, floats.ScaleTo(column, 1/side, x[c]))
	}
}

func (l *learned) run(b graph.Batch, gradient []float64) {
	l.batches = append(l.batches[:0], b)
	l.executor.Run(l.flow.Weights, gradient, l.batches...)
}

// logDensity writes the flow's own log-density.
func (l *learned) logDensity(x [][]float64, values []float64) {
	b := &l.scoring
	b.Points = len(values)
	b.In = graph.Resize(b.In, len(x), len(values))
	b.Out = append(b.Out[:0], values)
	l.toCube(b.In, x)
	l.run(*b, nil)
}

// restricted returns the density of the flow's points that fall in the domain.
func (l *learned) restricted(logFlow float64) float64 {
	return math.Exp(logFlow) * l.Domain.Fill() / l.inside
}

// Density implements Learner.
func (l *learned) Density(x [][]float64, values []float64) {
	l.logDensity(x, values)
	for i, v := range values {
		values[i] = l.UniformShare + (1-l.UniformShare)*l.restricted(v)
	}
}

// draw replaces the last points by n new ones: the flow's first, then a share of uniform ones.
func (l *learned) draw(n int, uniform float64) error {
	own := n - int(uniform*float64(n))
	l.x = graph.Resize(l.x, l.Domain.Dim(), n)
	l.logFlow = slices.Grow(l.logFlow[:0], n)[:n]
	l.mixed = slices.Grow(l.mixed[:0], n)[:n]
	if err := l.drawFromFlow(own); err != nil {
		return err
	}
	if own < n {
		for c, column := range l.x {
			l.rest[c] = column[own:]
		}
		l.Domain.Sample(l.uniform, l.rest)
		l.logDensity(l.rest, l.logFlow[own:])
	}
	share := float64(n-own) / float64(n)
	for i, v := range l.logFlow {
		l.mixed[i] = share + (1-share)*l.restricted(v)
	}
	return nil
}

// drawFromFlow fills the first points by pushing the prior through the flow, and rejecting what lands outside the domain.
func (l *learned) drawFromFlow(wanted int) error {
	dim, n := l.Domain.Dim(), len(l.logFlow)
	b := &l.sampling
	var tried, kept int
	for kept < wanted {
		b.Points = min(int(float64(wanted-kept)/l.inside), 8*n)
		if !l.Domain.IsBox() {
			b.Points += b.Points/16 + 16
		}
		b.In = graph.Resize(b.In, dim, b.Points)
		b.Out = graph.Resize(b.Out, dim+1, b.Points)
		l.prior.Next(b.In)
		l.run(*b, nil)
		l.toDomain(b.Out[:dim])
		for c, column := range l.x {
			l.rest[c] = column[kept:wanted]
		}
		count := l.Domain.Keep(b.Out[:dim], b.Out[dim:]...)
		for c, column := range l.rest {
			copy(column, b.Out[c][:count])
		}
		copy(l.logFlow[kept:], b.Out[dim][:count])
		tried += b.Points
		kept += count
		if float64(tried) > 1e3*float64(n+16)/l.Domain.Fill() {
			return errors.New("the flow has left the domain; lower sampler.rate")
		}
	}
	if tried > 0 {
		l.inside = float64(kept) / float64(tried)
	}
	return nil
}

// train takes one step down the cost of the training program, whose inputs after the point are given.
func (l *learned) train(inputs ...[]float64) {
	b := &l.training
	b.Points = len(l.mixed)
	b.In = append(append(b.In[:0], l.z...), inputs...)
	l.optimizer.Step(l.flow.Weights, l, true)
}

// LogDensity implements Compiled.
func (l *learned) LogDensity() *graph.Program { return l.scoring.Program }

// Objective implements Compiled.
func (l *learned) Objective() *graph.Program { return l.training.Program }

// Gradient implements optim.Objective. The cost itself is not computed; a gradient that is not finite is skipped.
func (l *learned) Gradient(_, gradient []float64) float64 {
	l.run(l.training, gradient)
	if !numeric.AllFinite(gradient) {
		return math.NaN()
	}
	return 0
}

func (l *learned) Persist(s state.Store) {
	s.Fixed("weights", l.flow.Weights)
	s.Float("inside", &l.inside)
	s.Float("anchor", &l.anchored)
	l.optimizer.Persist(s.In("adam"))
	l.prior.Persist(s.In("prior"))
	l.uniform.Persist(s.In("share"))
}
