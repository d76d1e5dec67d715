// Package train is the training loop. It touches no file, and knows samplers
// and optimizers only by their interfaces.
package train

import (
	"fmt"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/optim"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/pde"
	"github.com/aas-pinn/aas/models/sampler"
)

// Trainer is a training in progress. Its state, saved between any two steps,
// resumes to the same end bit for bit.
type Trainer struct {
	Model             *pde.Model
	Scaling           *pde.Scaling
	Offset, Amplitude []float64 // that the model was built with
	Sampler           sampler.Sampler
	Weights           []float64

	options   Options
	env       Env
	executors map[graph.Precision]graph.Executor
	loss      *loss
	monitor   *monitor
	optimizer optim.Optimizer
	needs     optim.Needs
	good      []float64 // the last weights with a finite loss
	before    []float64
	scratch   [][]float64

	stage, inStage, steps, clock int
	seconds, lastLoss            float64
	stops                        string // a line for each finished stage
}

// Progress is how far a training has come.
type Progress struct {
	Optimizer          string
	Stage, Stages      int // counted from 1
	InStage, OfStage   int
	Steps, Evaluations int
	Seconds, Loss      float64
	Errors             *Errors // as last measured; nil if no truth is known
	Stops              []string
}

// Progress reports on the training.
func (t *Trainer) Progress() Progress {
	stage := t.options.Optimizers[t.stage]
	return Progress{
		Optimizer: stage.Name(), Stage: t.stage + 1, Stages: len(t.options.Optimizers), InStage: t.inStage, OfStage: stage.Common().Steps,
		Steps: t.steps, Evaluations: t.loss.evaluations, Seconds: t.seconds, Loss: t.lastLoss, Errors: t.monitor.latest(),
		Stops: strings.FieldsFunc(t.stops, func(r rune) bool { return r == '\n' }),
	}
}

// Done tells whether the last optimizer has ended.
func (t *Trainer) Done() bool { return strings.Count(t.stops, "\n") == len(t.options.Optimizers) }

// Step takes one step. After an error the weights are the last good ones, and training cannot go on.
func (t *Trainer) Step() error {
	start := time.Now()
	stop, err := t.descend()
	if err != nil {
		copy(t.Weights, t.good)
		return fmt.Errorf("step %d: %w", t.steps+1, err)
	}
	t.steps++
	t.inStage++
	stage := t.options.Optimizers[t.stage]
	if stop == "" && t.inStage == stage.Common().Steps {
		stop = "it took all its steps"
	}
	if t.steps == 1 || stop != "" || t.inStage%t.rowInterval() == 0 {
		t.monitor.record(t.seconds+time.Since(start).Seconds(), stop != "")
	}
	if stop != "" {
		if t.stops += fmt.Sprintf("%s ended at step %d: %s\n", stage.Name(), t.steps, stop); !t.Done() {
			t.stage, t.inStage = t.stage+1, 0
			err = t.enterStage()
		}
	}
	t.seconds += time.Since(start).Seconds()
	return err
}

// rowInterval spaces the metrics so that there are at most about 100 rows, and they take little of the time.
func (t *Trainer) rowInterval() int {
	return max(t.options.Optimizers[t.stage].Common().Steps*len(t.options.Optimizers)/100, 250*t.needs.Hold/t.needs.Pace, 1)
}

func (t *Trainer) descend() (stop string, err error) {
	fresh := t.inStage%t.needs.Hold == 0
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
	t.lastLoss, t.good, t.before = loss, t.before, t.good
	return stop, nil
}

func (t *Trainer) draw() error {
	interior := t.loss.blocks[0]
	for i := range interior.weights {
		interior.weights[i] = 1
	}
	if err := t.Sampler.Draw(t.clock, interior.points, interior.weights); err != nil {
		return err
	}
	floats.Scale(1/float64(len(interior.weights)), interior.weights)
	for _, b := range t.loss.blocks[1:] {
		if b.Sample(t.Model.Domain, b.source, b.points); b.Name == domain.Initial {
			b.follow(interior, t.Model.Domain.Space())
		}
	}
	t.clock += t.needs.Pace
	return nil
}

// follow moves half of the initial points to where the interior ones are in
// space, with their weights. Even points alone would miss a narrow initial peak.
func (b *block) follow(interior *block, space int) {
	half, all := len(b.weights)/2, len(interior.weights)
	for i := range half {
		// Runs of neighbours, since a stride through a Sobol sequence is not uniform.
		from := (i/8*8*all/half + i%8) % all
		for c := range space {
			b.points[c][i] = interior.points[c][from]
		}
		b.weights[i] = interior.weights[from] * float64(all) / float64(len(b.weights))
	}
}

// Persist implements state.Persister.
func (t *Trainer) Persist(s state.Store) {
	entered := t.stage
	if s.Int("stage", &t.stage); t.stage != entered {
		if t.stage < 0 || t.stage >= len(t.options.Optimizers) {
			s.Fail(fmt.Errorf("the saved stage %d does not exist", t.stage))
			t.stage = entered
		}
		s.Fail(t.enterStage())
	}
	s.Int("steps_in_stage", &t.inStage)
	s.Int("steps", &t.steps)
	s.Int("clock", &t.clock)
	s.Float("seconds", &t.seconds)
	s.Float("loss", &t.lastLoss)
	s.Text("stops", &t.stops)
	s.Fixed("weights", t.Weights)
	s.Fixed("good_weights", t.good)
	t.Scaling.Persist(s)
	t.loss.Persist(s.In("points"))
	t.optimizer.Persist(s.In("optimizer"))
	t.Sampler.Persist(s.In("sampler"))
	t.monitor.Persist(s.In("monitor"))
}
