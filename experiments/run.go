package experiments

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/evaluate"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/report"
	"github.com/aas-pinn/aas/experiments/solve"
	"github.com/aas-pinn/aas/graph/state"
)

const checkpointEvery, progressEvery = 3 * time.Second, 100 * time.Millisecond

// Run solves a config and stores the results and figures in dir. If dir holds a
// checkpoint of the same config it goes on from there, also to another tolerance
// or effort or to more steps. If nothing is left to do it only returns the result.
//
// When ctx ends, Run saves a checkpoint and returns the error of ctx. A training
// that fails returns its cause, and leaves the last good weights.
func Run(ctx context.Context, c *config.Config, dir string, o Options) (result Result, err error) {
	automatic := c.Automatic()
	c, err = rundir.AsStored(dir, c)
	if err != nil {
		return result, err
	}
	if automatic && !c.Automatic() {
		o.notify(dir + " has format 1 and stays a recipe; to work on to a tolerance, name it under from and choose another --out")
	}
	s, err := open(c, o)
	if err != nil {
		return result, err
	}
	defer s.close()
	held, err := rundir.Check(dir, s.config)
	if err != nil {
		return result, err
	}
	if run, err := rundir.Read(dir); err == nil && held == rundir.Same && run.Result.Status.Finished() {
		o.notify(dir + " is already finished")
		if _, err := os.Stat(filepath.Join(dir, "figures")); err == nil || o.NoFigures {
			return run.Result, nil
		}
		return run.Result, report.Figures(run, "png")
	}
	// A new run is checked before its directory is made, so that a wrong config leaves
	// nothing behind. A stored one is not, so that no stricter check can lock it.
	var solver *solve.Solver
	if held == rundir.Absent {
		solver, err = s.checkedSolver()
		if err != nil {
			return result, err
		}
	}
	d, err := rundir.Open(dir, s.config)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, d.Close()) }()
	solver, err = s.resume(solver, d, o)
	if err != nil {
		return result, err
	}
	if t := solver.Trainer; t.Model.Problem == s.task.Problem { // a window has scales of its own
		if _, err := s.task.Problem.Verify(s.backend, t.Scaling); err != nil {
			o.notify("warning: " + err.Error())
		}
	}
	return running{s, solver, d, o}.train(ctx)
}

// resume returns the solver of the directory's checkpoint, or else the fresh one, which it makes if that is nil.
func (s *session) resume(fresh *solve.Solver, d *rundir.Dir, o Options) (*solve.Solver, error) {
	saved, warning, err := d.LoadCheckpoint()
	o.notify(warning)
	switch {
	case err != nil || saved == nil && fresh != nil:
		return fresh, err
	case saved == nil:
		return s.solver(nil)
	}
	solver, err := s.solver(saved)
	if err != nil {
		return nil, fmt.Errorf("cannot resume %s: %w", d.Path, err)
	}
	o.notify(fmt.Sprintf("resuming %s at step %d", d.Path, solver.Progress().Steps))
	return solver, nil
}

// running is a solver and the directory that it writes to.
type running struct {
	*session
	solver  *solve.Solver
	dir     *rundir.Dir
	options Options
}

func (r running) train(ctx context.Context) (Result, error) {
	const trainingPerSaving = 20 // so that a large checkpoint is saved less often
	s, o := r.solver, r.options
	saveAt, shown := time.Time{}, time.Time{}
	for !s.Done() && ctx.Err() == nil {
		if failure := s.Step(); failure != nil {
			result, err := r.save(Failed, failure)
			return result, errors.Join(failure, err)
		}
		now := time.Now()
		if o.Progress != nil && (now.Sub(shown) > progressEvery || s.Done()) {
			o.Progress(s.Progress())
			shown = now
		}
		if now.After(saveAt) && !s.Done() {
			if err := r.dir.SaveCheckpoint(state.Peek(s)); err != nil {
				return Result{}, err
			}
			if result, err := r.save(Running, nil); err != nil {
				return result, err
			}
			saveAt = time.Now().Add(max(checkpointEvery, trainingPerSaving*time.Since(now)))
		}
	}
	if err := r.dir.SaveCheckpoint(state.Peek(s)); err != nil {
		return Result{}, err
	}
	if s.Done() {
		return r.save(Done, nil)
	}
	result, err := r.save(Interrupted, nil)
	return result, errors.Join(ctx.Err(), err)
}

// save writes everything but the checkpoint. The result comes last, since it marks the run as finished.
func (r running) save(status rundir.Status, failure error) (Result, error) {
	monitor := r.solver.Monitor
	result, err := r.measure(status)
	if err != nil {
		return result, err
	}
	if failure != nil {
		result.Reasons = []string{failure.Error()}
	}
	if err := errors.Join(
		r.dir.SaveWeights(r.solver.Solution().Stored()),
		r.dir.SaveMetrics(monitor.Metrics),
		r.dir.SavePoints(monitor.Snapshots),
	); err != nil {
		return result, err
	}
	if status != Done {
		return result, r.dir.SaveResult(result)
	}
	verdict, err := r.solver.Judge(result.Errors)
	if err != nil {
		return result, err
	}
	r.addVerdict(&result, verdict)
	if err := r.saveFields(verdict.Estimate); err != nil {
		return result, err
	}
	if err := r.dir.DropPrevious(); err != nil {
		return result, err
	}
	if !r.options.NoFigures {
		err = report.Figures(&rundir.Run{Path: r.dir.Path, Result: result}, "png")
	}
	return result, errors.Join(err, r.dir.SaveResult(result))
}

// measure returns what is known of a run however it ends.
func (r running) measure(status rundir.Status) (result Result, err error) {
	progress := r.solver.Progress()
	result = Result{
		Format:      rundir.Format,
		Name:        r.dir.Name,
		Status:      status,
		Automatic:   r.task.Automatic,
		Sampler:     r.config.Sampler.Name(),
		Seed:        r.config.Seed,
		Steps:       progress.Steps,
		Seconds:     progress.Seconds,
		Work:        progress.Work,
		Evaluations: progress.Evaluations,
		Stops:       progress.Stops,
		Stages:      progress.Stages,
		Parameters:  byName(r.task.Problem.Spec.Parameters.Keys(), r.solver.Parameters()),
		Version:     Version(),
		Kernels:     r.machine.Kernels(),
	}
	result.Measures, err = r.solver.Measure()
	if len(result.Measures) > 0 {
		result.Errors = &result.Measures[0].Errors
	}
	return result, err
}

func (r running) addVerdict(result *Result, v solve.Verdict) {
	p := r.task.Problem
	result.Estimates = byName(p.Shown, v.Errors)
	result.Estimate = new(v.Largest())
	result.Converged = v.Largest() <= r.config.Tolerance
	result.Correction = v.Corrected
	result.Uncertainties = byName(p.Spec.Parameters.Keys(), v.Uncertainties)
	result.Noise = map[string]float64{}
	for j, noise := range v.Noise {
		result.Noise[p.Unknowns[j]] = noise
	}
	result.Windows = v.Windows
	result.Quantities = map[string]float64{}
	result.QuantityErrors = map[string]float64{}
	for _, q := range v.Quantities {
		result.Quantities[q.Name] = q.Value
		result.QuantityErrors[q.Name] = q.Error
	}
	result.Residuals = v.Residuals
	result.Reasons = v.Doubts
	result.Notes = evaluate.Freedoms(p)
	if len(v.Doubts) > 0 {
		result.Status = Unreliable
	}
}

func byName(names []string, values []float64) map[string]float64 {
	named := map[string]float64{}
	for i, name := range names {
		named[name] = values[i]
	}
	return named
}
