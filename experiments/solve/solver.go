// Package solve decides what a run does next. A recipe follows its list of
// optimizers. An automatic run trains, estimates its error, and then goes on, corrects,
// grows, takes its time in windows, or stops. It touches no file.
package solve

import (
	"math"
	"slices"
	"time"

	"github.com/aas-pinn/aas/experiments/evaluate"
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
	Start     pde.Pieces  // the solution that From names, or nil
	Reference [][]float64 // a column for each coordinate, then one, or nil, for each shown unknown; may be nil
}

// Solver is a run in progress. Its state, saved between any two steps, resumes to the same end bit for bit.
type Solver struct {
	*piece    // that is being trained, or was last
	Monitor   *evaluate.Monitor
	Evaluator *pde.Evaluator

	whole   Task
	machine *machine.Machine
	backend graph.Backend
	gains   []float64 // of every piece's frame; nil until the first is made
	march   march
	seconds float64
	history history
}

// New compiles every graph. The run goes on from a saved state, if there is one.
func New(task Task, machine *machine.Machine, backend graph.Backend, saved state.Snapshot) (s *Solver, err error) {
	s = &Solver{whole: task, machine: machine, backend: backend, Evaluator: task.Problem.NewEvaluator(task.Network, backend)}
	s.march.Solver = s
	// Which coordinates are thin shapes the network, so a saved state has the last word on that.
	switch {
	case task.Scaling == "none" || isFormat1(saved):
		s.gains = task.Problem.PlainFrame().Gain
	case saved != nil:
		s.gains = saved["scaling.gain"]
	}
	if task.Start != nil && task.Start.InWindows() && !(s.march.marches()) {
		return nil, task.From.Errorf("cannot start from %s: it is in windows of time, which only an automatic run of an initial-value problem can take", task.From.Value)
	}
	s.Monitor, err = evaluate.NewMonitor(task.Problem, task.Measures, task.Reference, backend)
	if err != nil {
		return nil, err
	}
	if err := s.march.start(); err != nil || saved == nil {
		return s, err
	}
	saved, err = s.migrate(saved)
	if err != nil {
		return nil, err
	}
	if err := state.Restore(s, saved); err != nil {
		return nil, err
	}
	return s, s.march.reopen()
}

// take puts another piece in the place of the present one. The counts of steps go on.
func (s *Solver) take(task assignment) error {
	task.gains = s.gains
	next, err := newPiece(task, s.machine, s.backend)
	if err != nil {
		return err
	}
	if s.piece != nil {
		next.Trainer.CountOn(s.Trainer)
	}
	s.piece = next
	s.gains = slices.Clone(next.Trainer.Model.Gain)
	return nil
}

// Done tells whether the run has ended.
func (s *Solver) Done() bool { return s.march.ended }

// Step takes one step. After an error the weights are the last good ones, and the run cannot go on.
func (s *Solver) Step() error {
	start := time.Now()
	defer func() { s.seconds += time.Since(start).Seconds() }()
	if s.finished {
		return s.march.advance()
	}
	s.latest = nil
	method, stops := s.plan.method(), len(s.stops)
	next, err := s.plan.step()
	if err != nil {
		return s.march.survive(err)
	}
	ended := len(s.stops) > stops
	stage := s.history.count(method, ended)
	if s.plan.rowDue(s.Monitor.LastStep()) || ended || s.latest != nil || s.Trainer.Steps == 1 {
		if err := s.Monitor.Record(s.Trainer, stage, s.seconds+time.Since(start).Seconds(), s.latestError(), ended); err != nil {
			return err
		}
	}
	switch {
	case next != nil:
		err = next()
	case s.finished:
		return s.march.advance()
	}
	return err
}

// Solution returns the best solution that the run has so far.
func (s *Solver) Solution() pde.Pieces {
	if windows := s.march.furthest(); windows != nil {
		return windows.pieces()
	}
	if s.task.past != nil {
		return pde.Pieces{{End: s.march.present.end, Tensors: s.tensors()}}
	}
	return pde.Whole(s.tensors())
}

// Parameters returns the values that they have in the solution.
func (s *Solver) Parameters() []float64 {
	if windows := s.march.furthest(); windows != nil {
		return s.whole.Problem.FrameOf(windows[0].Tensors).Guess
	}
	return s.Trainer.Model.Fitted(s.Trainer.Weights)
}

// Measure returns the solution's errors on every measure.
func (s *Solver) Measure() ([]evaluate.Measured, error) {
	return s.Monitor.Measure(s.Evaluator, s.Solution())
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
	Window             string  // the range of time being solved, if the run is in windows
	Stops              []string
	Stages             []Stage
}

// Progress reports on the run.
func (s *Solver) Progress() Progress {
	t := s.Trainer
	p := Progress{
		Optimizer:   s.plan.method(),
		Stages:      slices.Clone(s.history.stages),
		InStage:     t.InStage,
		Steps:       t.Steps,
		Evaluations: t.Evaluations(),
		Work:        float64(s.march.allWork()) / operationsPerUnit,
		Seconds:     s.seconds,
		Loss:        t.Loss,
		Estimate:    math.NaN(),
		Error:       s.Monitor.Latest(),
	}
	s.plan.progress(&p)
	s.march.progress(&p)
	return p
}

// Persist implements state.Persister.
func (s *Solver) Persist(store state.Store) {
	store.Float("seconds", &s.seconds)
	s.history.Persist(store.In("history"))
	s.march.Persist(store.In("march"))
	s.piece.Persist(store)
	s.Monitor.Persist(store.In("monitor"))
}
