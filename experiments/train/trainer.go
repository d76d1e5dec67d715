// Package train steps one network. It touches no file, sees no known solution,
// and knows samplers, weightings and optimizers only by their interfaces.
package train

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/optim"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/pde"
	"github.com/aas-pinn/aas/models/sampler"
	"github.com/aas-pinn/aas/models/weighting"
)

// Trainer is a training in progress. Its state, saved between any two steps,
// resumes to the same end bit for bit.
type Trainer struct {
	Model   *pde.Model
	Scaling *pde.Scaling
	Sampler sampler.Sampler
	Weights []float64

	Stage          optim.Options
	Needs          optim.Needs // of that stage
	InStage, Steps int         // taken in this stage, and in all
	Loss           float64     // at the start of the last step

	options   Options
	horizon   Horizon
	env       Env
	executors map[graph.Precision]graph.Executor
	loss      *loss
	weighting weighting.Weighting
	optimizer optim.Optimizer
	optimized *graph.Graph // whose weights it has
	precision graph.Precision
	clock     int       // of the sampler
	overflows bool      // float32 has met a number beyond its range
	good      []float64 // the last weights with a finite loss
	before    []float64
	scratch   [][]float64
}

// Begin starts an optimizer, with its precision and its numbers of points.
func (t *Trainer) Begin(stage optim.Options) error {
	t.Stage, t.InStage = stage, 0
	t.Needs = stage.Needs(t.Size(stage))
	t.optimizer = stage.New(t.env.Machine, t.Model.Graph)
	t.optimized = t.Model.Graph
	t.choosePrecision()
	for _, b := range t.loss.blocks {
		b.resize(t.pointsOf(b, stage))
	}
	if t.Needs.Jacobian {
		return t.loss.compileJacobian()
	}
	return nil
}

func (t *Trainer) choosePrecision() {
	t.precision = cmp.Or(graph.Precision(t.Stage.Common().Precision), t.Needs.Precision, graph.Precision(t.options.Precision))
	if t.overflows || !t.fitsFloat32() {
		t.precision = graph.Float64
	}
	t.loss.executor = t.Executor(t.precision)
}

// fitsFloat32 tells whether the problem's units leave float32 enough range for
// squares and derivatives, and enough digits beside the offsets.
func (t *Trainer) fitsFloat32() bool {
	const decades, offsetRatio = 12, 1e3
	d := t.Model.Domain
	sizes := slices.Concat(slices.Concat(t.Scaling.Size...), t.Scaling.Amplitude)
	for c := range d.Min {
		side := d.Width(c)
		if math.Abs(d.Min[c]) > offsetRatio*side {
			return false
		}
		sizes = append(sizes, side*side*side)
	}
	for j, offset := range t.Scaling.Offset {
		if math.Abs(offset) > offsetRatio*t.Scaling.Amplitude[j] {
			return false
		}
	}
	return !slices.ContainsFunc(sizes, func(size float64) bool { return math.Abs(math.Log10(size)) > decades })
}

// Step takes one step, and says why if the optimizer can go no further. After
// an error the weights are the last good ones, and training cannot go on.
func (t *Trainer) Step() (stop string, err error) {
	stop, err = t.descend()
	if err != nil && t.precision == graph.Float32 {
		t.overflows = true
		t.choosePrecision()
		stop, err = t.descend()
	}
	if err != nil {
		copy(t.Weights, t.good)
		return "", fmt.Errorf("step %d: %w", t.Steps+1, err)
	}
	t.Steps++
	t.InStage++
	t.env.Count(t.Needs.Operations)
	return stop, nil
}

func (t *Trainer) descend() (stop string, err error) {
	fresh := t.InStage%t.Needs.StepsPerDraw == 0
	if fresh {
		if err := t.draw(); err != nil {
			return "", err
		}
	}
	t.before = append(t.before[:0], t.Weights...)
	loss, stop := t.optimizer.Step(t.Weights, t.loss, fresh)
	if !numeric.Finite(loss) {
		return "", t.loss.diagnose(t.before)
	}
	t.Loss, t.good, t.before = loss, t.before, t.good
	return stop, nil
}

// Evaluations returns the number of interior points at which the residual has been computed.
func (t *Trainer) Evaluations() int { return t.loss.evaluations }

// CountOn goes on from the counts of steps and evaluations of another trainer.
func (t *Trainer) CountOn(earlier *Trainer) {
	t.Steps, t.loss.evaluations = earlier.Steps, earlier.loss.evaluations
}

// Points returns the interior points of the last step.
func (t *Trainer) Points() [][]float64 { return t.loss.interior.points }

// Persist implements state.Persister. To restore a trainer, first give it the same width and stage.
func (t *Trainer) Persist(s state.Store) {
	s.Int("steps_in_stage", &t.InStage)
	s.Int("steps", &t.Steps)
	s.Int("clock", &t.clock)
	s.Float("loss", &t.Loss)
	s.Bool("overflows", &t.overflows)
	s.Fixed("weights", t.Weights)
	s.Fixed("good_weights", t.good)
	t.Model.Network.Persist(s)
	t.Scaling.Persist(s)
	t.loss.Persist(s.In("points"))
	t.optimizer.Persist(s.In("optimizer"))
	t.Sampler.Persist(s.In("sampler"))
	t.weighting.Persist(s.In("weighting"))
	if s.Restoring() {
		t.Model.Set(t.frame())
		t.choosePrecision()
		t.weighTerms()
	}
}
