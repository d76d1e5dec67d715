// Package solve decides what a run does next. A recipe follows its list of
// optimizers. An automatic run trains, estimates its error, and then goes on,
// grows or stops. It touches no file.
package solve

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/aas-pinn/aas/experiments/evaluate"
	"github.com/aas-pinn/aas/experiments/train"
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/pde"
)

// Task is all that determines a run.
type Task struct {
	Options
	Problem   *pde.Problem
	Automatic bool        // the solver chooses the stages, and Optimizers is not read
	Start     pde.Tensors // the solution that From names, or nil
	Reference [][]float64 // a column for each coordinate, then one, or nil, for each unknown; may be nil
}

// Solver is a run in progress. Its state, saved between any two steps, resumes to the same end bit for bit.
type Solver struct {
	Trainer *train.Trainer
	Monitor *evaluate.Monitor

	task     Task
	env      train.Env
	plan     plan
	finished bool
	stops    []string // why each stage ended
	work     int      // operations
	seconds  float64

	estimator    *evaluate.Estimator
	estimatedFor *pde.Model
	latest       *evaluate.Estimate // of the weights as they are, or nil
}

// plan chooses the stages.
type plan interface {
	// Persist also enters the stage that it restores.
	state.Persister
	horizon() train.Horizon
	// start enters the first stage.
	start() error
	// step takes one step. If it then decides on a change, such as another stage, next makes it.
	step() (next func() error, err error)
	// reopen takes up what a restored run's options ask beyond those that it was saved with.
	reopen() error
	// rowDue tells whether the metrics should record the last step.
	rowDue() bool
	progress(*Progress)
}

// New compiles every graph. The run goes on from a saved state, if there is one.
func New(task Task, machine *machine.Machine, backend graph.Backend, saved state.Snapshot) (*Solver, error) {
	s := &Solver{task: task}
	count := func(operations int) { s.work += operations }
	s.env = train.Env{Machine: machine, Backend: counted(backend, count), Count: count}
	s.plan = &recipe{Solver: s}
	if task.Automatic {
		s.plan = newAutomatic(s)
	}
	scaling, err := s.scaling(backend, saved)
	if err != nil {
		return nil, err
	}
	if s.Trainer, err = train.New(task.Problem, scaling, task.Options.Options, s.plan.horizon(), s.env); err != nil {
		return nil, err
	}
	if task.Start != nil {
		if err := s.adoptStart(); err != nil {
			return nil, err
		}
	}
	if s.Monitor, err = evaluate.NewMonitor(s.Trainer, task.Measures, task.Reference, backend); err != nil {
		return nil, err
	}
	if err := s.plan.start(); err != nil || saved == nil {
		return s, err
	}
	if isFormat1(saved) {
		if saved, err = s.fromFormat1(saved); err != nil {
			return nil, err
		}
	}
	if isFormat2(saved) {
		saved = s.fromFormat2(saved)
	}
	if err := state.Restore(s, saved); err != nil {
		return nil, err
	}
	return s, s.plan.reopen()
}

// scaling guesses the scales. Which coordinates are thin shapes the network, so a saved state has the last word on that.
func (s *Solver) scaling(backend graph.Backend, saved state.Snapshot) (*pde.Scaling, error) {
	scaling, err := s.task.Problem.Scaling(backend)
	if err != nil {
		return nil, err
	}
	frame := scaling.Frame
	switch {
	case s.task.Scaling == "none" || isFormat1(saved):
		frame.Gain = s.task.Problem.PlainFrame().Gain
	case saved != nil:
		frame.Gain = saved["scaling.gain"]
	}
	scaling.Follow(frame)
	return scaling, nil
}

// adoptStart takes over the solution that From names. Which parameters are held is for this
// problem to say. A recipe keeps the correction as it is, while an automatic run makes its own.
func (s *Solver) adoptStart() error {
	t, from := s.Trainer, s.task.From
	units := slices.Clone(t.Model.Unit)
	err := t.Adopt(s.task.Start, s.task.Network)
	if err == nil && !s.task.Automatic {
		err = t.Model.SetCorrection(s.task.Start)
	}
	if err != nil {
		return from.Errorf("cannot start from %s: %v", from.Value, err)
	}
	for i, unit := range units {
		if unit == 0 || t.Model.Unit[i] == 0 {
			t.Recentre(i, unit)
		}
	}
	return nil
}

// Done tells whether the run has ended.
func (s *Solver) Done() bool { return s.finished }

// Step takes one step. After an error the weights are the last good ones, and the run cannot go on.
func (s *Solver) Step() error {
	start := time.Now()
	s.latest = nil
	stages := len(s.stops)
	next, err := s.plan.step()
	if err != nil {
		return err
	}
	ended := len(s.stops) > stages
	if s.plan.rowDue() || ended || s.latest != nil || s.Trainer.Steps == 1 {
		estimate := math.NaN()
		if s.latest != nil {
			estimate = s.latest.Largest()
		}
		if err := s.Monitor.Record(s.seconds+time.Since(start).Seconds(), estimate, ended); err != nil {
			return err
		}
	}
	if next != nil {
		err = next()
	}
	s.seconds += time.Since(start).Seconds()
	return err
}

func (s *Solver) endStage(why string) {
	s.stops = append(s.stops, fmt.Sprintf("%s ended at step %d: %s", s.Trainer.Stage.Name(), s.Trainer.Steps, why))
}

// finish ends the run, with a mean of zero in each unknown whose mean is free.
func (s *Solver) finish() error {
	const evenPoints = 1 << 16
	s.finished = true
	t := s.Trainer
	for j := range t.Model.Unknowns {
		if t.Model.Freedom(j) == pde.Determined {
			continue
		}
		program, err := t.Model.Outputs()
		if err != nil {
			return err
		}
		values := pde.Evaluate(t.Executor(graph.Float64), program, t.Weights, t.Model.Interior().Draw(0, evenPoints))
		t.Shift(j, -stat.Mean(values[j], nil))
	}
	return nil
}

// prepareEstimator makes one for the trainer's model, which changes when it grows.
func (s *Solver) prepareEstimator() (err error) {
	if s.estimatedFor != s.Trainer.Model {
		s.estimator, err = evaluate.NewEstimator(s.Trainer.Model, s.env)
		s.estimatedFor = s.Trainer.Model
	}
	return err
}

// estimate returns the estimate for the solution as it is.
func (s *Solver) estimate() (*evaluate.Estimate, error) {
	if err := s.prepareEstimator(); err != nil {
		return nil, err
	}
	switch solution := evaluate.SolutionOf(s.Trainer); {
	case s.latest != nil:
	case s.task.Automatic && solution.Correction.Axes() != nil:
		s.latest = s.estimator.Check(solution)
	default:
		s.latest = s.estimator.Estimate(solution)
	}
	return s.latest, nil
}

// Progress is how far a run has come.
type Progress struct {
	Optimizer          string
	InStage, OfStage   int // steps; an automatic run's stages have no set length, and OfStage is zero
	Steps, Evaluations int
	Share              float64 // of a recipe's stages, or of an automatic run's effort
	Work               float64 // in units, of which an effort of 1 allows 15
	Seconds, Loss      float64
	Estimate           float64 // the last one; NaN before the first
	Error              float64 // relative L2, as last measured; NaN if no truth is known
	Stops              []string
}

// Progress reports on the run.
func (s *Solver) Progress() Progress {
	t := s.Trainer
	p := Progress{
		Optimizer: t.Stage.Name(), InStage: t.InStage, Steps: t.Steps, Evaluations: t.Evaluations(), Work: float64(s.work) / operationsPerUnit,
		Seconds: s.seconds, Loss: t.Loss, Estimate: math.NaN(), Error: s.Monitor.Latest(), Stops: slices.Clone(s.stops),
	}
	s.plan.progress(&p)
	return p
}

// Persist implements state.Persister.
func (s *Solver) Persist(store state.Store) {
	stops := strings.Join(s.stops, "\n")
	store.Text("stops", &stops)
	s.stops = strings.FieldsFunc(stops, func(r rune) bool { return r == '\n' })
	store.Bool("finished", &s.finished)
	store.Float("seconds", &s.seconds)
	s.plan.Persist(store)
	s.Trainer.Persist(store)
	correction := s.Trainer.Model.Correction.Tensors()
	correction.Persist(store.In("correction"))
	if store.Restoring() {
		store.Fail(s.Trainer.Model.SetCorrection(correction))
	}
	s.Monitor.Persist(store.In("monitor"))
	store.Int("work", &s.work)
}
